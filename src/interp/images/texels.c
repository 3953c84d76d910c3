#include "interp/images/texels.h"

#include <string.h>

#include "interp/alu/narrow.h"

LANE_INLINE void gather(Channel *restrict channel, const uint8_t *first, const uint64_t *offsets,
                        size_t bytes)
{
#pragma GCC unroll 8
    FOR_ALL_LANES (lane) {
        uint32_t bits = 0;
        memcpy(&bits, first + offsets[lane], bytes);
        channel->bits[lane] = bits;
    }
}

/* IEC 61966-2-1 */
static float from_srgb(float encoded)
{
    return encoded <= 0.04045F ? encoded / 12.92F : (float)pow((encoded + 0.055) / 1.055, 2.4);
}

LANE_INLINE void convert(Channel *channel, TexelFormat format)
{
    unsigned bits = format.channel_bytes * 8U;
    bool is_signed = format.kind == CHANNEL_SIGNED;
    if (format.kind == CHANNEL_FLOAT && bits == 16)
        FOR_ALL_LANES (lane)
            channel->f32[lane] = narrow_decode(narrow_format(TYPE_F16), channel->bits[lane]);
    if (is_signed)
        FOR_ALL_LANES (lane)
            channel->bits[lane] = (uint32_t)((int32_t)(channel->bits[lane] << (32 - bits)) >> (32 - bits));
    if (format.is_normalized) {
        float most = (float)low_bits(bits - is_signed);
        FOR_ALL_LANES (lane)
            channel->f32[lane] = MAX((float)(int32_t)channel->bits[lane] / most, -1.0F);
    }
}

WARP_WIDE static void read_channels(Channel *channels, const Image *image, const ImageLevel *level,
                                    const uint8_t *texels, TexelPlaces places)
{
    TexelFormat format = image->format;
    uint64_t offsets[WARP_SIZE];
    int32_t outside[WARP_SIZE];
    uint32_t height = level->size.y, pitch = level->pitch, bytes = texel_bytes(format);
    FOR_ALL_LANES (lane) {
        outside[lane] = (places.x[lane] | places.y[lane] | places.z[lane]) >> 31;
        uint32_t row =
            ((uint32_t)places.z[lane] * height + (uint32_t)places.y[lane]) & (uint32_t)~outside[lane];
        offsets[lane] = (uint64_t)row * pitch + (uint64_t)(uint32_t)(places.x[lane] & ~outside[lane]) * bytes;
    }
    for (size_t i = 0; i < format.channels; i++) {
        Channel *channel = &channels[i];
        const uint8_t *first = texels + i * format.channel_bytes;
        if (format.channel_bytes == 4)
            gather(channel, first, offsets, 4);
        else if (format.channel_bytes == 2)
            gather(channel, first, offsets, 2);
        else
            gather(channel, first, offsets, 1);
        convert(channel, format);
        if (image->sampler.is_srgb && i < 3)
            FOR_ALL_LANES (lane)
                channel->f32[lane] = from_srgb(channel->f32[lane]);
        uint32_t border = bits_of_f32(image->sampler.border[i]);
        FOR_ALL_LANES (lane)
            channel->bits[lane] = outside[lane] ? border : channel->bits[lane];
    }
}

void read_texels(Channel *channels, const Image *image, const ImageLevel *level, const uint8_t *texels,
                 TexelPlaces places)
{
    read_channels(channels, image, level, texels, places);
}
