// A temporary folder in which the compiler runs. Failures are thrown as `std::system_error`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace unwarp {

/// The compiler of the toolkit that the runtime came from, or else the one on the path.
std::string compilerPath();

class Workspace {
public:
  struct Outcome {
    /// Nothing if the compiler failed.
    std::optional<std::string> Output;
    std::string Log;
  };

  Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  const std::filesystem::path &folder() const { return Folder; }
  /// Makes the folders that lead to the file too.
  void write(const std::filesystem::path &File, const std::string &Text) const;
  Outcome compile(std::vector<std::string> Arguments) const;

private:
  std::filesystem::path Folder;
};

} // namespace unwarp
