// Shows 4K frames that a kernel writes straight into an OpenGL pixel buffer.
//
//     unwarp -O3 viewer.cu -lglut -lGL -o viewer
//     ./viewer                 until a key is pressed
//     ./viewer 60 last.ppm     60 frames, and then saves what the window shows
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <cuda_gl_interop.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

constexpr int width = 3840, height = 2160;

// Two sources of waves, on a ground that turns red to the right and blue to the top.
__global__ void paint(uchar4 *pixels, float time) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float u = float(x - width / 2) / height, v = float(y - height / 2) / height;
  float wave = 0;
  for (float source : {-0.25f, 0.25f})
    wave += __sinf(70 * sqrtf((u - source) * (u - source) + v * v) - time);
  pixels[y * width + x] = make_uchar4(x * 255 / width, 128 + 63 * wave, y * 255 / height, 255);
}

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "viewer: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

class Viewer {
public:
  Viewer() {
    glGenBuffers(1, &buffer_);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, width * height * sizeof(uchar4), nullptr, GL_STREAM_DRAW);
    check(cudaGraphicsGLRegisterBuffer(&resource_, buffer_, cudaGraphicsRegisterFlagsWriteDiscard));

    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
    glGenFramebuffers(1, &frame_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame_);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  }
  ~Viewer() { check(cudaGraphicsUnregisterResource(resource_)); }

  void draw(float time) {
    void *pixels;
    check(cudaGraphicsMapResources(1, &resource_));
    check(cudaGraphicsResourceGetMappedPointer(&pixels, nullptr, resource_));
    paint<<<dim3(width / 32, height / 8), dim3(32, 8)>>>(static_cast<uchar4 *>(pixels), time);
    check(cudaGraphicsUnmapResources(1, &resource_));

    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBlitFramebuffer(0, 0, width, height, 0, 0, glutGet(GLUT_WINDOW_WIDTH),
                      glutGet(GLUT_WINDOW_HEIGHT), GL_COLOR_BUFFER_BIT, GL_LINEAR);
  }

private:
  GLuint buffer_, texture_, frame_;
  cudaGraphicsResource_t resource_;
};

bool save_window(const char *path) {
  const int columns = glutGet(GLUT_WINDOW_WIDTH), rows = glutGet(GLUT_WINDOW_HEIGHT);
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << columns << ' ' << rows << "\n255\n";
  std::vector<char> row(3 * columns);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  for (int y = rows - 1; y >= 0; --y) {
    glReadPixels(0, y, columns, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
    file.write(row.data(), row.size());
  }
  return file.flush().good();
}

int main(int argc, char **argv) {
  static bool is_open = true;
  glutInit(&argc, argv);
  glutInitDisplayMode(GLUT_DOUBLE);
  glutInitWindowSize(width / 4, height / 4);
  glutCreateWindow("unwarp");
  glutDisplayFunc([] {});
  glutKeyboardFunc([](unsigned char, int, int) { is_open = false; });

  Viewer viewer;
  const int last = argc > 1 ? std::atoi(argv[1]) : -1;
  const auto start = std::chrono::steady_clock::now();
  int frames = 0;
  for (glutMainLoopEvent(); is_open; glutMainLoopEvent()) {
    viewer.draw(0.2f * frames);
    if (++frames == last)
      break;
    glutSwapBuffers();
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%d frames of %d x %d, %.1f a second\n", frames, width, height,
              frames / taken.count());
  if (argc > 2 && !save_window(argv[2])) {
    std::perror(argv[2]);
    return 1;
  }
}
