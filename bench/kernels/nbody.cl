#include "vectors.clh"

#define BLOCK 256

kernel void ported(int n, float softening, global const float4 *bodies, global float4 *accelerations)
{
    local float4 sources[BLOCK];
    float4 self = bodies[get_global_id(0)];
    float x = 0, y = 0, z = 0;
    for (int first = 0; first < n; first += BLOCK) {
        sources[get_local_id(0)] = bodies[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
        for (int j = 0; j < BLOCK; j++) {
            float4 source = sources[j];
            float dx = source.x - self.x, dy = source.y - self.y, dz = source.z - self.z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = source.w * inverse * inverse * inverse;
            x += dx * pull;
            y += dy * pull;
            z += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    accelerations[get_global_id(0)] = (float4)(x, y, z, 0);
}

WIDE
kernel void tuned(int n, float softening, global const float4 *bodies, global float4 *accelerations)
{
    int first = get_global_id(0) * 16;
    float16 self_x, self_y, self_z, x = 0, y = 0, z = 0;
    for (int i = 0; i < 16; i++) {
        self_x[i] = bodies[first + i].x;
        self_y[i] = bodies[first + i].y;
        self_z[i] = bodies[first + i].z;
    }
    for (int j = 0; j < n; j++) {
        float4 source = bodies[j];
        float16 dx = source.x - self_x, dy = source.y - self_y, dz = source.z - self_z;
        float16 inverse = native_rsqrt(dx * dx + dy * dy + dz * dz + softening);
        float16 pull = source.w * inverse * inverse * inverse;
        x += dx * pull;
        y += dy * pull;
        z += dz * pull;
    }
    for (int i = 0; i < 16; i++)
        accelerations[first + i] = (float4)(x[i], y[i], z[i], 0);
}
