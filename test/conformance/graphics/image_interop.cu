// An RGBA8 texture of OpenGL is mapped as an array, changed by a kernel through a surface object, and read back by GL.
// flags: -lEGL -lOpenGL
#include "context.h"
#include <cstdio>
#include <cuda_gl_interop.h>

__global__ void recolor(cudaSurfaceObject_t surface) {
    int x = threadIdx.x, y = threadIdx.y;
    uchar4 old = surf2Dread<uchar4>(surface, x * 4, y);
    surf2Dwrite(make_uchar4(old.z, old.y + x, 255 - old.x, old.w - y), surface, x * 4, y);
}

int main() {
    if (!open_context()) return puts("no OpenGL context"), 1;
    const int width = 4, height = 3;
    uchar4 pixels[height][width], result[height][width] = {};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) pixels[y][x] = make_uchar4(10 * x, 20 * y, 100 + x + 4 * y, 200);
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    cudaGraphicsResource_t resource = nullptr;
    cudaError_t status = cudaGraphicsGLRegisterImage(&resource, name, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore);
    printf("register %d\n", status);
    if (status != cudaSuccess) return 1;
    printf("map %d\n", cudaGraphicsMapResources(1, &resource));
    cudaResourceDesc source = {};
    source.resType = cudaResourceTypeArray;
    printf("array %d\n", cudaGraphicsSubResourceGetMappedArray(&source.res.array.array, resource, 0, 0));
    cudaChannelFormatDesc format = {};
    cudaExtent extent = {};
    unsigned flags;
    cudaArrayGetInfo(&format, &extent, &flags, source.res.array.array);
    printf("%zu by %zu, bits %d %d %d %d\n", extent.width, extent.height, format.x, format.y, format.z, format.w);
    cudaSurfaceObject_t surface = 0;
    printf("surface %d\n", cudaCreateSurfaceObject(&surface, &source));
    recolor<<<1, dim3(width, height)>>>(surface);
    printf("kernel %d\n", cudaDeviceSynchronize());
    cudaDestroySurfaceObject(surface);
    printf("unmap %d\n", cudaGraphicsUnmapResources(1, &resource));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, result);
    for (int y = 0; y < height; y++) {
        printf("row %d:", y);
        for (uchar4 p : result[y]) printf(" (%d, %d, %d, %d)", p.x, p.y, p.z, p.w);
        printf("\n");
    }
    printf("unregister %d\n", cudaGraphicsUnregisterResource(resource));
    glDeleteTextures(1, &name);
    printf("GL error %u\n", glGetError());
    return 0;
}
