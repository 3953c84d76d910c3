/* Variables of the environment. An empty one counts as unset. */
#pragma once

#include "base/error.h"

const char *variable_or(const char *name, const char *otherwise);

/* Set, and not to 0. */
bool variable_is_on(const char *name);

/* A variable whose value is one of a few words, in either case. The first is the default. */
typedef struct Choice {
    const char *variable, *rule;
    const char *words[5];
} Choice;

/* Any other value is ERROR_BAD_CONFIG. */
bool read_choice(const Choice *choice, unsigned *index, Error *error);
