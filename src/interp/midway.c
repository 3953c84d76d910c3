#include "interp/midway.h"

#include "interp/cluster.h"
#include "interp/interpreter.h"
#include "interp/state.h"

bool cta_is_unseen(const Cta *cta)
{
    return !state_of(cta)->has_shown && (!cta->cluster || cta->cluster->size == 1);
}

/* Both were decoded from one Program, so their steps and registers lie alike. */
void cta_continue_in(Cta *cta, const Engine *general)
{
    CtaState *state = state_of(cta);
    const Code *code = state->code = &((const Interpreter *)general)->code;
    for (Frame *frame = state->made; frame; frame = frame->next_made) {
        if (frame->call)
            frame->call = code->steps + (frame->call - frame->steps);
        frame->steps = code->steps;
        frame->code = &code->routines[frame->code->routine->index];
    }
}
