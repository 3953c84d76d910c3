/* softwarp explain */
#pragma once

#include "base/arena.h"

int explain_main(Arena *arena, int argc, char **argv);
