#include "Driver/CommandLine.h"

#include "Driver/OptionTable.h"
#include "Driver/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace unwarp {
namespace {

/// A word that names an option.
struct Match {
  const OptionSpec *Option;
  Treatment How;
  StringRef Name;
  std::optional<StringRef> Value;
};

std::optional<Match> matchExactly(StringRef Word, StringRef Spelling) {
  auto [Name, Value] = Word.split('=');
  // Long names take one dash or two.
  Spelling = Spelling.rtrim('*');
  if (Spelling.size() == 2 ? Name != Spelling : Name.ltrim('-') != Spelling.ltrim('-'))
    return std::nullopt;
  return Match{nullptr, {}, Name, Name == Word ? std::nullopt : std::optional(Value)};
}

std::optional<Match> matchJoined(StringRef Word, StringRef Spelling) {
  if (!Spelling.consume_back("*") || !Word.consume_front(Spelling))
    return std::nullopt;
  return Match{nullptr, {}, Spelling, Word};
}

/// Exact names come first, so that `-lineinfo` is no library.
std::optional<Match> findOption(StringRef Word) {
  for (auto Matcher : {matchExactly, matchJoined})
    for (const OptionGroup &Group : optionGroups())
      for (const OptionSpec &Option : Group.Members)
        for (StringRef Spelling : split(Option.Names, ' '))
          if (std::optional<Match> Found = Matcher(Word, Spelling))
            return Match{&Option, Group.How, Found->Name, Found->Value};
  return std::nullopt;
}

Expected<Arguments> expandResponseFiles(ArrayRef<std::string> Words, StringRef Directory,
                                        unsigned Depth = 0);

Expected<Arguments> readResponseFile(StringRef File, StringRef Directory, unsigned Depth) {
  constexpr unsigned MaxDepth = 16;
  if (Depth == MaxDepth)
    return createStringError("options file '" + File + "' includes itself");
  SmallString<256> Path(File);
  if (!Directory.empty())
    sys::path::make_absolute(Directory, Path);
  auto Buffer = MemoryBuffer::getFileAsStream(Path);
  if (!Buffer)
    return createStringError("cannot read options file '" + File +
                             "': " + Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  return expandResponseFiles(splitWords(Text), Directory, Depth + 1);
}

Expected<Arguments> expandResponseFiles(ArrayRef<std::string> Words, StringRef Directory,
                                        unsigned Depth) {
  Arguments Expanded;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    Arguments Files;
    if (Word.starts_with("@")) {
      Files = {Word.drop_front().str()};
    } else if (std::optional<Match> Found = Word.starts_with("-") ? findOption(Word) : std::nullopt;
               Found && Found->Option->Names.starts_with("--options-file") &&
               (Found->Value || !Words.empty())) {
      Files = splitList(Found->Value ? *Found->Value : StringRef(Words.consume_front()));
    } else {
      Expanded.emplace_back(Word);
    }
    for (const std::string &File : Files) {
      Expected<Arguments> Contents = readResponseFile(File, Directory, Depth);
      if (!Contents)
        return Contents;
      append_range(Expanded, *Contents);
    }
  }
  return Expanded;
}

Error checkChoice(const Match &Found, StringRef Value) {
  StringRef Choices = Found.Option->Value.trim("[=]");
  if (!Choices.starts_with("{") || is_contained(split(Choices.trim("{}"), '|'), Value))
    return Error::success();
  return createStringError("'" + Found.Name + "' takes " + Choices + ", not '" + Value + "'");
}

/// Applies an option, taking its value from `Rest` if the word itself held none.
Error applyOption(Match Found, ArrayRef<std::string> &Rest, Options &Result) {
  const OptionSpec &Option = *Found.Option;
  if (Found.How == Treatment::Refused)
    return createStringError("'" + Found.Name + "' is not supported: " + Option.Help);
  if (Option.Value.empty() && Found.Value)
    return createStringError("'" + Found.Name + "' takes no value");

  bool Optional = Option.Value.starts_with("[");
  bool LevelFollows = Option.Value == "[=<level>]" && !Rest.empty() && Rest.front().size() == 1;
  if (!Found.Value && !Option.Value.empty() && (!Optional || LevelFollows)) {
    if (Rest.empty())
      return createStringError("'" + Found.Name + "' needs a value: " + Option.Value);
    Found.Value = Rest.consume_front();
  }
  if (Found.Value)
    if (Error E = checkChoice(Found, *Found.Value))
      return E;

  if (!Option.Apply)
    return Error::success();
  StringRef Value = Found.Value.value_or("");
  for (const std::string &Item :
       Option.Value.ends_with(",...") ? splitList(Value) : Arguments{Value.str()})
    Option.Apply(Result, Item);
  return Error::success();
}

/// nvcc preprocesses with the host's flags, so these count as if they were given to it directly,
/// ahead of the others.
void hoistLanguageFlags(Options &Result) {
  Arguments Kept;
  const std::vector<PreprocessorFlag> Direct = std::exchange(Result.Language.Preprocessor, {});
  for (ArrayRef<std::string> Rest = Result.HostFlags; !Rest.empty();) {
    StringRef Flag = Rest.consume_front();
    static constexpr StringRef Names[] = {"-I",      "-D",         "-U",      "-isystem",
                                          "-iquote", "-idirafter", "-include"};
    const auto *Name = find_if(Names, [&](StringRef Name) { return Flag.starts_with(Name); });
    if (Name != std::end(Names) && (Flag != *Name || !Rest.empty()))
      Result.Language.Preprocessor.push_back(
          {Name->str(), Flag == *Name ? Rest.consume_front() : Flag.substr(Name->size()).str()});
    else if (Flag.starts_with("-std=") && Flag.contains("++"))
      Result.Language.Standard = Flag.split('=').second;
    else
      Kept.emplace_back(Flag);
  }
  append_range(Result.Language.Preprocessor, Direct);
  Result.HostFlags = std::move(Kept);
}

InputKind kindOf(StringRef Path, std::optional<InputKind> Forced) {
  StringRef Extension = sys::path::extension(Path);
  if (is_contained({".o", ".obj", ".a", ".lib", ".so", ".lo"}, Extension) ||
      sys::path::filename(Path).contains(".so."))
    return InputKind::Linkable;
  return Forced.value_or(StringSwitch<InputKind>(Extension)
                             .Case(".cu", InputKind::Cuda)
                             .Case(".c", InputKind::C)
                             .Cases({".cpp", ".cc", ".cxx", ".C", ".c++", ".ii"}, InputKind::Cxx)
                             // The host compiler builds these as it links.
                             .Cases({".i", ".s", ".S"}, InputKind::Linkable)
                             .Default(InputKind::Unknown));
}

/// A bare `-Werror` is the host compiler's: nvcc's own is followed by a kind.
bool isHostWerror(StringRef Word, ArrayRef<std::string> Rest) {
  return Word == "-Werror" &&
         (Rest.empty() || Rest.front().starts_with("-") || is_contained(Rest.front(), '.'));
}

} // namespace

Expected<Options> parseCommandLine(ArrayRef<std::string> Words, StringRef Directory) {
  Expected<Arguments> Expanded = expandResponseFiles(Words, Directory);
  if (!Expanded)
    return Expanded.takeError();

  Options Result;
  StringRef FirstUnknown;
  for (ArrayRef<std::string> Rest = *Expanded; !Rest.empty();) {
    StringRef Word = Rest.consume_front();
    if (Word.empty())
      continue;
    if (Word == "-" || !Word.starts_with("-")) {
      Result.Inputs.push_back({Word.str(), InputKind::Linkable});
    } else if (isHostWerror(Word, Rest)) {
      Result.HostFlags.emplace_back(Word);
    } else if (std::optional<Match> Found = findOption(Word)) {
      if (Error E = applyOption(*Found, Rest, Result))
        return E;
    } else {
      FirstUnknown = FirstUnknown.empty() ? Word : FirstUnknown;
      if (Word.starts_with("-Wl,"))
        Result.Inputs.push_back({Word.str(), InputKind::LinkerFlag});
      else
        Result.HostFlags.emplace_back(Word);
    }
  }
  if (!FirstUnknown.empty() && !Result.ForwardUnknown)
    return createStringError("unknown option '" + FirstUnknown +
                             "'; an option for the host compiler goes after -Xcompiler");
  if (Error E = checkPassNames(Result.Passes))
    return E;

  hoistLanguageFlags(Result);
  for (Input &File : Result.Inputs)
    if (File.Kind != InputKind::LinkerFlag)
      File.Kind = kindOf(File.Text, Result.ForcedKind);
  return Result;
}

Arguments withEnvironmentFlags(ArrayRef<std::string> Words) {
  auto Variable = [](StringRef Name) { return sys::Process::GetEnv(Name).value_or(""); };
  Arguments All;
  if (std::string Compiler = Variable("NVCC_CCBIN"); !Compiler.empty())
    All = {"-ccbin", Compiler};
  append_range(All, splitWords(Variable("NVCC_PREPEND_FLAGS")));
  append_range(All, Words);
  append_range(All, splitWords(Variable("NVCC_APPEND_FLAGS")));
  return All;
}

} // namespace unwarp
