#include "Frontend/Preprocess/FeatureTests.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringLiteral TestNames[] = {"__has_builtin", "__has_attribute", "__has_cpp_attribute"};

/// The words in brackets of their own, on the lines that may be testing for something.
SetVector<StringRef> likelySubjects(StringRef Text) {
  SetVector<StringRef> Found;
  for (const StringRef Line : split(Text, '\n'))
    if (Line.ltrim().starts_with("#") &&
        (Line.contains_insensitive("builtin") || Line.contains_insensitive("attribute")))
      for (const StringRef Opened : drop_begin(split(Line, '('))) {
        const StringRef Word = Opened.take_while([](char C) { return isAlnum(C) || C == '_'; });
        if (!Word.empty() && !isDigit(Word.front()) && !Word.starts_with("__VA_") &&
            Word != "defined" && Opened.drop_front(Word.size()).starts_with(")"))
          Found.insert(Word);
      }
  return Found;
}

} // namespace

FeatureTests::FeatureTests(clang::Preprocessor &PP, const Environment &Around)
    : PP(PP), Around(Around) {
  for (const StringRef Name : TestNames) {
    clang::IdentifierInfo *Word = PP.getIdentifierInfo(Name);
    clang::MacroInfo *Own = PP.AllocateMacroInfo({});
    Own->setIsFunctionLike();
    Own->setIsC99Varargs();
    Own->setParameterList(PP.getIdentifierInfo("__VA_ARGS__"), PP.getPreprocessorAllocator());
    Own->allocateTokens(1, PP.getPreprocessorAllocator()).front().startToken();
    Tests.push_back({Word, PP.getMacroInfo(Word), Own});
  }
  answerForHost(true);
}

void FeatureTests::answerForHost(bool ForHost) {
  for (const auto &[Name, OfClang, OfHost] : Tests)
    if (PP.getMacroInfo(Name) == (ForHost ? OfClang : OfHost))
      PP.appendDefMacroDirective(Name, ForHost ? OfHost : OfClang);
}

/// Asking takes a process, so this asks at once for all that the file is likely to.
StringRef FeatureTests::answer(StringRef Test, StringRef Subject, clang::SourceLocation At) {
  const std::string Question = (Test + "(" + Subject + ")").str();
  if (!Answers.contains(Question)) {
    const clang::SourceManager &Sources = PP.getSourceManager();
    SmallVector<std::string> Questions{Question};
    for (const StringRef Word :
         likelySubjects(Sources.getBufferData(Sources.getFileID(Sources.getExpansionLoc(At))))) {
      // Some are the compiler's own macros, which would expand.
      if (PP.isMacroDefined(Word) || PP.getIdentifierInfo(Word)->isCPlusPlusOperatorKeyword())
        continue;
      for (const StringRef Other : TestNames)
        Questions.push_back((Other + "(" + Word + ")").str());
    }
    const std::string Replies = Around.PreprocessOnHost(join(Questions, "\n") + "\n");
    SmallVector<StringRef> Numbers;
    SplitString(Replies, Numbers);
    Numbers.resize(Questions.size(), "0");
    for (const auto [Asked, Number] : zip_equal(Questions, Numbers))
      Answers[Asked] = Number;
  }
  // The parser has to know it as well.
  const clang::IdentifierInfo &Word = *PP.getIdentifierInfo(Subject);
  const bool IsUnknown = Test == "__has_builtin" && !Word.getBuiltinID() &&
                         Word.getTokenID() == clang::tok::identifier &&
                         !is_contained({"__make_integer_seq", "__type_pack_element"}, Subject);
  return IsUnknown ? "0" : StringRef(Answers[Question]);
}

void FeatureTests::prepare(const clang::Token &Name, const clang::MacroInfo &Macro,
                           const clang::MacroArgs *Arguments) {
  const auto Found = find_if(Tests, [&](const Test &Each) { return Each.OfHost == &Macro; });
  if (Found == Tests.end())
    return;
  std::string Subject;
  for (const clang::Token *Part = Arguments->getUnexpArgument(0); Part->isNot(clang::tok::eof);
       ++Part)
    Subject += PP.getSpelling(*Part);
  auto &Number = const_cast<clang::Token &>(Macro.getReplacementToken(0));
  Number.startToken();
  Number.setKind(clang::tok::numeric_constant);
  PP.CreateString(answer(Found->Name->getName(), Subject, Name.getLocation()), Number);
}

} // namespace unwarp
