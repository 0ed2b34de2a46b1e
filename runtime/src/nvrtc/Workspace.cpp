#include "nvrtc/Workspace.h"
#include "driver/ModuleImage.h"
#include "support/Files.h"

#include <fcntl.h>
#include <ranges>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace unwarp;
namespace fs = std::filesystem;

namespace {

void runCompiler(std::vector<std::string> Command, const fs::path &Log) {
  std::vector<char *> Words;
  Words.reserve(Command.size() + 1);
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, Log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&Files, STDOUT_FILENO, STDERR_FILENO);
  pid_t Child = 0;
  int Error = posix_spawnp(&Child, Words[0], &Files, nullptr, Words.data(), environ);
  posix_spawn_file_actions_destroy(&Files);
  if (Error)
    throw std::system_error(Error, std::generic_category(),
                            "cannot run '" + Command[0] + "' (UNWARP_COMPILER names another)");
  // The output tells how it went, since a program that ignores SIGCHLD gets no status.
  while (waitpid(Child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

} // namespace

std::string unwarp::compilerPath() {
  const char *Chosen = std::getenv("UNWARP_COMPILER");
  std::string Name = Chosen && *Chosen ? Chosen : "";
  if (Name.empty()) {
    std::error_code Ignored;
    const fs::path Runtime = fs::canonical(runtimePath(), Ignored);
    const fs::path Beside = Runtime.parent_path() / "../bin/nvcc";
    Name = Runtime.filename() == "libunwarp.so" && fs::exists(Beside) ? Beside : "unwarp";
  }
  if (const char *Path = std::getenv("PATH"); Path && !fs::path(Name).has_parent_path())
    for (const auto Folder : std::views::split(std::string_view(Path), ':'))
      if (const fs::path Found = fs::path(Folder.begin(), Folder.end()) / Name;
          access(Found.c_str(), X_OK) == 0)
        return Found;
  return Name;
}

Workspace::Workspace() {
  std::string Pattern = fs::absolute(fs::temp_directory_path() / "unwarp-nvrtc-XXXXXX");
  if (!mkdtemp(Pattern.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + Pattern);
  Folder = Pattern;
}

Workspace::~Workspace() {
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
}

void Workspace::write(const fs::path &File, const std::string &Text) const {
  const fs::path Path = Folder / File;
  fs::create_directories(Path.parent_path());
  if (!writeWholeFile(Path, Text))
    throw std::system_error(errno, std::generic_category(), "cannot write " + Path.string());
}

Workspace::Outcome Workspace::compile(std::vector<std::string> Arguments) const {
  fs::path Output = Folder / "output", Log = Folder / "log";
  Arguments.insert(Arguments.begin(), {compilerPath(), "-o", Output});
  fs::remove(Output);
  fs::remove(Log);
  runCompiler(std::move(Arguments), Log);
  return {readWholeFile(Output), readWholeFile(Log).value_or("")};
}
