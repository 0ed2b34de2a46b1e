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

/// The words in brackets of their own, on the lines that may be testing for an attribute.
SetVector<StringRef> likelyAttributes(StringRef Text) {
  SetVector<StringRef> Found;
  for (const StringRef Line : split(Text, '\n'))
    if (Line.ltrim().starts_with("#") && Line.contains_insensitive("attribute"))
      for (const StringRef Opened : drop_begin(split(Line, '('))) {
        const StringRef Word = Opened.take_while([](char C) { return isAlnum(C) || C == '_'; });
        if (!Word.empty() && !isDigit(Word.front()) && !Word.starts_with("__VA_") &&
            Word != "defined" && Opened.drop_front(Word.size()).starts_with(")"))
          Found.insert(Word);
      }
  return Found;
}

bool mayBeBuiltin(const clang::IdentifierInfo &Word) {
  return Word.getBuiltinID() || Word.getTokenID() != clang::tok::identifier ||
         is_contained({"__make_integer_seq", "__type_pack_element"}, Word.getName());
}

/// All but the thousands that stand for a CPU's instructions, in an order that does not vary.
std::vector<StringRef> likelyBuiltins(const clang::IdentifierTable &Words) {
  std::vector<StringRef> Found;
  for (const auto &[Name, Word] : Words)
    if (Name.starts_with("__") && mayBeBuiltin(*Word) &&
        Word->getBuiltinID() < clang::Builtin::FirstTSBuiltin)
      Found.push_back(Name);
  sort(Found);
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

void FeatureTests::ask(ArrayRef<std::string> Questions) {
  const std::string Replies = Around.PreprocessOnHost(join(Questions, "\n") + "\n");
  SmallVector<StringRef> Numbers;
  SplitString(Replies, Numbers);
  Numbers.resize(Questions.size(), "0");
  for (const auto [Asked, Number] : zip_equal(Questions, Numbers))
    Answers[Asked] = Number;
}

/// Asking takes a process, so this asks at once for all that the file is likely to.
StringRef FeatureTests::answer(StringRef Test, StringRef Subject, clang::SourceLocation At) {
  const bool IsOfBuiltin = Test == "__has_builtin";
  // The parser has to know it as well.
  if (IsOfBuiltin && !mayBeBuiltin(*PP.getIdentifierInfo(Subject)))
    return "0";
  const std::string Question = (Test + "(" + Subject + ")").str();
  if (Answers.contains(Question))
    return Answers[Question];

  std::vector<std::string> Questions{Question};
  const auto AddQuestion = [&](StringRef Asked, StringRef Word) {
    // Some are the compiler's own macros, which would expand.
    if (std::string Likely = (Asked + "(" + Word + ")").str();
        !PP.isMacroDefined(Word) && !PP.getIdentifierInfo(Word)->isCPlusPlusOperatorKeyword() &&
        !Answers.contains(Likely))
      Questions.push_back(std::move(Likely));
  };
  const clang::SourceManager &Sources = PP.getSourceManager();
  if (IsOfBuiltin)
    for (const StringRef Word : likelyBuiltins(PP.getIdentifierTable()))
      AddQuestion(Test, Word);
  else
    for (const StringRef Word :
         likelyAttributes(Sources.getBufferData(Sources.getFileID(Sources.getExpansionLoc(At)))))
      for (const StringRef Other : drop_begin(TestNames))
        AddQuestion(Other, Word);
  ask(Questions);
  return Answers[Question];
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
