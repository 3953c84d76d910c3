#include "cases.cuh"

CASE(global_never_set)
{
__global__ void kernel(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x] + 1; // finding uninitialized: element 0; garbage
}

void run()
{
    kernel<<<1, 32>>>(WRONG_OR(garbage<int>(32), zeros(32)), zeros(32));
}
}

CASE(copy_in_elements)
{
__global__ void kernel(const int *in, int *out)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // finding uninitialized: element 8; count bytes
}

void run()
{
    int numbers[32] = {}, *in = garbage<int>(32);
    cudaMemcpy(in, numbers, WRONG_OR(32, sizeof numbers), cudaMemcpyHostToDevice);
    kernel<<<1, 32>>>(in, zeros(32));
}
}

CASE(accumulator_never_cleared)
{
__global__ void kernel(int *total)
{
    atomicAdd(total, 1); // finding uninitialized: cudaMemset
}

void run()
{
    kernel<<<2, 32>>>(WRONG_OR(garbage<int>(1), zeros(1)));
}
}

CASE(shared_left_by_another_block)
{
__global__ void kernel(int *out, int setters)
{
    __shared__ int tile[32];
    if (blockIdx.x < setters)
        tile[threadIdx.x] = 1;
    __syncthreads();
    out[blockIdx.x * 32 + threadIdx.x] = tile[31 - threadIdx.x]; // finding uninitialized: of block 1; 'tile'
}

void run()
{
    kernel<<<2, 32>>>(zeros(64), WRONG_OR(1, 2));
}
}

CASE(spread_by_a_reduction)
{
__global__ void kernel(int *out, int count)
{
    __shared__ int sums[64];
    if (threadIdx.x < count)
        sums[threadIdx.x] = 1;
    for (int half = blockDim.x / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // finding uninitialized: 'sums'
    }
    if (!threadIdx.x)
        *out = sums[0]; // witness
}

void run()
{
    kernel<<<1, 64>>>(zeros(1), WRONG_OR(60, 64));
}
}

CASE(decides_a_branch)
{
__global__ void kernel(const int *in, int *out)
{
    if (*in > 3) // finding uninitialized:
        atomicAdd(out, 1);
}

void run()
{
    kernel<<<1, 1>>>(WRONG_OR(garbage<int>(1), zeros(1)), zeros(1));
}
}

CASE(makes_an_address)
{
__global__ void kernel(const int *in, int *out)
{
    out[*in & 7] = 1; // finding uninitialized: address
}

void run()
{
    kernel<<<1, 1>>>(WRONG_OR(garbage<int>(1), zeros(1)), zeros(8));
}
}

CASE(printed)
{
__global__ void kernel(const int *in)
{
    printf("%d\n", *in); // finding uninitialized:
}

void run()
{
    kernel<<<1, 1>>>(WRONG_OR(garbage<int>(1), zeros(1)));
}
}

CASE(through_a_call_and_a_local_array)
{
__device__ __noinline__ int twice(int number)
{
    return 2 * number;
}

__global__ void kernel(const int *in, int *out, int chosen)
{
    int copies[8];
    for (int i = 0; i < 8; i++)
        copies[i] = in[i];        // finding uninitialized: element 7
    *out = twice(copies[chosen]); // witness
}

void run()
{
    int *in = garbage<int>(8);
    cudaMemset(in, 0, 7 * sizeof(int));
    kernel<<<1, 1>>>(in, zeros(1), WRONG_OR(7, 6));
}
}

CASE(loaded_and_not_discarded)
{
__global__ void kernel(const volatile int *in, int *out, int count)
{
    int value = in[threadIdx.x]; // finding uninitialized: element 20
    out[threadIdx.x] = threadIdx.x < count ? value : 0;
}

void run()
{
    int *in = garbage<int>(32);
    cudaMemset(in, 0, 20 * sizeof(int));
    kernel<<<1, 32>>>(in, zeros(32), WRONG_OR(21, 20));
}
}

CASE(bits_that_are_not_masked_off)
{
__global__ void kernel(const unsigned *in, unsigned *out, unsigned mask)
{
    *out = (*in & mask) + 1; // finding uninitialized:
}

void run()
{
    unsigned *in = garbage<unsigned>(1);
    cudaMemset(in, 1, 2);
    kernel<<<1, 1>>>(in, zeros<unsigned>(1), WRONG_OR(0xffff0000, 0xffff));
}
}

CASE(a_field_and_not_padding)
{
struct alignas(16) Record {
    char tag;
    int number;
    double weight;
};

__global__ void fill(Record *records)
{
    records[threadIdx.x].tag = 'a';
    records[threadIdx.x].number = 1;
    FORGOTTEN(records[threadIdx.x].weight = 2);
}

__global__ void copy(const Record *from, Record *to, double *weights)
{
    Record record = from[threadIdx.x]; // finding uninitialized:
    to[threadIdx.x] = record;
    weights[threadIdx.x] = record.weight * 2;
}

void run()
{
    Record *first = garbage<Record>(32), *second = garbage<Record>(32), back[32];
    fill<<<1, 32>>>(first);
    copy<<<1, 32>>>(first, second, zeros<double>(32));
    WRONG_OR((void)back, cudaMemcpy(back, second, sizeof back, cudaMemcpyDeviceToHost));
}
}

CASE(copied_back_by_way_of_another_array)
{
__global__ void kernel(int *out)
{
    out[threadIdx.x] = 1;
}

void run()
{
    int *first = garbage<int>(64), *second = zeros(64), back[64];
    kernel<<<1, WRONG_OR(63, 64)>>>(first);
    cudaMemcpy(second, first, sizeof back, cudaMemcpyDeviceToDevice);
    cudaMemcpy(back, second, sizeof back, cudaMemcpyDeviceToHost); // finding uninitialized: the last
}
}

CASE(a_row_and_not_the_pitch)
{
void run()
{
    char *image, back[4 * 512];
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 100, 4);
    cudaMemset2D(image, pitch, 1, 100, WRONG_OR(3, 4));
    cudaMemcpy(back, image, 4 * pitch, cudaMemcpyDeviceToHost); // finding uninitialized: 100 of 2,048
}
}

CASE(every_other_element)
{
__global__ void kernel(int *out)
{
    out[WRONG_OR(2, 1) * threadIdx.x] = 1;
}

void run()
{
    int *out = garbage<int>(64), back[64];
    kernel<<<1, WRONG_OR(32, 64)>>>(out);
    cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost); // finding uninitialized: 32 of 64
}
}

template <cudaError_t (*allocate)(void **, size_t, unsigned)>
int *set_by_the_host(int count, unsigned flags)
{
    int *array;
    allocate((void **)&array, 32 * sizeof(int), flags);
    for (int i = 0; i < count; i++)
        array[i] = i;
    return array;
}

CASE(managed_that_the_host_set_in_part)
{
__global__ void kernel(int *values)
{
    values[threadIdx.x] *= 2; // finding uninitialized: element 31; managed
}

void run()
{
    kernel<<<1, 32>>>(set_by_the_host<cudaMallocManaged>(WRONG_OR(31, 32), cudaMemAttachGlobal));
}
}

CASE(pinned_that_the_host_set_in_part)
{
__global__ void kernel(int *values)
{
    values[threadIdx.x] *= 2; // finding uninitialized: element 31; pinned
}

void run()
{
    kernel<<<1, 32>>>(set_by_the_host<cudaHostAlloc>(WRONG_OR(31, 32), cudaHostAllocMapped));
}
}

CASE(tail_of_a_managed_output)
{
__global__ void kernel(int *out)
{
    out[threadIdx.x] = 1; // warning uninitialized: the last 8 of 32 elements were never written
}

void run()
{
    kernel<<<1, WRONG_OR(24, 32)>>>(set_by_the_host<cudaMallocManaged>(0, cudaMemAttachGlobal));
}
}

CASE(stores_that_all_go_astray)
{
__global__ void kernel(int *out)
{
    out[threadIdx.x + WRONG_OR(100, 0)] = 1; // finding out-of-bounds: element 100
}

void run()
{
    int *out = garbage<int>(32), host[32];
    kernel<<<1, 32>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDefault); // finding uninitialized: went out of bounds
}
}

CASE(bit_fields_that_are_set_one_by_one)
{
struct Flags {
    unsigned low : 3, middle : 17, high : 12;
};

__global__ void set(Flags *flags, unsigned value)
{
    flags->middle = value;
}

__global__ void get(const Flags *flags, int *out)
{
    *out = 3 * WRONG_OR(flags->high, flags->middle); // finding uninitialized:
}

void run()
{
    Flags *flags = garbage<Flags>(1);
    set<<<1, 1>>>(flags, 5);
    get<<<1, 1>>>(flags, zeros(1));
}
}
