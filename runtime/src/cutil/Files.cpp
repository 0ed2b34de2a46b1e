// cutil's files: lists of numbers, and binary PGM and PPM images. A reader fills the caller's
// buffer if given one, and otherwise allocates.

#include "cutil/Truth.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <vector>

namespace {

CUTBoolean reportFile(bool Succeeded, const char *Action, const char *Path) {
  if (!Succeeded)
    std::fprintf(stderr, "cutil: cannot %s '%s'\n", Action, Path);
  return unwarp::truth(Succeeded);
}

template <class T> bool deliver(const std::vector<T> &Values, T **To) {
  if (!*To)
    *To = static_cast<T *>(std::calloc(Values.size() + 1, sizeof(T)));
  if (*To)
    std::ranges::copy(Values, *To);
  return *To;
}

std::istream &skipComments(std::istream &File) {
  while ((File >> std::ws).peek() == '#')
    File.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  return File;
}

template <class T> CUTBoolean readNumbers(const char *Path, T **To, unsigned *Count) {
  std::ifstream File(Path);
  std::vector<T> Values;
  for (T Next; skipComments(File) >> Next;)
    Values.push_back(Next);
  bool Read = File.eof() && (!*To || *Count == Values.size()) && deliver(Values, To);
  if (Read)
    *Count = Values.size();
  return reportFile(Read, "read", Path);
}

template <class T>
CUTBoolean writeNumbers(const char *Path, const T *Values, unsigned Count, double Epsilon = 0) {
  std::ofstream File(Path);
  File << "# " << Epsilon << '\n';
  for (unsigned I = 0; I < Count; ++I)
    File << Values[I] << ' ';
  return reportFile((File << '\n').flush().good(), "write", Path);
}

/// Floats stand for a share of full brightness.
template <class T> constexpr T FullScale = std::is_floating_point_v<T> ? 255 : 1;

/// `Stride` is the values in a pixel in memory; a file has one for gray and three for color.
template <class T>
CUTBoolean loadImage(const char *Path, T **To, unsigned *Columns, unsigned *Rows, unsigned Stride) {
  unsigned Channels = std::min(Stride, 3U), Brightest = 0;
  std::ifstream File(Path, std::ios::binary);
  std::string Magic;
  File >> Magic;
  for (unsigned *Field : {Columns, Rows, &Brightest})
    skipComments(File) >> *Field;
  File.ignore();
  std::vector<unsigned char> Bytes(std::istreambuf_iterator<char>(File), {});
  if (!File || Magic != (Channels == 1 ? "P5" : "P6") || Brightest > 255 ||
      Bytes.size() / Channels < size_t(*Columns) * *Rows)
    return reportFile(false, "read the image", Path);

  std::vector<T> Values(size_t(*Columns) * *Rows * Stride);
  for (size_t I = 0; I < Values.size(); ++I)
    if (I % Stride < Channels)
      Values[I] = Bytes[I / Stride * Channels + I % Stride] / FullScale<T>;
  return reportFile(deliver(Values, To), "read the image", Path);
}

template <class T>
CUTBoolean saveImage(const char *Path, const T *Values, unsigned Columns, unsigned Rows,
                     unsigned Stride) {
  std::ofstream File(Path, std::ios::binary);
  File << (Stride == 1 ? "P5\n" : "P6\n") << Columns << '\n' << Rows << "\n255\n";
  for (size_t I = 0; I < size_t(Columns) * Rows * Stride; ++I)
    if (I % Stride < 3)
      File.put(static_cast<char>(static_cast<long long>(Values[I] * FullScale<T>)));
  return reportFile(File.flush().good(), "write", Path);
}

} // namespace

void cutFree(void *Memory) { std::free(Memory); }

char *cutFindFilePath(const char *Name, const char *Executable) {
  namespace fs = std::filesystem;
  fs::path Program = Executable ? Executable : "";
  for (const fs::path &Start : {fs::path("."), Program.parent_path()})
    for (const fs::path &Folder : {Start, Start / "data", Start / "../data",
                                   Start / "../../../src" / Program.filename() / "data"})
      if (std::error_code Ignored; fs::exists(Folder / Name, Ignored))
        return strdup((Folder / Name).c_str());
  return nullptr;
}

CUTBoolean cutReadFilef(const char *Path, float **Values, unsigned *Count, int /*Verbose*/) {
  return readNumbers(Path, Values, Count);
}

CUTBoolean cutReadFiled(const char *Path, double **Values, unsigned *Count, int /*Verbose*/) {
  return readNumbers(Path, Values, Count);
}

CUTBoolean cutReadFilei(const char *Path, int **Values, unsigned *Count, int /*Verbose*/) {
  return readNumbers(Path, Values, Count);
}

CUTBoolean cutReadFileui(const char *Path, unsigned **Values, unsigned *Count, int /*Verbose*/) {
  return readNumbers(Path, Values, Count);
}

CUTBoolean cutWriteFilef(const char *Path, const float *Values, unsigned Count, float Epsilon,
                         int /*Verbose*/) {
  return writeNumbers(Path, Values, Count, Epsilon);
}

CUTBoolean cutWriteFiled(const char *Path, const double *Values, unsigned Count, double Epsilon,
                         int /*Verbose*/) {
  return writeNumbers(Path, Values, Count, Epsilon);
}

CUTBoolean cutWriteFilei(const char *Path, const int *Values, unsigned Count, int /*Verbose*/) {
  return writeNumbers(Path, Values, Count);
}

CUTBoolean cutWriteFileui(const char *Path, const unsigned *Values, unsigned Count,
                          int /*Verbose*/) {
  return writeNumbers(Path, Values, Count);
}

#define UNWARP_DEFINE_IMAGE_CALLS(format, Value, stride)                                           \
  CUTBoolean cutLoad##format(const char *Path, Value **Pixels, unsigned *Columns,                  \
                             unsigned *Rows) {                                                     \
    return loadImage(Path, Pixels, Columns, Rows, stride);                                         \
  }                                                                                                \
  CUTBoolean cutSave##format(const char *Path, const Value *Pixels, unsigned Columns,              \
                             unsigned Rows) {                                                      \
    return saveImage(Path, Pixels, Columns, Rows, stride);                                         \
  }
UNWARP_DEFINE_IMAGE_CALLS(PGMub, unsigned char, 1)
UNWARP_DEFINE_IMAGE_CALLS(PGMi, unsigned, 1)
UNWARP_DEFINE_IMAGE_CALLS(PGMf, float, 1)
UNWARP_DEFINE_IMAGE_CALLS(PPMub, unsigned char, 3)
UNWARP_DEFINE_IMAGE_CALLS(PPM4ub, unsigned char, 4)
#undef UNWARP_DEFINE_IMAGE_CALLS
