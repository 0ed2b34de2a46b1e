#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace unwarp {

const std::vector<std::string> &Sources::lines(StringRef Path) {
  auto [Entry, IsNew] = Files.try_emplace(Path);
  // A #line directive may name anything, a pipe included.
  if (!IsNew || !sys::fs::is_regular_file(Path))
    return Entry->second;
  if (auto Buffer = MemoryBuffer::getFile(Path)) {
    StringRef Text = (*Buffer)->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    Text.consume_back("\n");
    for (StringRef Line : split(Text, '\n'))
      Entry->second.emplace_back(Line.rtrim('\r'));
  }
  return Entry->second;
}

std::string toUtf8(StringRef Text) {
  if (json::isUTF8(Text))
    return Text.str();
  std::string Result;
  for (unsigned char Byte : Text.bytes()) {
    if (Byte >= 0x80)
      Result += static_cast<char>(0xC0 | Byte >> 6);
    Result += static_cast<char>(Byte >= 0x80 ? 0x80 | (Byte & 0x3F) : Byte);
  }
  return Result;
}

std::string withoutDots(StringRef Path) {
  SmallString<256> Plain(Path);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain.str().str();
}

std::string absolutePath(StringRef Directory, StringRef File) {
  SmallString<256> Path(File);
  sys::path::make_absolute(Directory, Path);
  return withoutDots(Path);
}

std::string stringLiteral(llvm::StringRef Text) {
  std::string Literal = "\"";
  for (const char C : Text) {
    if (llvm::isASCII(C) && !llvm::isPrint(C)) {
      Literal += {'\\', char('0' + (C >> 6)), char('0' + ((C >> 3) & 7)), char('0' + (C & 7))};
      continue;
    }
    // A question mark could start a trigraph.
    if (C == '"' || C == '\\' || C == '?')
      Literal += '\\';
    Literal += C;
  }
  return Literal + '"';
}

} // namespace unwarp
