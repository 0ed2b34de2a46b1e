#include "graphics/OpenGL.h"

#include "support/ProcessWide.h"

#include <cstring>
#include <dlfcn.h>
#include <mutex>

namespace unwarp::graphics {

/// A library through which contexts are made current.
struct WindowSystem {
  const char *Library, *ContextQuery, *Lookup;
  void *(*CurrentContext)() = nullptr;
  OpenGL Functions = {};

  bool isLoaded() {
    if (CurrentContext)
      return true;
    // The handle is kept, so that the functions stay.
    void *Loaded = dlopen(Library, RTLD_LAZY | RTLD_NOLOAD);
    auto *Find =
        Loaded ? reinterpret_cast<void *(*)(const char *)>(dlsym(Loaded, Lookup)) : nullptr;
    if (!Find)
      return false;
#define UNWARP_FIND(Name) Functions.Name = reinterpret_cast<decltype(&gl##Name)>(Find("gl" #Name));
    UNWARP_OPENGL_FUNCTIONS(UNWARP_FIND)
#undef UNWARP_FIND
    CurrentContext = reinterpret_cast<void *(*)()>(dlsym(Loaded, ContextQuery));
    return CurrentContext;
  }
};

struct WindowSystems {
  std::mutex Mutex;
  WindowSystem Known[3] = {{"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
                           {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
                           {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"}};
};

const OpenGL *currentOpenGL() {
  WindowSystems &All = processWide<WindowSystems>();
  std::lock_guard Lock(All.Mutex);
  // Asking for a library that is not loaded searches the disk, so those that are come first.
  for (bool MayLoad : {false, true})
    for (WindowSystem &System : All.Known)
      if ((MayLoad ? System.isLoaded() : !!System.CurrentContext) && System.CurrentContext())
        return &System.Functions;
  return nullptr;
}

GLint OpenGL::integer(GLenum Name) const {
  GLint Value = 0;
  GetIntegerv(Name, &Value);
  return Value;
}

bool OpenGL::hasExtension(const char *Name) const {
  for (GLint Which = integer(GL_NUM_EXTENSIONS); Which-- > 0;)
    if (!std::strcmp(reinterpret_cast<const char *>(GetStringi(GL_EXTENSIONS, Which)), Name))
      return true;
  return false;
}

} // namespace unwarp::graphics
