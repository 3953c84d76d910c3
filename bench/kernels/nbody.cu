// The accelerations of 4096 bodies, all pairs, with the sources staged in shared memory.
#include "contest.h"

constexpr int BLOCK = 256;

// A body is its position and, in w, its mass. n is a multiple of BLOCK.
__global__ void nbody(int n, float softening, const float4 *bodies, float4 *accelerations)
{
    __shared__ float4 sources[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float4 sum = make_float4(0, 0, 0, 0);

    for (int first = 0; first < n; first += BLOCK) {
        sources[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < BLOCK; j++) {
            float4 source = sources[j];
            float dx = source.x - self.x;
            float dy = source.y - self.y;
            float dz = source.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = source.w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    accelerations[i] = sum;
}

void describe(Contest &contest)
{
    const int n = 4096;
    const float softening = 0.01f;
    auto bodies = contest.input(random_floats(4 * n, 0, 1));
    auto accelerations = contest.output(std::vector<float>(4 * n), {1e-4});
    contest.cuda = [=] {
        nbody<<<n / BLOCK, BLOCK>>>(n, softening, reinterpret_cast<float4 *>(bodies.device),
                                    reinterpret_cast<float4 *>(accelerations.device));
    };
    contest.ispc = [=](Peer run) { run(n, softening, bodies.host, accelerations.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {n}, {BLOCK}, n, softening, bodies, accelerations);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {n / 16}, {1}, n, softening, bodies, accelerations);
    };
    contest.bound = {"fp32", 19.0 * n * n};
}
