/* How a block that the interpreter has begun gets to compiled code. These are for a Reviewer. */
#pragma once

#include "interp/engine.h"

/* Nothing outside the block can tell that it has run, so it may be dropped and started again. */
bool cta_is_unseen(const Cta *cta);

/* From now on `cta` runs the code of `general`: the JIT's general form of its Program, which outlives it. */
void cta_continue_in(Cta *cta, const Engine *general);
