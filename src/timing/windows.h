/* Films schedulers: SM 0's first as the launch opens and in its middle, and that of the watched warp. */
#pragma once

#include "timing/state.h"

/* What a warp waited for before an issue: its operands until `ready`, and then its gate until `open`. */
typedef struct Wait {
    Ticks since, ready, open;
} Wait;

/* NULL if the host is out of memory. Free it with free. */
Windows *windows_create(Film *film);

/* Before and after the candidate's operation is performed. */
void windows_begin_issue(Trial *trial, const Candidate *candidate, Wait wait, Ticks now);
void windows_end_issue(Trial *trial, Ticks done);

void windows_note_block(const Trial *trial, const ModelBlock *block, Ticks end);

/* Hands all to the film. The timed blocks stand for `scale` times as many. */
void windows_close(const Trial *trial, double scale);
