// OpenGL objects of every shape as CUDA sees them, the old buffer calls, the driver's, and misuse.
// flags: -lEGL -lOpenGL -lcuda
#include "context.h"
#include <cstdio>
#include <cuda.h>
#include <cudaGL.h>
#include <cuda_gl_interop.h>
#include <initializer_list>

#define STATUS(call) printf("%d %s\n", (int)(call), #call), cudaGetLastError()

static GLuint buffer_of(int bytes) {
    GLuint name;
    glGenBuffers(1, &name), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name);
    if (bytes) glBufferData(GL_PIXEL_UNPACK_BUFFER, bytes, nullptr, GL_STREAM_DRAW);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return name;
}

static GLuint texture_of(GLenum target) {
    GLuint name;
    glGenTextures(1, &name), glBindTexture(target, name);
    return name;
}

// Prints the first bytes of one part of an image, and overwrites its first texel with ones.
static void visit(const char *label, GLuint name, GLenum target, unsigned part = 0, unsigned level = 0) {
    cudaGraphicsResource_t resource;
    cudaArray_t array;
    cudaMipmappedArray_t mipmap;
    cudaChannelFormatDesc format = {};
    cudaExtent extent = {};
    unsigned flags = 0;
    int status = cudaGraphicsGLRegisterImage(&resource, name, target, 0);
    printf("%s: %d", label, status);
    if (!status) {
        cudaGraphicsMapResources(1, &resource);
        printf(" %d", status = cudaGraphicsSubResourceGetMappedArray(&array, resource, part, level));
        if (!status) {
            cudaArrayGetInfo(&format, &extent, &flags, array);
            unsigned char texel[16] = {}, ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
            size_t bytes = (format.x + format.y + format.z + format.w) / 8;
            cudaMemcpy3DParms copy = {};
            copy.srcArray = array, copy.dstPtr = {texel, 16, 1, 1}, copy.extent = {1, 1, 1}, copy.kind = cudaMemcpyDeviceToHost;
            cudaMemcpy3D(&copy);
            copy = {}, copy.dstArray = array, copy.srcPtr = {ones, 16, 1, 1}, copy.extent = {1, 1, 1}, copy.kind = cudaMemcpyHostToDevice;
            cudaMemcpy3D(&copy);
            printf(", %zu x %zu x %zu, flags %u, kind %d, bits %d %d %d %d, texel", extent.width, extent.height, extent.depth, flags, format.f, format.x, format.y, format.z, format.w);
            if (label[2] == 'B' && label[3] != 'A') bytes = bytes / 4 * 3;  // RGB has padding.
            for (size_t i = 0; i < bytes; i++) printf(" %d", texel[i]);
        }
        if (!cudaGraphicsResourceGetMappedMipmappedArray(&mipmap, resource) && !cudaGetMipmappedArrayLevel(&array, mipmap, 0)) {
            cudaArrayGetInfo(&format, &extent, &flags, array);
            if (flags & cudaArrayCubemap) extent.depth = 0;  // A GPU does not count these faces.
            printf(", whole %zu x %zu x %zu, flags %u", extent.width, extent.height, extent.depth, flags);
        }
        cudaGraphicsUnmapResources(1, &resource), cudaGraphicsUnregisterResource(resource);
    }
    printf("\n"), cudaGetLastError();
}

static void images() {
    unsigned char data[512], back[512];
    for (int i = 0; i < 512; i++) data[i] = i % 61 + 2;
    const struct { const char *label; GLenum stored, layout, type; } formats[] = {
        {"RGBA", GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE}, {"BGRA given", GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE},
        {"RGB8", GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE}, {"RGB32F", GL_RGB32F, GL_RGB, GL_FLOAT}, {"sRGB", GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {"R8", GL_R8, GL_RED, GL_UNSIGNED_BYTE}, {"RG16", GL_RG16, GL_RG, GL_UNSIGNED_SHORT}, {"R8_SNORM", GL_R8_SNORM, GL_RED, GL_BYTE},
        {"RGBA16F", GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}, {"R32F", GL_R32F, GL_RED, GL_FLOAT},
        {"RGBA8UI", GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE}, {"RG32I", GL_RG32I, GL_RG_INTEGER, GL_INT},
        {"luminance", GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE}, {"luminance and alpha", GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE},
        {"intensity", GL_INTENSITY16, GL_RED, GL_UNSIGNED_SHORT}, {"depth", GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
        {"depth and stencil", GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8}};
    for (auto format : formats) {
        GLuint name = texture_of(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, format.stored, 3, 2, 0, format.layout, format.type, data);
        visit(format.label, name, GL_TEXTURE_2D);
    }
    GLuint name = texture_of(GL_TEXTURE_2D);
    visit("no storage", name, GL_TEXTURE_2D);
    for (int level = 0; level < 3; level++) glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, 4 >> level, 4 >> level, 0, GL_RGBA, GL_UNSIGNED_BYTE, data + level);
    // The program's own state must neither matter nor change.
    GLuint bound = buffer_of(4);
    GLint state[3];
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, bound), glPixelStorei(GL_PACK_SKIP_PIXELS, 1), glBindTexture(GL_TEXTURE_2D, 0);
    visit("level 1", name, GL_TEXTURE_2D, 0, 1);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, state), glGetIntegerv(GL_PACK_SKIP_PIXELS, state + 1), glGetIntegerv(GL_TEXTURE_BINDING_2D, state + 2);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0), glPixelStorei(GL_PACK_SKIP_PIXELS, 0), glBindTexture(GL_TEXTURE_2D, name);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, back);
    printf("state %d %d %d, GL sees %d %d\n", state[0] == (GLint)bound, state[1], state[2], back[0], back[4]);
    visit("level 3", name, GL_TEXTURE_2D, 0, 3), visit("layer 1", name, GL_TEXTURE_2D, 1);
    visit("no such texture", 9999, GL_TEXTURE_2D), visit("no such target", name, GL_ARRAY_BUFFER);

    name = texture_of(GL_TEXTURE_RECTANGLE), glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 3, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
    visit("rectangle", name, GL_TEXTURE_RECTANGLE);
    name = texture_of(GL_TEXTURE_1D), glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
    visit("line", name, GL_TEXTURE_1D);
    for (GLenum target : {GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY}) {
        name = texture_of(target), glTexImage3D(target, 0, GL_RGBA8, 2, 2, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
        visit(target == GL_TEXTURE_3D ? "volume" : "layers", name, target, target == GL_TEXTURE_3D ? 0 : 2);
        glGetTexImage(target, 0, GL_RGBA, GL_UNSIGNED_BYTE, back), printf("GL sees %d %d\n", back[0], back[32]);
    }
    name = texture_of(GL_TEXTURE_CUBE_MAP);
    for (int face = 0; face < 6; face++) glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, data + face);
    visit("cube", name, GL_TEXTURE_CUBE_MAP, cudaGraphicsCubeFaceNegativeY);
    glGetTexImage(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 0, GL_RGBA, GL_UNSIGNED_BYTE, back), printf("GL sees %d %d\n", back[0], back[4]);

    GLuint frame;
    glGenRenderbuffers(1, &name), glBindRenderbuffer(GL_RENDERBUFFER, name), glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 3, 2);
    glGenFramebuffers(1, &frame), glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glClearColor(1, 0, 0.2f, 1), glClear(GL_COLOR_BUFFER_BIT);
    visit("renderbuffer", name, GL_RENDERBUFFER);
    glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, back), printf("GL sees %d %d\n", back[0], back[4]);
}

int main() {
    cudaGraphicsResource_t resource, image;
    cudaArray_t array;
    void *pointer, *first;
    size_t bytes = 0;
    unsigned count = 0;
    int device = -1, value = 0;
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, 1, 0));
    STATUS(cudaGraphicsGLRegisterImage(&resource, 1, GL_TEXTURE_2D, 0));
    STATUS(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
    STATUS(cudaGLRegisterBufferObject(1));
    if (!open_context()) return puts("no OpenGL context"), 1;
    STATUS(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
    printf("%u device: %d\n", count, device);
    GLuint name = buffer_of(100);
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, 9999, 0));
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, buffer_of(0), 0));
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, name, 64));
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, name, 3));
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, name, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    STATUS(cudaGraphicsGLRegisterBuffer(&resource, name, cudaGraphicsRegisterFlagsWriteDiscard));
    STATUS(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource));
    STATUS(cudaGraphicsUnmapResources(1, &resource));
    STATUS(cudaGraphicsMapResources(0, &resource));
    STATUS(cudaGraphicsResourceSetMapFlags(resource, 3));
    STATUS(cudaGraphicsMapResources(1, &resource));
    STATUS(cudaGraphicsMapResources(1, &resource));
    STATUS(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsNone));
    STATUS(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    STATUS(cudaGraphicsResourceGetMappedPointer(&first, nullptr, resource));
    STATUS((cudaGraphicsResourceGetMappedPointer(&first, &bytes, resource), bytes));
    cudaPointerAttributes attributes;
    STATUS((cudaPointerGetAttributes(&attributes, first), attributes.type));
    STATUS(cudaMemset(first, 1, 100));
    STATUS(cudaGraphicsUnmapResources(1, &resource));
    STATUS(cudaGraphicsMapResources(1, &resource));
    STATUS((cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), pointer == first));
    STATUS((cudaMemcpy(&value, pointer, 4, cudaMemcpyDeviceToHost), value));
    STATUS(cudaGraphicsUnmapResources(1, &resource));
    STATUS(cudaGraphicsMapResources(1, &resource));
    STATUS((cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), bytes));
    STATUS(cudaGraphicsUnregisterResource(resource));
    STATUS(cudaGraphicsUnregisterResource(nullptr));

    // Immutable storage that OpenGL itself cannot map.
    const int initial = 77;
    glCreateBuffers(1, &name), glNamedBufferStorage(name, 4, &initial, 0);
    CUgraphicsResource driver;
    CUdeviceptr address;
    STATUS(cuGraphicsGLRegisterBuffer(&driver, name, CU_GRAPHICS_REGISTER_FLAGS_NONE));
    STATUS(cuGraphicsUnmapResources(1, &driver, 0));
    STATUS(cuGraphicsMapResources(1, &driver, 0));
    STATUS(cuGraphicsMapResources(1, &driver, 0));
    STATUS(cuGraphicsResourceGetMappedPointer(&address, &bytes, driver));
    STATUS((cuMemcpyDtoH(&value, address, 4), value));
    STATUS(cuMemsetD32(address, 78, 1));
    STATUS(cuGraphicsUnmapResources(1, &driver, 0));
    STATUS((glGetNamedBufferSubData(name, 0, 4, &value), value));
    STATUS(cuGraphicsUnregisterResource(driver));

    name = buffer_of(100);
    STATUS(cudaGLMapBufferObject(&pointer, name));
    STATUS(cudaGLRegisterBufferObject(name));
    STATUS(cudaGLSetBufferObjectMapFlags(name, cudaGLMapFlagsWriteDiscard));
    STATUS(cudaGLMapBufferObject(&pointer, name));
    STATUS(cudaMemset(pointer, 2, 100));
    STATUS(cudaGLUnmapBufferObject(name));
    STATUS((glGetNamedBufferSubData(name, 96, 4, &value), value));
    STATUS(cudaGLUnregisterBufferObject(name));
    STATUS(cudaGLUnregisterBufferObject(name));

    name = texture_of(GL_TEXTURE_2D), glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    STATUS(cudaGraphicsGLRegisterImage(&image, name, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    STATUS(cudaGraphicsSubResourceGetMappedArray(&array, image, 0, 0));
    STATUS(cudaGraphicsMapResources(1, &image));
    STATUS(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, image));
    STATUS(cudaGraphicsUnmapResources(1, &image));
    images();
    STATUS(glGetError());
    eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    STATUS(cudaGraphicsMapResources(1, &image));
    STATUS(cudaGraphicsUnregisterResource(image));
    return 0;
}
