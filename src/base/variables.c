#include "base/variables.h"

#include <stdlib.h>
#include <string.h>

const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

bool variable_is_on(const char *name)
{
    return strcmp(variable_or(name, "0"), "0") != 0;
}

bool read_choice(const Choice *choice, unsigned *index, Error *error)
{
    const char *value = variable_or(choice->variable, choice->words[0]);
    for (*index = 0; choice->words[*index]; ++*index)
        if (strcasecmp(value, choice->words[*index]) == 0)
            return true;
    return fail_with(error, ERROR_BAD_CONFIG, "%s, not '%s'", choice->rule, value);
}
