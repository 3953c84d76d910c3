// What a benchmark sees of the harness. A kernel's .cu file defines describe(), which declares the arrays and
// says how to run each side; its .ispc file exports that peer as `run`, and its .cl file holds the OpenCL
// kernels.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

// One array, with the same first contents on both sides.
template <typename T> struct Array {
    T *device;
    T *host;
    size_t bytes;
};

// How far the CUDA result may be from the peer's.
struct Tolerance {
    double error = 0;    // of an element, as a share of the largest magnitude in the peer's result
    double outliers = 0; // the share of elements that may be further off
};

// The ISPC side, compiled for one target. The arguments must have exactly the types that `run` declares.
struct Peer {
    void *run;

    template <typename... Args> void operator()(Args... args) const
    {
        reinterpret_cast<void (*)(Args...)>(run)(args...);
    }
};

// The OpenCL side. Its kernels work in place on the arrays' host copies.
struct OpenCl {
    using Range = std::vector<int>;

    struct Argument {
        const void *data;
        size_t bytes;
        bool is_array;

        Argument(const int &value) : data(&value), bytes(sizeof value), is_array(false)
        {
        }
        Argument(const float &value) : data(&value), bytes(sizeof value), is_array(false)
        {
        }
        template <typename T> Argument(Array<T> array) : data(array.host), bytes(array.bytes), is_array(true)
        {
        }
    };

    template <typename... Args> void launch(const char *kernel, Range items, Range group, Args... args)
    {
        enqueue(kernel, items, group, {args...});
    }

    virtual void enqueue(const char *kernel, Range items, Range group, std::vector<Argument> arguments) = 0;
    virtual void finish() = 0;
    virtual ~OpenCl() = default;
};

// The peak of peaks.ispc that limits a kernel, and the least bytes or operations that a run takes.
struct Bound {
    const char *peak;
    double amount;
    bool streaming = false;
};

// For a kernel that passes over its data once, in order, with next to no arithmetic.
inline Bound streaming(const char *peak, double bytes)
{
    return {peak, bytes, true};
}

struct Output {
    Array<void> array;
    std::vector<char> first_contents;
    size_t count;
    double (*element)(const void *array, size_t index);
    Tolerance tolerance;
};

// The memory lasts until the process ends.
Array<void> mirror(const void *contents, size_t bytes);

// Uniform and seeded: the same in every run.
std::vector<float> random_floats(size_t count, float low, float high);
std::vector<unsigned char> random_bytes(size_t count);
std::vector<unsigned> random_words(size_t count);
std::vector<int> random_ints(size_t count, int low, int high); // both included

struct Contest {
    std::function<void()> cuda; // launches; the harness waits
    std::function<void(Peer)> ispc;
    std::function<void(OpenCl &)> ported; // the CUDA kernel, line for line
    std::function<void(OpenCl &)> tuned;  // the form that suits a CPU
    Bound bound;
    std::vector<Output> outputs;
    size_t working_set = 0; // the bytes of all the arrays

    template <typename T> Array<T> input(const std::vector<T> &contents)
    {
        Array<void> array = mirror(contents.data(), contents.size() * sizeof(T));
        working_set += array.bytes;
        return {static_cast<T *>(array.device), static_cast<T *>(array.host), array.bytes};
    }

    // Outputs are compared after one run from their first contents. The timed runs do not reset them.
    template <typename T> Array<T> output(const std::vector<T> &contents, Tolerance tolerance = {})
    {
        Array<T> array = input(contents);
        auto bytes = reinterpret_cast<const char *>(contents.data());
        auto element = [](const void *data, size_t i) -> double { return static_cast<const T *>(data)[i]; };
        outputs.push_back({{array.device, array.host, array.bytes},
                           {bytes, bytes + contents.size() * sizeof(T)},
                           contents.size(),
                           element,
                           tolerance});
        return array;
    }
};

void describe(Contest &contest);
