/* Text for people. A column is one character. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/numerals.h"

/* Valid UTF-8 that cannot steer a terminal: a tab becomes a space, and whatever else might becomes '?'. */
const char *printable(Arena *arena, const char *text);

char *past_byte_order_mark(char *text);

/* Takes the first line off `*rest`, or returns NULL if that is empty. As in nvcc, LF, CR LF or CR ends it. */
char *cut_line(char **rest);

/* These take what is printable. */
unsigned text_width(const char *text);
const char *clipped(Arena *arena, const char *text, unsigned width);

/* Continues a line that has reached column `indent`, indents the next ones alike, and ends the last. */
void print_wrapped(FILE *out, const char *text, unsigned indent, unsigned width);
