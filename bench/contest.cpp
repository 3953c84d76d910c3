#include "contest.h"

#include "check.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>

constexpr size_t HUGE_PAGE = 2 << 20;

static std::mt19937 &generator()
{
    static std::mt19937 state;
    return state;
}

Array<void> mirror(const void *contents, size_t bytes)
{
    // The peer gets huge pages, so that it never loses on address translation.
    size_t padded = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    Array<void> array = {nullptr, std::aligned_alloc(HUGE_PAGE, padded), bytes};
    if (!array.host)
        err(EXIT_FAILURE, "cannot allocate %zu bytes", padded);
    madvise(array.host, padded, MADV_HUGEPAGE);
    std::memcpy(array.host, contents, bytes);
    check(cudaMalloc(&array.device, bytes));
    check(cudaMemcpy(array.device, contents, bytes, cudaMemcpyHostToDevice));
    return array;
}

std::vector<float> random_floats(size_t count, float low, float high)
{
    std::vector<float> values(count);
    std::uniform_real_distribution<float> distribution(low, high);
    std::generate(values.begin(), values.end(), [&] { return distribution(generator()); });
    return values;
}

std::vector<unsigned char> random_bytes(size_t count)
{
    std::vector<unsigned char> values(count);
    std::generate(values.begin(), values.end(), std::ref(generator()));
    return values;
}

std::vector<unsigned> random_words(size_t count)
{
    std::vector<unsigned> values(count);
    std::generate(values.begin(), values.end(), std::ref(generator()));
    return values;
}

std::vector<int> random_ints(size_t count, int low, int high)
{
    std::vector<int> values(count);
    std::uniform_int_distribution<int> distribution(low, high);
    std::generate(values.begin(), values.end(), [&] { return distribution(generator()); });
    return values;
}
