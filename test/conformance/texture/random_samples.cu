// Textures of odd sizes in many formats and modes, at random coordinates, bit for bit.
#include "../rows.h"
#include <cuda_fp16.h>
#include <vector>

enum Shape { Plane, Volume, Mipmap };

__global__ void sample(cudaTextureObject_t texture, Shape shape, float3 scale, Word *row) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // Some coordinates lie on the edges between texels, where rounding decides.
    auto at = [&](int axis, int size) {
        Word r = scramble(3 * i + axis);
        return i % 4 ? int(r % 300000 - 100000) * 1e-5f : __fdiv_rn(int(r % (2 * size)) - 2, size);
    };
    float u = at(0, 13) * scale.x, v = i == 5 ? nanf("") : at(1, 7) * scale.y, w = at(2, 5) * scale.z;
    float2 texel = shape == Plane    ? tex2D<float2>(texture, u, v)
                   : shape == Volume ? tex3D<float2>(texture, u, v, w)
                                     : tex2DLod<float2>(texture, u, v, 2 * w);
    row[i] = bits(texel.x) << 32 | bits(texel.y);
}

static void fill(cudaArray_t array) {
    cudaChannelFormatDesc format;
    cudaMemcpy3DParms copy = {};
    cudaArrayGetInfo(&format, &copy.extent, nullptr, array);
    copy.extent.depth += !copy.extent.depth;
    size_t bytes = format.x / 8, pitch = copy.extent.width * 2 * bytes;
    std::vector<char> texels(pitch * copy.extent.height * copy.extent.depth);
    for (size_t at = 0; at < texels.size(); at += bytes) {
        Word r = scramble(at + pitch);
        float real = 1 + r % 100000 / 99999.0f;
        __half narrow = real;
        bool integer = format.f != cudaChannelFormatKindFloat;
        memcpy(&texels[at], integer ? (void *)&r : bytes == 2 ? (void *)&narrow : &real, bytes);
    }
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), pitch, copy.extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

static cudaResourceDesc make_resource(Shape shape, cudaChannelFormatDesc format) {
    cudaResourceDesc resource = {};
    cudaArray_t array;
    if (shape == Mipmap) {
        resource.resType = cudaResourceTypeMipmappedArray;
        cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(13, 7, 0), 3);
        for (int level = 0; level < 3; level++) cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level), fill(array);
        return resource;
    }
    cudaExtent extent = make_cudaExtent(13, 7, shape == Volume ? 5 : 0);
    cudaMalloc3DArray(&resource.res.array.array, &format, extent);
    fill(resource.res.array.array);
    return resource;
}

int main(int, char **argv) {
    const cudaChannelFormatDesc formats[] = {cudaCreateChannelDesc<float2>(), cudaCreateChannelDesc<uchar2>(),
                                             cudaCreateChannelDescHalf2(),    cudaCreateChannelDesc<char2>(),
                                             cudaCreateChannelDesc<ushort2>(), cudaCreateChannelDesc<short2>()};
    Word *row = make_rows(1);
    for (Shape shape : {Plane, Volume, Mipmap})
        for (int f = 0; f < (shape == Plane ? 6 : 2); f++) {
            cudaResourceDesc resource = make_resource(shape, formats[f]);
            // The four address modes, then clamp and border without normalized coordinates, then a coloured border.
            for (int mode = 0; mode < 7; mode++)
                for (int linear = 0; linear < 2; linear++) {
                    cudaTextureDesc desc = {};
                    for (auto &axis : desc.addressMode) axis = cudaTextureAddressMode(mode < 4 ? mode : mode == 4 ? 1 : 3);
                    desc.normalizedCoords = shape == Mipmap || (mode != 4 && mode != 5);
                    desc.filterMode = desc.mipmapFilterMode = cudaTextureFilterMode(linear);
                    desc.readMode = cudaTextureReadMode(formats[f].f != cudaChannelFormatKindFloat);
                    desc.maxMipmapLevelClamp = 2;
                    if (mode == 6) desc.borderColor[0] = 0.3f, desc.borderColor[1] = 1.7f;
                    cudaTextureObject_t texture;
                    cudaCreateTextureObject(&texture, &resource, &desc, nullptr);
                    float3 scale = desc.normalizedCoords ? make_float3(1, 1, 1) : make_float3(13, 7, 5);
                    sample<<<Samples / 128, 128>>>(texture, shape, scale, row);
                    char label[64], *labels = label;
                    snprintf(label, sizeof label, "shape %d format %d mode %d linear %d", shape, f, mode, linear);
                    print_rows(&labels, 1, row, argv[1]);
                    cudaDestroyTextureObject(texture);
                }
        }
}
