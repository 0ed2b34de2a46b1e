#include "Frontend/Syntax/Desugar.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr StringRef CudaKeywords[] = {"__host__",   "__device__",   "__global__",
                                      "__shared__", "__constant__", "__managed__"};

bool checkBrackets(ArrayRef<Token> Code, Diagnostics &Report) {
  std::vector<const Token *> Open;
  for (const Token &Next : Code) {
    if (Next.opens()) {
      Open.push_back(&Next);
      if (Open.size() <= MaxNesting)
        continue;
      Report.error(Next.position(), "brackets nest more than " + Twine(MaxNesting) + " deep");
      return false;
    }
    if (!Next.closes())
      continue;
    if (!Open.empty() &&
        StringRef("([{").find(Open.back()->Text) == StringRef(")]}").find(Next.Text)) {
      Open.pop_back();
      continue;
    }
    Report.error(Next.position(), "unmatched '" + Next.Text + "'");
    if (!Open.empty())
      Report.note(Open.back()->position(), "this '" + Open.back()->Text + "' is still open");
    return false;
  }
  if (!Open.empty())
    Report.error(Open.back()->position(),
                 "the file ends before this '" + Open.back()->Text + "' is closed");
  return Open.empty();
}

/// Tokens that are nothing but one kind of chevron. Old code spaces them out: `<< <`.
struct Chevrons {
  unsigned End = 0;
  unsigned Count = 0;
};

Chevrons chevronsAt(ArrayRef<Token> Code, unsigned Index, char Chevron) {
  Chevrons Run{Index, 0};
  for (; Run.End < Code.size() && Code[Run.End].Text.ltrim(Chevron).empty(); ++Run.End)
    Run.Count += Code[Run.End].Text.size();
  return Run;
}

bool startsLaunch(ArrayRef<Token> Code, unsigned Index) {
  return Index > 0 && Code[Index].isOneOf("<", "<<") &&
         !Code[Index - 1].isOneOf("operator", "<", "<<") && chevronsAt(Code, Index, '<').Count == 3;
}

/// The `>>>` of a configuration that starts at `Index`. It is the last in the statement, since
/// templates within the configuration can end the same way.
std::optional<unsigned> findConfigurationEnd(ArrayRef<Token> Code, unsigned Index) {
  std::optional<unsigned> Found;
  while (Index < Code.size() && !Code[Index].closes() && !Code[Index].is(";") &&
         !startsLaunch(Code, Index)) {
    const Chevrons Run = chevronsAt(Code, Index, '>');
    if (Run.Count >= 3 && Run.End < Code.size() && Code[Run.End].is("("))
      Found = Index;
    if (Code[Index].opens())
      Index = matchingBracket(Code, Index).value_or(Index);
    Index = std::max(Index + 1, Run.End);
  }
  return Found;
}

bool isName(const Token &Word) {
  return Word.Kind == TokenKind::Word &&
         !Word.isOneOf("if", "else", "while", "for", "do", "switch", "return", "constexpr",
                       "co_return", "case", "throw");
}

/// The `<` that pairs with the `>` or `>>` at `Index`.
std::optional<unsigned> findTemplateStart(ArrayRef<Token> Code, unsigned Index) {
  int Depth = 0;
  for (unsigned At = Index + 1; At-- > 0 && !Code[At].opens() && !Code[At].is(";");) {
    if (Code[At].closes())
      At = matchingBracket(Code, At).value_or(0);
    else if (Code[At].isOneOf(">", ">>"))
      Depth += int(Code[At].Text.size());
    // A `<` that follows anything but a name compares.
    else if (Code[At].is("<") && At > 0 && isName(Code[At - 1]) && --Depth == 0)
      return At;
  }
  return std::nullopt;
}

/// Whether what follows the token at `Index` could be applied to it, as in a call.
bool endsOperand(ArrayRef<Token> Code, unsigned Index) {
  if (!Code[Index].is(")"))
    return isName(Code[Index]) || Code[Index].isOneOf("]", ">", ">>");
  const unsigned Open = matchingBracket(Code, Index).value_or(0);
  const bool IsCondition = Open > 0 && Code[Open - 1].Kind == TokenKind::Word &&
                           !isName(Code[Open - 1]) &&
                           !Code[Open - 1].isOneOf("else", "do", "return");
  return !IsCondition;
}

/// The start of the postfix expression that `Code` ends with: `a.b[1]->c<int>`, `(*p)`, `::k`.
std::optional<unsigned> findKernelStart(ArrayRef<Token> Code) {
  unsigned Start = Code.size();
  while (Start > 0) {
    const Token &Last = Code[Start - 1];
    if (Last.isOneOf(")", "]")) {
      Start = matchingBracket(Code, Start - 1).value_or(0);
      if (Start == 0 || !endsOperand(Code, Start - 1))
        return Start;
    } else if (Last.isOneOf(">", ">>")) {
      Start = findTemplateStart(Code, Start - 1).value_or(0);
    } else if (isName(Last)) {
      Start -= Start > 1 && Code[Start - 2].is("template") ? 2 : 1;
      if (Start == 0 || !Code[Start - 1].isOneOf("::", ".", "->"))
        return Start;
      if (--Start == 0 || !endsOperand(Code, Start - 1))
        return Start;
    } else {
      break;
    }
  }
  return std::nullopt;
}

/// Whether the qualified name at `Index` is followed by a class's bases or members. g++ refuses
/// such a name if it starts with `::`, which nvcc drops.
bool namesDefinedClass(ArrayRef<Token> Code, unsigned Index) {
  for (int Depth = 0; ++Index < Code.size() && !Code[Index].is(";");) {
    const Token &Next = Code[Index];
    if (Depth <= 0 && !Next.isOneOf("::", "<") && !Code[Index - 1].is("::"))
      return Next.isOneOf("{", ":", "final");
    if (Next.opens())
      Index = matchingBracket(Code, Index).value_or(Index);
    Depth += Next.is("<") - Next.is(">") - 2 * Next.is(">>");
  }
  return false;
}

/// To nvcc the keywords are macros, and some code writes out `__attribute__((shared))`.
void respellAttributes(Tokens &Code) {
  constexpr size_t Length = 6;
  size_t Kept = 0;
  for (size_t At = 0; At < Code.size(); ++At) {
    Token Next = Code[At];
    const StringRef *Keyword = find_if(CudaKeywords, [&](StringRef Word) {
      return Next.is("__attribute__") &&
             startsWith(Code, At + 1, {"(", "(", Word.trim('_'), ")", ")"});
    });
    if (Keyword != std::end(CudaKeywords)) {
      Next.Text = *Keyword;
      At += Length - 1;
      if (At + 1 < Code.size() && Code[At + 1].Space.empty())
        Code[At + 1].Space = " ";
    }
    Code[Kept++] = Next;
  }
  Code.resize(Kept);
}

class Desugarer {
public:
  Desugarer(ArrayRef<Token> Code, Diagnostics &Report) : In(Code), Report(Report) {}

  std::optional<Tokens> run() {
    Out.reserve(In.size());
    while (At < In.size()) {
      if (!Launches.empty() && At == Launches.back().ConfigurationEnd)
        endConfiguration();
      else if (const std::optional<unsigned> End = attributeAfterKeyword())
        hoistAttribute(*End);
      else if (!startsLaunch(In, At))
        copyToken();
      else if (!beginLaunch())
        return std::nullopt;
    }
    return std::move(Out);
  }

private:
  struct Launch {
    Tokens Kernel;
    unsigned ConfigurationEnd = 0;
    unsigned ArgumentsEnd = 0;
  };

  void append(StringRef Text, TokenKind Kind = TokenKind::Punctuation) {
    Out.push_back(Out.back().followedBy(Text, Kind));
  }

  bool beginLaunch() {
    const unsigned Configuration = chevronsAt(In, At, '<').End;
    const std::optional<unsigned> Start = findKernelStart(Out);
    const std::optional<unsigned> End = findConfigurationEnd(In, Configuration);
    if (!Start || !End) {
      Report.error(In[At].position(), Start ? "expected '>>>' and the kernel's arguments"
                                            : "expected a kernel before '<<<'");
      return false;
    }
    const unsigned Arguments = chevronsAt(In, *End, '>').End;
    Launches.push_back({Tokens(Out.begin() + *Start, Out.end()), *End,
                        matchingBracket(In, Arguments).value_or(Arguments)});
    Out.resize(*Start + 1);
    Out.back().Text = "(";
    Out.back().Kind = TokenKind::Punctuation;
    append("::unwarp::Launch", TokenKind::Word);
    append("(");
    At = Configuration;
    return true;
  }

  void endConfiguration() {
    const Chevrons Run = chevronsAt(In, At, '>');
    for (unsigned Extra = 3; Extra < Run.Count; ++Extra)
      append(">");
    append(")");
    append(",");
    Tokens &Kernel = Launches.back().Kernel;
    Kernel.front().Space = " ";
    for (Token &Part : Kernel)
      Part.StartsLine = false;
    append_range(Out, Kernel);
    At = Run.End;
  }

  void copyToken() {
    const Token &Next = In[At];
    Out.push_back(Next);
    if (Next.isOneOf("__host__", "__device__") && marksLambda())
      annotateLambda();
    else if (Next.is("__shared__") && marksParameter())
      Out.back().Text = "";
    else if (Next.is("__shared__") && !declarationHas({"static", "extern"}))
      makeStaticForParser();
    else if (Next.is("__noinline__") && marksLambda())
      Out.back().Text = "";
    else if (Next.is("__noinline__") && At > 0 && !In[At - 1].isOneOf("(", ",", "::"))
      Out.back().Text = "__attribute__((noinline))";
    else if (Next.is("::") && At > 0 && In[At - 1].isOneOf("struct", "class", "union") &&
             namesDefinedClass(In, At))
      Out.back().Text = "";
    else if ((Next.is("register") && !declarationHas({"asm", "__asm", "__asm__"})) ||
             (Next.is("__forceinline__") && declarationHas({"inline", "__inline", "__inline__"})))
      Out.back().Text = "";

    if (!Launches.empty() && At == Launches.back().ArgumentsEnd) {
      append(")");
      Launches.pop_back();
    }
    ++At;
  }

  /// The specifiers that the output ends with.
  MutableArrayRef<Token> trailingSpecifiers() {
    const auto Last = find_if_not(reverse(Out), [](const Token &Word) {
      return isCudaKeyword(Word.Text) ||
             Word.isOneOf("static", "extern", "inline", "__forceinline__");
    });
    return MutableArrayRef(Out).take_back(Last - Out.rbegin());
  }

  /// nvcc takes `__shared__ alignas(16) float a[4]`, where C++ wants the attribute first.
  /// Returns the attribute's last token.
  std::optional<unsigned> attributeAfterKeyword() {
    if (At + 1 == In.size() ||
        !((In[At].is("alignas") && In[At + 1].is("(")) || (In[At].is("[") && In[At + 1].is("["))))
      return std::nullopt;
    if (none_of(trailingSpecifiers(), [](const Token &Word) { return isCudaKeyword(Word.Text); }))
      return std::nullopt;
    return matchingBracket(In, In[At].is("[") ? At : At + 1);
  }

  void hoistAttribute(unsigned End) {
    const auto First = Out.end() - trailingSpecifiers().size();
    Tokens Attribute(In.begin() + At, In.begin() + End + 1);
    Attribute.front().Space = std::exchange(First->Space, " ");
    Attribute.front().StartsLine = std::exchange(First->StartsLine, false);
    Attribute.front().Line = First->Line;
    Out.insert(First, Attribute.begin(), Attribute.end());
    At = End + 1;
  }

  void addForParser(StringRef Text) {
    append(Text, TokenKind::Word);
    Out.back().Space = " ";
    Out.back().For = Audience::Parser;
  }

  void makeStaticForParser() {
    addForParser("static");
    if (At == 0 || !In[At - 1].is("*"))
      return;
    // In `float *__shared__ p`, the specifiers have ended.
    const auto First = Out.begin() + declarationStart(Out, Out.size() - 1);
    std::rotate(First, Out.end() - 1, Out.end());
  }

  /// Old code says where a parameter points, and nvcc ignores it.
  bool marksParameter() const {
    unsigned First = At;
    while (First > 0 && In[First - 1].Kind == TokenKind::Word)
      --First;
    return First > 0 && In[First - 1].isOneOf("(", ",");
  }

  /// Whether the keyword stands between a lambda's captures and its parameters.
  bool marksLambda() const {
    constexpr unsigned MaxMarks = 3;
    const auto IsMark = [](const Token &Word) {
      return isCudaKeyword(Word.Text) || Word.is("__noinline__");
    };
    unsigned Before = At;
    while (Before > 0 && At - Before < MaxMarks && IsMark(In[Before - 1]))
      --Before;
    const ArrayRef<Token> After = In.slice(At).take_front(MaxMarks + 1).drop_while(IsMark);
    return Before > 0 && In[Before - 1].isOneOf("]", ">") && !After.empty() &&
           After.front().isOneOf("(", "{", "mutable", "->");
  }

  /// Only the standard spelling of an attribute is allowed there.
  void annotateLambda() {
    const bool IsHost = Out.back().is("__host__");
    Out.back().For = Audience::Output;
    addForParser(IsHost ? "[[clang::annotate(\"unwarp.host\")]]"
                        : "[[clang::annotate(\"unwarp.device\")]]");
  }

  /// Looks for one of `Words` in the declaration around the current token.
  bool declarationHas(ArrayRef<StringRef> Words) const {
    // Specifiers are few, and a bound keeps nonsense from taking quadratic time.
    constexpr unsigned Reach = 64;
    const unsigned First = At - std::min(At, Reach);
    const ArrayRef<Token> Near = In.slice(First).take_front(size_t{2} * Reach);
    return any_of(Near.slice(declarationStart(Near, At - First)).take_until([](const Token &Next) {
      return Next.isOneOf(";", "{", "=");
    }),
                  [&](const Token &Next) { return is_contained(Words, Next.Text); });
  }

  ArrayRef<Token> In;
  Diagnostics &Report;
  Tokens Out;
  unsigned At = 0;
  std::vector<Launch> Launches;
};

} // namespace

bool isCudaKeyword(StringRef Word) {
  return Word.starts_with("__") && is_contained(CudaKeywords, Word);
}

std::optional<Tokens> desugar(Tokens Code, Diagnostics &Report) {
  if (!checkBrackets(Code, Report))
    return std::nullopt;
  respellAttributes(Code);
  return Desugarer(Code, Report).run();
}

} // namespace unwarp
