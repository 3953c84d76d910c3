/* Each tile of D is 8 vectors, one for a row. Every k adds to each of them an element of A times a row of B.
 */
#include "interp/matrix/product.h"

#include <string.h>

#include "interp/alu/narrow.h"
#include "interp/alu/rounding.h"

enum { TILE_ELEMENTS = TILE_LINES * TILE_LINES, MAX_PARTS = 32, MAX_DOUBLE_DEPTH = 16 };

typedef uint32_t Row __attribute__((vector_size(TILE_LINES * sizeof(uint32_t))));
typedef float RealRow __attribute__((vector_size(sizeof(Row))));

/* One element of each word of a register, widened to 32 bits. */
typedef union Part {
    _Alignas(Lanes) uint32_t words[WARP_SIZE];
    Row rows[TILE_WORDS];
} Part;

typedef union Sums {
    _Alignas(Lanes) uint32_t elements[TILE_ELEMENTS];
    Row rows[TILE_LINES];
} Sums;

typedef enum Arithmetic { REALS, INTEGERS, COMMON_BITS, DIFFERENT_BITS } Arithmetic;

typedef struct Factors {
    unsigned part_bits; /* a word has 1 << part_bits elements; one of b1 counts as a single one */
    unsigned row_tiles, depth, stored_depth;
    Part a[MAX_PARTS];                               /* by register, then by part */
    Row b[MAX_PARTS * TILE_WORDS];                   /* by tile of columns, then by k */
    const uint32_t *columns[MAX_PARTS * TILE_WORDS]; /* by k, where the first tile of rows starts in `a` */
} Factors;

LANE_INLINE void widen(Part *restrict part, const uint32_t *restrict words, Type type, unsigned index)
{
    unsigned bits = type_bits(type), shift = index * bits;
    if (type == TYPE_TF32 || type == TYPE_BF16 || type == TYPE_B1) {
        uint32_t kept = type == TYPE_B1 ? UINT32_MAX : type == TYPE_TF32 ? 0xffffe000 : 0xffff0000;
        unsigned up = type == TYPE_BF16 ? 16 - shift : 0;
        FOR_ALL_LANES (lane)
            part->words[lane] = words[lane] << up & kept;
    } else if (type_is_integer(type)) {
        uint32_t mask = (uint32_t)low_bits(bits), sign = type_is_signed(type) ? (uint32_t)top_bit(bits) : 0;
        FOR_ALL_LANES (lane)
            part->words[lane] = ((words[lane] >> shift & mask) ^ sign) - sign;
    } else {
        NarrowFormat format = narrow_format(type);
        FOR_ALL_LANES (lane)
            part->words[lane] = bits_of_f32(narrow_decode(format, words[lane] >> shift));
    }
}

LANE_INLINE void widen_a(Factors *f, const Product *product, unsigned registers)
{
    unsigned parts = 1U << f->part_bits;
    for (unsigned i = 0; i < registers * parts; i++) {
        widen(&f->a[i], product->a[i >> f->part_bits]->u32, product->instr->source_type, i & (parts - 1));
        if (product->instr->flags & FLAG_NEGATE_PRODUCT)
            FOR_ALL_LANES (lane)
                f->a[i].words[lane] ^= F32_SIGN;
    }
    for (unsigned k = 0; k < f->stored_depth; k++) {
        unsigned word = k >> f->part_bits, reg = word / TILE_WORDS * f->row_tiles;
        f->columns[k] = &f->a[reg * parts + (k & (parts - 1))].words[word % TILE_WORDS];
    }
}

LANE_INLINE void widen_b(Factors *f, const Product *product, unsigned registers)
{
    unsigned parts = 1U << f->part_bits;
    for (unsigned i = 0; i < registers; i++) {
        Part turned, part;
        const uint32_t *restrict words = product->b[i]->u32;
#pragma GCC unroll 1
        for (size_t line = 0; line < TILE_LINES; line++)
            for (size_t word = 0; word < TILE_WORDS; word++)
                turned.words[word * TILE_LINES + line] = words[line * TILE_WORDS + word];
        for (unsigned index = 0; index < parts; index++) {
            widen(&part, turned.words, product->instr->third_type, index);
            for (unsigned word = 0; word < TILE_WORDS; word++)
                f->b[(i * TILE_WORDS + word) * parts + index] = part.rows[word];
        }
    }
}

/* The `number`th of the two-bit positions that the metadata gives for a row. A thread has 8 of them for each
 * of its two rows if the elements are wide, and otherwise 16 for one. */
static unsigned sparse_position(const Product *product, unsigned row, unsigned number, unsigned count)
{
    bool is_wide = type_bits(product->instr->source_type) >= 16;
    unsigned half = row / TILE_LINES;
    unsigned thread = product->selector * (count / 8) + (is_wide ? number / 8 : number / 16 * 2 + half);
    unsigned place = is_wide ? half * 8 + number % 8 : number % 16;
    return product->metadata->u32[row % TILE_LINES * TILE_WORDS + thread % TILE_WORDS] >> 2 * place & 3;
}

/* The k of a stored element. Two positions pick from each four elements, four pairs of nibbles, or four
 * halves of tf32. */
static unsigned sparse_depth(const Product *product, unsigned row, unsigned stored, unsigned stored_depth)
{
    unsigned bits = type_bits(product->instr->source_type), unit = bits == 4 ? 2 : 1, number = stored / unit;
    if (bits == 32)
        return 2 * stored + sparse_position(product, row, 2 * stored, 2 * stored_depth) / 2;
    return (number / 2 * 4 + sparse_position(product, row, number, stored_depth / unit)) * unit +
           stored % unit;
}

/* A product of two narrow reals is exact in f32, so it makes no odds that the host might have fused it. */
LANE_INLINE void add_term(Row *sum, uint32_t a, const Row *b, Arithmetic arithmetic)
{
    if (arithmetic == REALS)
        *sum = (Row)((RealRow)*sum + f32_of_bits(a) * (RealRow)*b);
    else if (arithmetic == INTEGERS)
        *sum += a * *b;
    else
        for (unsigned i = 0; i < TILE_LINES; i++)
            (*sum)[i] += (uint32_t)__builtin_popcount(arithmetic == COMMON_BITS ? a & (*b)[i] : a ^ (*b)[i]);
}

LANE_INLINE void accumulate(Sums *sums, const Factors *f, const Product *product, unsigned tile,
                            Arithmetic arithmetic, bool is_sparse)
{
    unsigned row_tile = tile % f->row_tiles;
    const Row *b = &f->b[(size_t)(tile / f->row_tiles) * f->depth];
    Row rows[TILE_LINES];
    memcpy(rows, sums->rows, sizeof rows);
    for (unsigned k = 0; k < f->stored_depth; k++) {
        const uint32_t *a = f->columns[k] + ((size_t)row_tile * WARP_SIZE << f->part_bits);
#pragma GCC unroll 8
        for (unsigned line = 0; line < TILE_LINES; line++)
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the shape's sizes and depth agree
            add_term(
                &rows[line], a[(size_t)line * TILE_WORDS],
                &b[is_sparse ? sparse_depth(product, row_tile * TILE_LINES + line, k, f->stored_depth) : k],
                arithmetic);
    }
    memcpy(sums->rows, rows, sizeof rows);
}

LANE_INLINE void read_sums(Sums *restrict sums, Lanes *const *c, Type type, size_t tile)
{
    if (!c) {
        *sums = (Sums){.elements = {0}};
    } else if (type == TYPE_F16) {
        const uint32_t *restrict pairs = c[tile]->u32;
        for (size_t lane = 0; lane < WARP_SIZE; lane++) {
            sums->elements[2 * lane] = bits_of_f32(narrow_decode(narrow_format(TYPE_F16), pairs[lane]));
            sums->elements[2 * lane + 1] =
                bits_of_f32(narrow_decode(narrow_format(TYPE_F16), pairs[lane] >> 16));
        }
    } else {
        const uint32_t *restrict even = c[2 * tile]->u32, *restrict odd = c[2 * tile + 1]->u32;
        for (size_t lane = 0; lane < WARP_SIZE; lane++) {
            sums->elements[2 * lane] = even[lane];
            sums->elements[2 * lane + 1] = odd[lane];
        }
    }
}

LANE_INLINE void write_sums(Lanes *const *d, const Sums *restrict sums, Type type, size_t tile)
{
    if (type == TYPE_F16) {
        Narrowing half = narrowing(TYPE_F16, ROUND_RN, 0);
        uint32_t *restrict pairs = d[tile]->u32;
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            pairs[lane] = narrow_encode(half, f32_of_bits(sums->elements[2 * lane])) |
                          narrow_encode(half, f32_of_bits(sums->elements[2 * lane + 1])) << 16;
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        uint32_t *restrict to = d[2 * tile + i]->u32, highest = type == TYPE_F32 ? F32_INFINITY : UINT32_MAX;
        for (size_t lane = 0; lane < WARP_SIZE; lane++) {
            uint32_t sum = sums->elements[2 * lane + i];
            to[lane] = (sum & ~F32_SIGN) > highest ? F32_NAN : sum;
        }
    }
}

/* The products alone cannot overflow. */
LANE_INLINE void add_saturating(Sums *sums, const Product *product, unsigned tile)
{
    Sums addends;
    read_sums(&addends, product->c, TYPE_S32, tile);
    for (unsigned i = 0; i < TILE_ELEMENTS; i++) {
        int64_t sum = (int64_t)(int32_t)sums->elements[i] + (int32_t)addends.elements[i];
        sums->elements[i] = (uint32_t)MAX(MIN(sum, INT32_MAX), INT32_MIN);
    }
}

LANE_INLINE void multiply_tile(const Factors *f, const Product *product, unsigned tile)
{
    const Instr *instr = product->instr;
    bool saturates = instr->flags & FLAG_SATFINITE, is_real = instr->type != TYPE_S32;
    Sums sums;
    read_sums(&sums, saturates ? NULL : product->c, instr->fourth_type, tile);
    if (instr->flags & FLAG_SPARSE)
        accumulate(&sums, f, product, tile, is_real ? REALS : INTEGERS, true);
    else if (instr->reduction)
        accumulate(&sums, f, product, tile, instr->reduction == REDUCE_AND ? COMMON_BITS : DIFFERENT_BITS,
                   false);
    else if (is_real)
        accumulate(&sums, f, product, tile, REALS, false);
    else
        accumulate(&sums, f, product, tile, INTEGERS, false);
    if (saturates)
        add_saturating(&sums, product, tile);
    write_sums(product->d, &sums, instr->type, tile);
}

WARP_WIDE static void multiply_narrow(const Product *product)
{
    const Instr *instr = product->instr;
    FragmentSizes sizes = fragment_sizes(instr);
    bool is_bits = instr->source_type == TYPE_B1;
    Factors f;
    f.part_bits = is_bits ? 0 : (unsigned)__builtin_ctz(elements_in_word(instr->source_type));
    f.row_tiles = instr->shape.m / TILE_LINES;
    f.depth = is_bits ? instr->shape.k / 32U : instr->shape.k;
    f.stored_depth = instr->flags & FLAG_SPARSE ? f.depth / 2 : f.depth;
    widen_a(&f, product, sizes.a);
    widen_b(&f, product, sizes.b);
    for (unsigned tile = 0; tile < f.row_tiles * instr->shape.n / TILE_LINES; tile++)
        multiply_tile(&f, product, tile);
}

/* Every shape of doubles has 8 columns. */
WARP_WIDE static void multiply_doubles(const Product *product)
{
    const Instr *instr = product->instr;
    size_t row_tiles = instr->shape.m / TILE_LINES;
    double b[MAX_DOUBLE_DEPTH][TILE_LINES];
    for (size_t k = 0; k < instr->shape.k; k++)
        for (size_t column = 0; column < TILE_LINES; column++)
            b[k][column] = product->b[k / TILE_WORDS]->f64[column * TILE_WORDS + k % TILE_WORDS];
    for (size_t tile = 0; tile < row_tiles; tile++) {
        double sums[TILE_ELEMENTS];
        const double *even = product->c[2 * tile]->f64, *odd = product->c[2 * tile + 1]->f64;
        for (size_t lane = 0; lane < WARP_SIZE; lane++) {
            sums[2 * lane] = even[lane];
            sums[2 * lane + 1] = odd[lane];
        }
        for (size_t k = 0; k < instr->shape.k; k++) {
            const double *a = &product->a[k / TILE_WORDS * row_tiles + tile]->f64[k % TILE_WORDS];
            for (size_t line = 0; line < TILE_LINES; line++) {
                double *row = &sums[line * TILE_LINES], factor = a[line * TILE_WORDS];
                if (instr->rounding > ROUND_RN)
                    for (size_t i = 0; i < TILE_LINES; i++)
                        row[i] = product_and_sum(factor, b[k][i], row[i], instr->rounding);
                else
#pragma GCC unroll 1
                    for (size_t i = 0; i < TILE_LINES; i++)
                        row[i] = fma(factor, b[k][i], row[i]);
            }
        }
        for (size_t i = 0; i < 2; i++) {
            double *restrict to = product->d[2 * tile + i]->f64;
            for (size_t lane = 0; lane < WARP_SIZE; lane++)
                to[lane] = isnan(sums[2 * lane + i]) ? f64_of_bits(F64_NAN) : sums[2 * lane + i];
        }
    }
}

void multiply_matrices(const Product *product)
{
    (product->instr->type == TYPE_F64 ? multiply_doubles : multiply_narrow)(product);
}
