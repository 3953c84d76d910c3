/* Under `auto`, what becomes of a long block that the interpreter has begun.
 *
 * Its time counts towards compiling while it runs. Once there is code, a block that has changed nothing
 * outside itself starts again in that. Any other goes on in the general form, which alone can be entered
 * midway. */
#pragma once

#include "host/compiler.h"

/* For the blocks of one seat. */
typedef struct Review {
    Compiler *compiler;
    Variant *variant;
    uint64_t charged_until_ns;
    bool restarts;  /* the block was suspended for that */
    bool has_moved; /* to the general form */
} Review;

/* Reviewer.may_go_on, for a Review. */
bool review_block(void *self, Cta *cta);
