#define TILE 16
#include "sgemm_tiled.clh"
