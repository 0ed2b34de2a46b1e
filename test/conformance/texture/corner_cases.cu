// Results of other types than the texels', special values, sRGB, gradients and refused requests.
// tolerance: 1e-5
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

template <class T> static cudaResourceDesc make_row(std::initializer_list<T> texels) {
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    size_t bytes = texels.size() * sizeof(T);
    cudaMallocArray(&resource.res.array.array, &format, texels.size(), 1);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.begin(), bytes, bytes, 1, cudaMemcpyHostToDevice);
    return resource;
}

__global__ void look(cudaTextureObject_t texture, bool integers) {
    for (float x : {-1.0f, 0.5f, 1.0f, 1.5f, 2.5f, 3.5f}) {
        float4 f = tex2D<float4>(texture, x, 0.5f);
        if (integers) printf(" [%x %x %x %x]", __float_as_int(f.x), __float_as_int(f.y), __float_as_int(f.z), __float_as_int(f.w));
        else printf(" [%.6e %g %g %g]", f.x != f.x ? -99 : f.x, f.y, f.z, f.w);
    }
    printf("\n");
}

static void show(const char *label, cudaResourceDesc resource, cudaTextureDesc desc, bool integers = false) {
    cudaTextureObject_t texture;
    cudaError_t status = cudaCreateTextureObject(&texture, &resource, &desc, nullptr);
    printf("%s: %s", label, status ? cudaGetErrorName(status) : "");
    if (status) printf("\n");
    else look<<<1, 1>>>(texture, integers);
    cudaDeviceSynchronize();
}

__global__ void slopes(cudaTextureObject_t texture) {
    for (float step : {0.0f, 0.125f, 0.25f, 0.5f})
        printf(" %.2f", tex2DGrad<float>(texture, 0.5f, 0.5f, make_float2(step, 0), make_float2(0, step / 2)));
    printf(" | %.2f %.2f %.2f\n", tex2D<float>(texture, 0.5f, 0.5f), tex2DLod<float>(texture, 0.5f, 0.5f, 0.5f),
           tex2DLod<float>(texture, 0.5f, 0.5f, 1.5f));
}

int main() {
    cudaTextureDesc point = {}, linear = {}, bordered = {}, scaled = {}, srgb = {};
    linear.filterMode = cudaFilterModeLinear;
    bordered.addressMode[0] = cudaAddressModeBorder;
    for (int c = 0; c < 4; c++) bordered.borderColor[c] = 2.5f + c;
    scaled.readMode = srgb.readMode = cudaReadModeNormalizedFloat;
    srgb.sRGB = 1;
    show("one float", make_row<float>({1, 2, 3, 4}), bordered);
    show("two shorts", make_row<short2>({{1, -2}, {3, 4}}), bordered, true);
    show("one byte", make_row<unsigned char>({1, 200}), bordered, true);
    show("infinity", make_row<float>({1, 2, INFINITY, 4}), linear);
    show("subnormal point", make_row<float>({1e-40f, -0.0f, 3, 4}), point);
    show("scaled floats", make_row<float>({1, 2}), scaled);
    show("srgb", make_row<uchar4>({{0, 0, 255, 51}, {255, 0, 0, 102}}), srgb);

    cudaResourceDesc pyramid = {cudaResourceTypeMipmappedArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    SHOW(cudaMallocMipmappedArray(&pyramid.res.mipmap.mipmap, &format, make_cudaExtent(8, 8, 0), 9));
    SHOW(cudaGetMipmappedArrayLevel(&array, pyramid.res.mipmap.mipmap, 4));
    for (int level = 0; level < 4; level++) {
        float texels[64];
        for (float &texel : texels) texel = level;
        cudaGetMipmappedArrayLevel(&array, pyramid.res.mipmap.mipmap, level);
        cudaMemcpy2DToArray(array, 0, 0, texels, 32, 32 >> level, 8 >> level, cudaMemcpyHostToDevice);
    }
    for (int variant = 0; variant < 3; variant++) {
        cudaTextureDesc desc = {};
        desc.normalizedCoords = 1;
        desc.maxMipmapLevelClamp = 3;
        desc.mipmapFilterMode = cudaTextureFilterMode(variant > 0);
        desc.mipmapLevelBias = variant == 2 ? 0.5f : 0;
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &pyramid, &desc, nullptr);
        printf("levels, variant %d:", variant);
        slopes<<<1, 1>>>(texture);
        cudaDeviceSynchronize();
    }

    char *memory;
    cudaMalloc(&memory, 4096);
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaResourceDesc flat = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D}, plain = make_row<float>({1});
    for (int offset : {4, 16, 32, 256, 512}) {
        flat.res.linear = {memory + offset, format, 64};
        pitched.res.pitch2D = {memory + offset, format, 4, 4, 32};
        printf("offset %d: %d", offset, cudaCreateTextureObject(&texture, &flat, &point, nullptr));
        printf(" %d", cudaCreateTextureObject(&texture, &pitched, &point, nullptr));
        pitched.res.pitch2D = {memory, format, 1, 4, size_t(offset)};
        printf(", as a pitch: %d\n", cudaCreateTextureObject(&texture, &pitched, &point, nullptr));
    }
    flat.res.linear = {memory, cudaCreateChannelDesc<int>(), 64};
    SHOW(cudaCreateTextureObject(&texture, &flat, &linear, nullptr));
    flat.res.linear.sizeInBytes = 0;
    SHOW(cudaCreateTextureObject(&texture, &flat, &point, nullptr));
    SHOW(cudaCreateSurfaceObject(&surface, &plain));
    SHOW(cudaCreateSurfaceObject(&surface, &flat));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaMallocArray(&array, &format, 0, 4));
    SHOW(cudaMallocArray(&array, &format, 1 << 20, 4));
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 0, 4)));
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 5, 6), cudaArrayCubemap));
    SHOW(cudaMemcpy2DToArray(plain.res.array.array, 0, 0, memory, 4, 4, 1, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, memory, 4, 4, 1, cudaMemcpyDeviceToDevice));
}
