#include "support/Files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

std::optional<std::string> unwarp::readWholeFile(const std::string &Path) {
  int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return std::nullopt;
  std::optional<std::string> Contents = "";
  std::array<char, 8192> Buffer;
  while (ssize_t Length = read(File, Buffer.data(), Buffer.size())) {
    if (Length < 0 && errno != EINTR) {
      Contents.reset();
      break;
    }
    Contents->append(Buffer.data(), std::max<ssize_t>(Length, 0));
  }
  close(File);
  return Contents;
}

bool unwarp::writeAll(int File, std::string_view Bytes) {
  while (!Bytes.empty()) {
    ssize_t Written = write(File, Bytes.data(), Bytes.size());
    if (Written < 0 && errno != EINTR)
      return false;
    Bytes.remove_prefix(std::max<ssize_t>(Written, 0));
  }
  return true;
}
