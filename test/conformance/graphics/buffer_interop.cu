// An OpenGL buffer is mapped twice: a kernel updates what GL uploaded, and GL reads it back and changes it in between.
// flags: -lEGL -lOpenGL
#include "context.h"
#include <cstdio>
#include <cuda_gl_interop.h>

__global__ void update(int *p, int scale) { p[threadIdx.x] = p[threadIdx.x] * scale + threadIdx.x; }

int main() {
    if (!open_context()) return puts("no OpenGL context"), 1;
    int values[8] = {10, 20, 30, 40, 50, 60, 70, 80};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof values, values, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;
    cudaError_t status = cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone);
    printf("register %d\n", status);
    if (status != cudaSuccess) return 1;
    for (int round = 0; round < 2; round++) {
        int *mapped = nullptr;
        size_t bytes = 0;
        printf("map %d\n", cudaGraphicsMapResources(1, &resource));
        status = cudaGraphicsResourceGetMappedPointer((void **)&mapped, &bytes, resource);
        printf("pointer %d, covers the buffer %d\n", status, bytes >= sizeof values);
        update<<<1, 8>>>(mapped, round + 2);
        printf("unmap %d\n", cudaGraphicsUnmapResources(1, &resource));
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof values, values);
        printf("round %d:", round);
        for (int value : values) printf(" %d", value);
        printf("\n");
        const int patch[2] = {-1, -2};
        if (round == 0) glBufferSubData(GL_ARRAY_BUFFER, 2 * sizeof(int), sizeof patch, patch);
    }
    printf("unregister %d\n", cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &buffer);
    printf("GL error %u\n", glGetError());
    return 0;
}
