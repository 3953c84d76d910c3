/* The disk cache's memory of kernels whose blocks were too long to begin on the interpreter. A wrong answer
 * costs only time. */
#pragma once

#include "host/kernel.h"

void note_long_blocks(const Kernel *kernel);
bool had_long_blocks(const Kernel *kernel);
