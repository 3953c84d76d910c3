// What the lessons share: a test of each CUDA call, an array in the GPU's memory, and a test of results.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

// Every CUDA call returns a status. A launch does not, so ask cudaGetLastError() after it.
inline void must(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

// Pass it to a kernel as if it were a pointer. The host cannot read through that pointer.
template <typename T> struct DeviceArray {
    T *elements;
    size_t count;

    // The elements have no values yet.
    explicit DeviceArray(size_t count) : count(count)
    {
        T **where = &elements; // on a line of its own, or the checker would call every array 'elements'
        must(cudaMalloc(where, count * sizeof(T)));
    }

    DeviceArray(const std::vector<T> &values) : DeviceArray(values.size())
    {
        must(cudaMemcpy(elements, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }

    DeviceArray(const DeviceArray &) = delete;

    ~DeviceArray()
    {
        cudaFree(elements);
    }

    operator T *() const
    {
        return elements;
    }

    // The copy waits for the kernels that were launched before it.
    std::vector<T> download() const
    {
        must(cudaGetLastError());
        std::vector<T> values(count);
        must(cudaMemcpy(values.data(), elements, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
};

// From 1 to `most`, and the same on every run. Floats add small whole numbers exactly, in any order.
template <typename T> std::vector<T> whole_numbers(size_t count, unsigned most)
{
    static unsigned state = 1;
    std::vector<T> numbers(count);
    for (T *next = numbers.data(), *end = next + count; next < end; next++) {
        state = state * 1664525 + 1013904223;
        *next = 1 + (state >> 8) % most;
    }
    return numbers;
}

class Results
{
  public:
    // Element i of the array should equal `wanted(i)`.
    template <typename T, typename Wanted>
    void compare(const char *name, const DeviceArray<T> &array, Wanted wanted)
    {
        std::vector<T> values = array.download();
        const T *got = values.data();
        for (int i = 0; i < int(array.count); i++)
            if (got[i] != T(wanted(i)) && wrong++ == 0)
                snprintf(first, sizeof first, "%s[%d] is %.10g, and should be %.10g", name, i, double(got[i]),
                         double(T(wanted(i))));
        total += array.count;
        arrays++;
    }

    // Returns the program's exit status.
    int report() const
    {
        if (wrong)
            printf("%d of %d results are wrong. The first: %s.\n", wrong, total, first);
        else
            printf("The results are right.\n");
#ifdef MARKING
        if (FILE *file = fopen("results.json", "w")) {
            fprintf(file, R"({"wrong": %d, "total": %d, "arrays": %d, "first": "%s"})", wrong, total, arrays,
                    first);
            fclose(file);
        }
#endif
        return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
    }

  private:
    int wrong = 0, total = 0, arrays = 0;
    char first[200] = "";
};
