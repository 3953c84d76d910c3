/* Whatever this floor knows of x86 is in this file. */
#include "base/vectors.h"

#include <stdint.h>
#include <unistd.h>

#include "base/variables.h"

#define VECTORS_VARIABLE "SOFTWARP_VECTORS"

typedef enum Level { NATIVE, BASELINE, AVX2, AVX512 } Level;

static const Choice choice = {
    VECTORS_VARIABLE,
    VECTORS_VARIABLE " must be native, avx512, avx2 or baseline",
    {[NATIVE] = "native", [BASELINE] = "baseline", [AVX2] = "avx2", [AVX512] = "avx512"}};

#ifdef __x86_64__

static const Vectors levels[] = {[BASELINE] = {"x86-64", 128, 16},
                                 [AVX2] = {"x86-64-v3", 256, 16, true},
                                 [AVX512] = {"x86-64-v4", 512, 32, true, true}};

/* The loader picks each WARP_WIDE function's clone by a resolver, which calls libgcc's __cpu_indicator_init
 * and then tests a bit of __cpu_features2. Each of our libraries has a private copy of both, so it can wrap
 * the one to clear bits of the other. That happens before the C library has started: nothing here may call
 * it. */
int __real___cpu_indicator_init(void);
int __wrap___cpu_indicator_init(void);
extern unsigned __cpu_features2[] __attribute__((visibility("hidden")));
extern void *__libc_stack_end;

enum { FEATURE_WORDS = 3 }; /* the levels are among these in every libgcc */

static Level widest_found;

static Level widest_visible(void)
{
    if (__builtin_cpu_supports("x86-64-v4"))
        return AVX512;
    return __builtin_cpu_supports("x86-64-v3") ? AVX2 : BASELINE;
}

/* Until `environ` is set, the variables are found on the first stack, after the arguments. */
static char *const *early_environment(void)
{
    const uintptr_t *argument_count = __libc_stack_end;
    return environ ? environ : (char *const *)(argument_count + 1 + *argument_count + 1);
}

/* The rest of `text`, or NULL. With `fold` 0x20, letters match a lower-case prefix in either case. */
static const char *after(const char *text, const char *prefix, char fold)
{
    for (; *prefix; prefix++, text++)
        if ((*text | fold) != *prefix)
            return NULL;
    return text;
}

static Level early_choice(void)
{
    const char *value = NULL;
    for (char *const *entry = early_environment(); *entry && !value; entry++)
        value = after(*entry, VECTORS_VARIABLE "=", 0);
    for (Level level = BASELINE; value && level <= AVX512; level++)
        if (after(value, choice.words[level], 0x20))
            return level;
    return NATIVE;
}

/* No header says which bit is a level's, so each is tried. */
static void hide_level(Level level)
{
    for (unsigned bit = 0; bit < FEATURE_WORDS * 32 && widest_visible() == level; bit++) {
        unsigned *word = &__cpu_features2[bit / 32], before = *word;
        *word &= ~(1U << bit % 32);
        __asm__ volatile("" ::: "memory");
        if (widest_visible() == level)
            *word = before;
    }
}

int __wrap___cpu_indicator_init(void)
{
    if (widest_found)
        return 0;
    int status = __real___cpu_indicator_init();
    widest_found = widest_visible();
    Level wanted = early_choice();
    for (Level level = widest_found; wanted != NATIVE && level > wanted; level--)
        hide_level(level);
    return status;
}

static Level widest_of_host(void)
{
    __wrap___cpu_indicator_init();
    return widest_found;
}

#else

static const Vectors levels[AVX512 + 1] = {[BASELINE] = {"generic", 128, 32, true}};

static Level widest_of_host(void)
{
    return BASELINE;
}

#endif

bool vectors_choose(Vectors *vectors, Error *error)
{
    unsigned wanted;
    Level widest = widest_of_host();
    if (!read_choice(&choice, &wanted, error))
        return false;
    if (wanted > widest)
        return fail_with(error, ERROR_BAD_CONFIG,
                         VECTORS_VARIABLE " asks for %s, which this processor lacks; its widest is %s",
                         choice.words[wanted], choice.words[widest]);
    *vectors = levels[wanted == NATIVE ? widest : wanted];
    if (wanted == NATIVE)
        vectors->cpu = NULL;
    return true;
}
