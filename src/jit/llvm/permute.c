/* LLVM has no shuffle whose indices are known only at run time, so this names the host's own. */
#include "jit/llvm/builder.h"

enum { ELEMENTS = 32 };

static Ref part_of(const Builder *b, Ref vector, unsigned width, unsigned part)
{
    return ll_pick(b, vector, width, (int)(part * width), 1);
}

static Ref permute_512(const Builder *b, Ref values, Ref indices)
{
    return ll_plain_intrinsic(b, "llvm.x86.avx512.vpermi2var.d.512",
                              LL_LIST(Ref, part_of(b, values, 16, 0), indices, part_of(b, values, 16, 1)));
}

/* From `count` registers, starting at `first`. */
static Ref permute_256(const Builder *b, Ref values, Ref indices, unsigned first, unsigned count)
{
    if (count == 1)
        return ll_plain_intrinsic(b, "llvm.x86.avx2.permd",
                                  LL_LIST(Ref, part_of(b, values, 8, first), indices));
    Ref is_low = ll_is_zero(b, ll_and(b, indices, ll_like(indices, (uint64_t)8 * count / 2)));
    return ll_select(b, is_low, permute_256(b, values, indices, first, count / 2),
                     permute_256(b, values, indices, first + count / 2, count / 2));
}

Ref ll_permute(const Builder *b, Ref values, Ref indices)
{
    if (b->vector_bits < 256)
        return NULL;
    unsigned width = b->vector_bits / 32;
    Ref parts[ELEMENTS / 8];
    for (unsigned i = 0; i < ELEMENTS / width; i++)
        parts[i] = width == 16 ? permute_512(b, values, part_of(b, indices, width, i))
                               : permute_256(b, values, part_of(b, indices, width, i), 0, ELEMENTS / width);
    return ll_concatenate(b, parts, ELEMENTS / width);
}
