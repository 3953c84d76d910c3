#define TILE 32
#include "sgemm_tiled.clh"
