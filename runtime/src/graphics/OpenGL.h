// The functions of the calling thread's OpenGL context. The runtime links and loads no OpenGL
// library, but looks in those that the program has.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

namespace unwarp::graphics {

// clang-format off
#define UNWARP_OPENGL_FUNCTIONS(F)                                                                 \
  F(BindBuffer) F(BindTexture) F(BufferData) F(CopyBufferSubData) F(CopyImageSubData)              \
  F(DeleteBuffers) F(DeleteTextures) F(GenBuffers) F(GenTextures) F(GetBufferParameteri64v)        \
  F(GetIntegerv) F(GetNamedRenderbufferParameteriv) F(GetStringi) F(GetTextureImage)               \
  F(GetTextureLevelParameteriv) F(IsBuffer) F(IsRenderbuffer) F(IsTexture) F(MapBufferRange)       \
  F(PixelStorei) F(TexImage2D) F(TexParameteri) F(TextureSubImage2D) F(TextureSubImage3D)          \
  F(UnmapBuffer)
// clang-format on

struct OpenGL {
#define UNWARP_POINTER(Name) decltype(&gl##Name) Name;
  UNWARP_OPENGL_FUNCTIONS(UNWARP_POINTER)
#undef UNWARP_POINTER

  GLint integer(GLenum Name) const;
  bool hasExtension(const char *Name) const;
};

/// Null if the thread has no current context.
const OpenGL *currentOpenGL();

/// Changes a piece of the context's state, such as a binding, for its own lifetime.
template <class Value> class ScopedState {
public:
  ScopedState(const OpenGL &GL, void (*Set)(GLenum, Value), GLenum Target, GLenum Query,
              Value Wanted)
      : Set(Set), Target(Target), Before(GL.integer(Query)) {
    Set(Target, Wanted);
  }
  ScopedState(const ScopedState &) = delete;
  ScopedState &operator=(const ScopedState &) = delete;
  ~ScopedState() { Set(Target, Before); }

private:
  void (*Set)(GLenum, Value);
  GLenum Target;
  Value Before;
};

} // namespace unwarp::graphics
