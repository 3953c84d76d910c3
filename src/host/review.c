#include "host/review.h"

#include "interp/midway.h"

bool review_block(void *self, Cta *cta)
{
    Review *review = self;
    Variant *variant = review->variant;
    const Engine *interpreter = variant->kernel->interpreter;
    uint64_t now = now_ns(), ns = now - review->charged_until_ns;
    review->charged_until_ns = now;
    if (variant->engine == interpreter) {
        compiler_charge(review->compiler, variant, ns);
        return true;
    }
    if (!review->has_moved && cta_is_unseen(cta)) {
        review->restarts = true;
        return false;
    }
    Variant *general = compiler_prepare(review->compiler, variant->kernel, ANY_BLOCK, &(Error){0});
    if (!general)
        return true;
    const Engine *engine = general->engine;
    if (engine == interpreter) {
        compiler_charge(review->compiler, general, ns);
    } else {
        cta_continue_in(cta, engine);
        review->has_moved = true;
    }
    return true;
}
