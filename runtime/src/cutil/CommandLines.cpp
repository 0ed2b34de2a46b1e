// cutil's command lines.

#include "cutil/Truth.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

using namespace unwarp;

namespace {

/// What follows the `=` of the last word with that name, empty if nothing does, or null.
const char *findArgument(int Count, const char *const *Words, std::string_view Name) {
  for (int I = Count - 1; I > 0; --I) {
    std::string_view Word = Words[I];
    Word.remove_prefix(std::min(Word.find_first_not_of('-'), Word.size()));
    if (Word.substr(0, Word.find('=')) == Name)
      return Word.data() + std::min(Name.size() + 1, Word.size());
  }
  return nullptr;
}

template <class T, class Parser>
CUTBoolean parseArgument(const char *Text, T *Value, Parser Parse) {
  if (!Text || !*Text)
    return CUTFalse;
  *Value = static_cast<T>(Parse(Text));
  return CUTTrue;
}

} // namespace

CUTBoolean cutCheckCmdLineFlag(int Count, const char *const *Words, const char *Name) {
  return truth(findArgument(Count, Words, Name));
}

CUTBoolean cutGetCmdLineArgumenti(int Count, const char *const *Words, const char *Name,
                                  int *Value) {
  return parseArgument(findArgument(Count, Words, Name), Value,
                       [](const char *Text) { return std::strtol(Text, nullptr, 10); });
}

CUTBoolean cutGetCmdLineArgumentf(int Count, const char *const *Words, const char *Name,
                                  float *Value) {
  return parseArgument(findArgument(Count, Words, Name), Value,
                       [](const char *Text) { return std::strtof(Text, nullptr); });
}

CUTBoolean cutGetCmdLineArgumentstr(int Count, const char *const *Words, const char *Name,
                                    char **Value) {
  *Value = nullptr;
  return parseArgument(findArgument(Count, Words, Name), Value, strdup);
}

int unwarpChooseDevice(int Count, const char *const *Words) {
  int Ordinal = 0, Devices = 1;
  cutGetCmdLineArgumenti(Count, Words, "device", &Ordinal);
  cudaGetDeviceCount(&Devices);
  return std::clamp(Ordinal, 0, Devices - 1);
}

void unwarpExit(int Count, const char *const *Words) {
  if (!cutCheckCmdLineFlag(Count, Words, "noprompt")) {
    std::puts("\nPress ENTER to exit...");
    std::fflush(stdout);
    std::getchar();
  }
  std::exit(EXIT_SUCCESS);
}
