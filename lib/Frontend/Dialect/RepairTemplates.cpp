#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace unwarp {
namespace {

/// Sets an error that was deferred apart from the assertion that carries it.
constexpr llvm::StringLiteral DeferredMark = "unwarp deferred: ";

std::optional<TokenRange> underlined(const Complaint &Fault, const ParsedFile &File) {
  return Fault.Ranges.empty() ? std::nullopt : File.tokensOf(Fault.Ranges.front());
}

/// For `object.name<1>(x)`, which the parser took for comparisons. `At` is at or before the name.
void markMemberTemplate(unsigned At, const RepairRound &Round) {
  const ArrayRef<Token> Code = Round.Code;
  for (; At + 3 < Code.size() && !Code[At].is(";"); ++At) {
    const bool IsOperator = Code[At].is("operator");
    if (Code[At - 1].isOneOf(".", "->", "::") && Code[At].Kind == TokenKind::Word &&
        Code[At + 1 + (IsOperator ? 1 + Code[At + 1].opens() : 0)].is("<"))
      return Round.Out.insertBefore(At, {"template"});
  }
}

/// The `,` or `)` after each parameter in the list that begins at `Open`.
SmallVector<unsigned> parameterEnds(unsigned Open, ArrayRef<Token> Code) {
  SmallVector<unsigned> Ends;
  const unsigned Close = matchingBracket(Code, Open).value_or(Open);
  int Angles = 0;
  for (unsigned At = Open + 1; At < Close; ++At)
    if (Code[At].opens())
      At = matchingBracket(Code, At).value_or(At);
    else if (Code[At].is(",") && Angles <= 0)
      Ends.push_back(At);
    else
      Angles += int(Code[At].is("<")) - int(Code[At].is(">")) - 2 * int(Code[At].is(">>"));
  Ends.push_back(Close);
  return Ends;
}

/// The bracket that the token is in.
unsigned enclosingBracket(unsigned At, ArrayRef<Token> Code) {
  while (--At > 0 && !Code[At].opens())
    At = Code[At].closes() ? matchingBracket(Code, At).value_or(1) : At;
  return At;
}

/// A default argument that only a template's later declaration gives counts in device code, and
/// not to g++. The parser is shown it in the first.
void hoistDefaultArgument(const Complaint &Fault, const RepairRound &Round) {
  const ArrayRef<Token> Code = Round.Code;
  const std::optional<TokenRange> Value = underlined(Fault, Round.File);
  if (!Value)
    return;
  Round.Out.remove({Value->First - Code[Value->First - 1].is("="), Value->Last});
  std::optional<unsigned> First =
      Fault.Notes.empty() ? std::nullopt : Round.File.tokenAt(Fault.Notes.front().At);
  if (!First)
    return;
  while (*First < Value->First && !Code[*First].is("("))
    ++*First;
  const SmallVector<unsigned> Ends = parameterEnds(enclosingBracket(Value->First, Code), Code);
  const SmallVector<unsigned> FirstEnds = parameterEnds(*First, Code);
  const size_t Index = llvm::upper_bound(Ends, Value->Last) - Ends.begin();
  if (Ends.size() == FirstEnds.size() && Index < Ends.size())
    Round.Out.insertForParser(FirstEnds[Index],
                              Round.Strings.save(" = " + Round.File.spell(*Value)));
}

/// In `int words = words`, nvcc looks for the value outside the function.
void renameParameter(unsigned Use, const RepairRound &Round) {
  const ArrayRef<Token> Code = Round.Code;
  const StringRef Name = Code[Use].Text;
  if (!startsWith(Code, Use - 2, {Name, "="}))
    return;
  const StringRef Renamed = Round.Strings.save(Name + "_parameter");
  Round.Out.replace(Use - 2, Renamed);
  const unsigned Close = matchingBracket(Code, enclosingBracket(Use, Code)).value_or(Use);
  unsigned End = Close;
  while (End + 1 < Code.size() && !Code[End].isOneOf(";", "{"))
    ++End;
  if (Code[End].is("{"))
    End = matchingBracket(Code, End).value_or(End);
  for (unsigned At = Close; At < End; ++At)
    // In `: words(words)`, the first is a member.
    if (Code[At].is(Name) && !Code[At - 1].isOneOf(".", "->", "::") &&
        !(Code[At - 1].isOneOf(":", ",") && Code[At + 1].is("(")))
      Round.Out.replace(At, Renamed);
}

/// Whether it is an error of meaning, found ahead of any instantiation, that g++ may overlook.
bool mayBeDeferred(const Complaint &Fault) {
  using namespace diag;
  const auto IsInstantiation = [](const Complaint &Note) {
    return Note.Id == note_function_template_spec_here ||
           Note.Id == note_template_member_function_here;
  };
  return Fault.IsError && Fault.Id >= DIAG_START_SEMA && Fault.Id < DIAG_START_ANALYSIS &&
         !llvm::is_contained(
             {err_undeclared_var_use, err_undeclared_var_use_suggest, err_static_assert_failed},
             Fault.Id) &&
         llvm::none_of(Fault.Notes, IsInstantiation);
}

/// Clang must read a constexpr function at once, or one that deduces its result. If nothing
/// instantiates it, the parser is shown an assertion in place of its body.
void replaceByAssertion(const FunctionDecl &Function, TokenRange Body, const Complaint &Fault,
                        unsigned At, const RepairRound &Round) {
  if (llvm::any_of(Round.Declared.Functions, [&](const FunctionDecl *Other) {
        return Other->isTemplateInstantiation() && Other->getEndLoc() == Function.getEndLoc();
      }))
    return;
  Token Assertion = Round.Code[At].followedBy(
      Round.Strings.save("static_assert(false, " +
                         stringLiteral((DeferredMark + Fault.Message).str()) + ");"),
      TokenKind::Word);
  Assertion.For = Audience::Parser;
  Round.Out.hideFromParser({Body.First + 1, Body.Last - 1}, Assertion);
}

} // namespace

void repairTemplate(const Complaint &Fault, unsigned At, const RepairRound &Round) {
  using namespace diag;
  const ArrayRef<Token> Code = Round.Code;
  const std::optional<TokenRange> Range = underlined(Fault, Round.File);
  switch (Fault.Id) {
  case err_missing_dependent_template_keyword:
    return Round.Out.insertBefore(At, {"template"});
  case err_template_kw_missing:
    // The complaint points at an object's member, but at the start of a qualified name.
    return markMemberTemplate(At + (Code[At + 1].is("<") && !Code[At - 1].isOneOf(".", "->")),
                              Round);
  case err_bound_member_function:
    if (Range && startsWith(Code, Range->Last + 1, {"<"}))
      markMemberTemplate(Range->Last, Round);
    return;
  case err_template_kw_refers_to_non_template:
    if (Code[At - 1].is("template"))
      Round.Out.replace(At - 1, "");
    return;
  case compat_pre_cxx20_implicit_typename:
  case ext_typename_missing:
  case err_typename_missing:
  case err_typename_missing_template:
  case err_template_arg_must_be_type_suggest:
    return Round.Out.insertBefore(At, {"typename"});
  case err_found_in_dependent_base:
    return Round.Out.insertBefore(At, {"this", "->"});
  case err_function_template_partial_spec:
    if (Range && Code[Range->First].is("<"))
      Round.Out.remove(*Range);
    return;
  case err_param_default_argument_template_redecl:
  case err_param_default_argument_member_template_redecl:
    return hoistDefaultArgument(Fault, Round);
  case err_param_default_argument_references_param:
    return renameParameter(At, Round);
  default:
    return;
  }
}

void deferToInstantiation(const RepairRound &Round, llvm::function_ref<bool(unsigned)> IsNew) {
  const ParsedFile &File = Round.File;
  for (const Complaint &Fault : llvm::make_filter_range(File.complaints(), mayBeDeferred)) {
    const std::optional<unsigned> At = File.tokenAt(Fault.At);
    // The outermost function comes first.
    const auto Around = llvm::find_if(Round.Declared.Functions, [&](const FunctionDecl *Function) {
      return Function->getBody()->getSourceRange().fullyContains(Fault.At);
    });
    if (!At || Around == Round.Declared.Functions.end() || !(*Around)->isDependentContext())
      continue;
    const FunctionDecl &Function = **Around;
    const std::optional<unsigned> Name = File.tokenAt(Function.getLocation());
    const std::optional<TokenRange> Body = File.tokensOf(Function.getBody()->getSourceRange());
    if (!Name || !Body || !IsNew(*Name))
      continue;
    if (Function.isConstexpr() || Function.getDeclaredReturnType()->getContainedDeducedType()) {
      replaceByAssertion(Function, *Body, Fault, *At, Round);
      continue;
    }
    Round.Out.insertForParser(*Name, DelayToggle);
    Round.Out.insertForParser(Body->Last, DelayToggle);
  }
}

StringRef messageOf(const Complaint &Fault) {
  const StringRef Deferred = StringRef(Fault.Message).split(DeferredMark).second;
  return Deferred.empty() ? StringRef(Fault.Message) : Deferred;
}

} // namespace unwarp
