#include "support/Files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

bool writeInPlace(const std::string &Path, std::string_view Bytes) {
  // /dev/stderr may stand for a log that already holds text.
  int Start = Path.starts_with("/dev/std") ? O_APPEND : O_TRUNC;
  int File = open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | Start, 0666);
  if (File < 0)
    return false;
  bool Written = unwarp::writeAll(File, Bytes);
  return close(File) == 0 && Written;
}

} // namespace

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

bool unwarp::writeWholeFile(const std::string &Path, std::string_view Bytes) {
  // A device, a pipe or a link must stay what it is.
  if (struct stat Status; lstat(Path.c_str(), &Status) == 0 && !S_ISREG(Status.st_mode))
    return writeInPlace(Path, Bytes);
  std::string Temporary = Path + "." + std::to_string(getpid()) + ".tmp";
  if (writeInPlace(Temporary, Bytes) && std::rename(Temporary.c_str(), Path.c_str()) == 0)
    return true;
  int Cause = errno;
  std::remove(Temporary.c_str());
  errno = Cause;
  return false;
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
