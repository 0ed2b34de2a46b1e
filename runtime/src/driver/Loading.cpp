#include "driver/ModuleImage.h"
#include "support/PerThread.h"

#include <filesystem>

namespace unwarp {

struct OwnLibrary {
  std::filesystem::path Path;
};

// unwarp/loading.h declares it, beside a dlopen that is not for the runtime.
const char *ownLibraryOr(const char *Name) noexcept {
  const std::string_view Wanted = Name ? Name : "";
  if (!Wanted.starts_with("libcu") && !Wanted.starts_with("libnv"))
    return Name;
  std::error_code Ignored;
  const std::filesystem::path Runtime = std::filesystem::canonical(runtimePath(), Ignored);
  std::filesystem::path &Own = perThread<OwnLibrary>().Path;
  Own = Runtime.parent_path() / Wanted;
  return Runtime.filename() == "libunwarp.so" && exists(Own, Ignored) ? Own.c_str() : Name;
}

} // namespace unwarp
