// Prints what --check finds, once for each place, and fails the process at exit.
#pragma once

#include "check/CallStacks.h"

#include <string>

namespace unwarp::check {

enum class Kind : unsigned char {
#define UNWARP_FINDING(Name, Code, Title) Name,
#include "check/Kinds.def"
};

struct KindInfo {
  const char *Code, *Title;
};

inline constexpr KindInfo Kinds[] = {
#define UNWARP_FINDING(Name, Code, Title) {Code, Title},
#include "check/Kinds.def"
};

struct Note {
  Site At;
  std::string Text;
};

struct Finding {
  Kind What;
  /// Without a file, or in a library, the finding is placed at the first line of `From`.
  Site At;
  std::string Text;
  std::vector<Note> Notes = {};
  /// The launch, or the host code that is at fault.
  const CallStack *From = nullptr;
  /// The kernel or the library, if it is in one.
  const char *Within = nullptr;
};

void report(Finding Found);
/// Whether this process has printed any.
bool hasFindings();

/// A note at the first of the user's lines in the stack.
Note noteAt(const CallStack *Stack, std::string Text);

/// Like "8 bytes after" or "at offset 4 of", for an access near the object from `Start`.
std::string describeOffset(const void *Address, const void *Start, size_t Size);

/// Reads UNWARP_CHECK_SUPPRESS, and ends the process if that file is bad.
void loadSuppressions();
bool isSuppressed(const Finding &Found);
/// Whether every finding of the kind is, so that there is no need to look for any.
bool isSuppressed(Kind What);

std::string renderSarif(const std::vector<Finding> &All, const std::string &WorkingDirectory);

/// These run as the process exits.
void reportUnreadErrors();
void reportLeaks();
void explainFailure(int Status);

} // namespace unwarp::check
