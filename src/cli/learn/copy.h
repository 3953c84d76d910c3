/* Writing the course into a folder. A file that is there is never touched. On failure these have said why. */
#pragma once

#include "cli/learn/course.h"
#include "cli/messages.h"

/* Makes the folders above the file too. */
Status create_file(Arena *arena, const char *path, const char *bytes, size_t size);

/* Then tells the student what it did, and what to do next. */
Status copy_course(Arena *arena, const char *folder);
