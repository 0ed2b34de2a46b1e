#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace unwarp {

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> splitList(StringRef Text) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  int Depth = 0;
  for (; !Text.empty(); Text = Text.drop_front()) {
    char C = Text.front();
    if (Text.starts_with("\\,")) {
      Text = Text.drop_front();
      C = ',';
    } else if (C == '"') {
      Quoted = !Quoted;
    } else if (!Quoted && C == ',' && Depth <= 0) {
      Items.emplace_back();
      continue;
    } else if (!Quoted) {
      Depth += int(StringRef("([{<").contains(C)) - int(StringRef(")]}>").contains(C));
    }
    Items.back() += C;
  }
  erase(Items, "");
  return Items;
}

std::vector<std::string> splitHostOptions(StringRef Text) {
  if (is_contained({"-Wl,", "-Wa,", "-Wp,"}, Text.take_front(4)))
    return splitWords(Text);
  std::vector<std::string> Words;
  for (const std::string &Item : splitList(Text)) {
    if (isAlpha(Item.front()) && !Words.empty() && Words.back().starts_with("-f") &&
        is_contained(Words.back(), '='))
      Words.back() += "," + Item;
    else
      append_range(Words, splitWords(Item));
  }
  return Words;
}

std::string joinWords(ArrayRef<std::string> Words) {
  auto IsPlain = [](char C) { return isAlnum(C) || StringRef("_-+=,./:@%").contains(C); };
  std::string Line;
  raw_string_ostream OS(Line);
  ListSeparator Space(" ");
  for (StringRef Word : Words) {
    OS << Space;
    if (!Word.empty() && all_of(Word, IsPlain)) {
      OS << Word;
      continue;
    }
    OS << '"';
    for (char C : Word)
      OS << (StringRef("\"\\$`").contains(C) ? "\\" : "") << C;
    OS << '"';
  }
  return Line;
}

} // namespace unwarp
