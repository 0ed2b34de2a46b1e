// The modules that `unwarp -ptx` writes, and their loading.
//
// A module is text, so that it survives being read as PTX would be: the line `// unwarp module 1`,
// a shared object and its checksum in base64, and the line `// end`.
#pragma once

#include <driver_types.h>

#include <memory>
#include <string>
#include <string_view>

namespace unwarp {

struct ImageError {
  cudaError_t Status = cudaSuccess;
  std::string Message = {};

  explicit operator bool() const { return Status != cudaSuccess; }
};

/// Finds the end of the module at `Image`, which need not be followed by a null, and decodes it.
ImageError openImage(const char *Image, std::string_view &Text, std::string &Object);

/// The module that holds a shared object.
std::string imageOf(std::string_view SharedObject);

/// One loaded copy of a module's code and variables.
class LoadedImage {
public:
  static ImageError load(const char *Image, std::unique_ptr<LoadedImage> &Loaded);

  explicit LoadedImage(int File) : File(File) {}
  LoadedImage(const LoadedImage &) = delete;
  LoadedImage &operator=(const LoadedImage &) = delete;
  ~LoadedImage();

  /// As from `dlopen`.
  void *library() const { return Library; }

private:
  std::string path() const;

  int File;
  void *Library = nullptr;
};

/// The file that holds the runtime: its shared library, or whatever linked it statically.
std::string runtimePath();

} // namespace unwarp
