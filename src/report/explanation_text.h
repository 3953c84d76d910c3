/* The report of `softwarp explain`. */
#pragma once

#include <stdio.h>

#include "ir/explanation.h"
#include "report/style.h"

/* A kernel that several processes or devices compiled for the same block is shown once. */
void print_explanations(Arena *arena, FILE *out, Style style, Explanations explanations);
