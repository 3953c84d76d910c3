/* softwarp learn */
#pragma once

#include "base/arena.h"

int learn_main(Arena *arena, int argc, char **argv);
