/* Building an exercise, running it under `softwarp check` and `softwarp profile`, and reading their reports.
 */
#pragma once

#include "cli/learn/exercises.h"

typedef struct Trial {
    /* Why it did not run to its end, or NULL; and the lines that nvcc or the program wrote about that. */
    const char *failure, *log;
    Words findings; /* a paragraph for each */
    /* The rest is known only if there was no failure. */
    uint64_t results, wrong;
    const char *first_wrong;
    uint64_t launches;
    bool reads_back; /* whether the exercise itself brought data to the host */
    Tally tally;     /* of all launches */
} Trial;

/* Each run may take `seconds`. Whatever is wrong with the exercise is in the trial: this fails, having said
 * why, only if nothing can be marked. */
Status try_exercise(Arena *arena, const Exercise *exercise, const char *device, unsigned seconds,
                    Trial *trial);
