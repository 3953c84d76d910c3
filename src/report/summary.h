/* A run's launches, folded. Its size depends on the kernels, and not on how often they ran. */
#pragma once

#include "profile/footage.h"
#include "report/advice.h"
#include "report/waste.h"

/* As it was given to one of the worst launches, with the waste of them all. */
typedef struct FoldedAdvice {
    Advice advice; /* first, for advice_compare */
    uint64_t launches;
    double work;         /* of those launches */
    double quoted_waste; /* of the one whose words these are */
} FoldedAdvice;

/* The filmed launch that did most; but one with the watched warp comes before any without. */
typedef struct Showing {
    Footage footage; /* empty if none was filmed */
    uint64_t launch; /* 1 for the kernel's first */
    Dim3 grid;
    double work;
} Showing;

/* The launches of one kernel on one device with one shape of block. */
typedef struct KernelSummary {
    const char *name; /* printable */
    const Device *device;
    uint64_t launches;
    LaunchFacts facts; /* of the launch that did most */
    double most_work;
    bool grids_differ;
    Counts total;
    Prediction prediction;
    Work work;
    VEC(LineRecord *) lines;
    NameMap lines_by_place;
    VEC(FoldedAdvice) advice;
    Showing showing;
} KernelSummary;

/* Zeroed but for its arena, it is empty. */
typedef struct Summary {
    Arena *arena;
    uint64_t launches;
    VEC(KernelSummary *) kernels;
    NameMap kernels_by_key;
    VEC(const Device *) devices; /* in the order of their first launches */
} Summary;

/* It copies what it keeps. */
void summary_add(Summary *summary, Arena *scratch, const LaunchRecord *launch, AdviceList advice);

/* Puts the longest kernels first, or without times the most wasteful; likewise lines and advice. It drops the
 * advice that concerns only a sliver of a kernel's work, such as the last pass of a reduction. */
void summary_rank(Summary *summary);
