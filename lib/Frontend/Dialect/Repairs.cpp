#include "Frontend/Dialect/Repairs.h"

#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

#include <set>

using namespace clang;

namespace unwarp {
namespace {

/// Each round costs a parse, and mends every fault that no other fault hides.
constexpr unsigned MaxRounds = 32;

/// The warnings of Clang's that are errors to g++.
constexpr StringRef HeededWarnings[] = {"c++20-extensions", "c++23-extensions",
                                        "dynamic-exception-spec", "increment-bool",
                                        "return-mismatch"};

/// Everyday names that C++17 added to `std`.
constexpr StringRef NewInStd[] = {
    "any",        "apply",  "beta",    "byte",   "clamp",       "data",    "empty", "expint",
    "filesystem", "gcd",    "hermite", "invoke", "laguerre",    "launder", "lcm",   "legendre",
    "optional",   "reduce", "sample",  "size",   "string_view", "variant", "visit"};

/// Null unless the type is a variable-length array or a pointer to one.
QualType elementOfVariableArray(void *Opaque) {
  const QualType Type = QualType::getFromOpaquePtr(Opaque);
  if (!Type->isVariablyModifiedType())
    return {};
  return Type->getPointeeOrArrayElementType()
      ->getBaseElementTypeUnsafe()
      ->getCanonicalTypeInternal()
      .getUnqualifiedType();
}

/// The kinds of complaint and the tokens that earlier rounds have dealt with. Kind 0 is a name.
using Attempts = std::set<std::pair<unsigned, uint64_t>>;

/// Each with the token that misses it.
std::vector<std::pair<unsigned, StringRef>> missedHeaders(const RepairRound &Round) {
  std::vector<std::pair<unsigned, StringRef>> Missed;
  for (const Complaint &Fault : Round.File.complaints())
    if (const std::optional<unsigned> At = Round.File.tokenAt(Fault.At))
      if (const StringRef Header = impliedHeader(Fault, *At, Round); !Header.empty())
        Missed.emplace_back(*At, Header);
  return Missed;
}

class Repairer : RepairRound {
public:
  Repairer(const RepairRound &Round, Attempts &Tried) : RepairRound(Round), Tried(Tried) {}

  void run() {
    if (File.environment().RunTime && keepOwnNames())
      return;
    // Without its declarations, the other complaints mean little.
    for (const auto &[At, Header] : missedHeaders(*this))
      if (!isBundledName(Header) && Tried.emplace(0, llvm::hash_value(Header)).second)
        includeAhead(At, Header, *this);
    if (!Out.empty())
      return;
    for (const Complaint &Fault : File.complaints()) {
      for (const Complaint &Note : Fault.Notes)
        if (Note.Id == diag::note_protected_by_variable_init && isFirstAttempt(Note))
          repairJumpPast(Note.At, *this);
      const std::optional<unsigned> At = File.tokenAt(Fault.At);
      if (At && !repairConstant(Fault, *At, *this) && isFirstAttempt(Fault))
        repair(Fault, *At);
    }
    // This comes last, since one fault can give rise to many complaints.
    if (Out.empty())
      deferToInstantiation(
          *this, [&](unsigned Name) { return Tried.emplace(0, Code[Name].Origin).second; });
  }

private:
  bool keepOwnNames() {
    std::vector<StringRef> Names;
    for (const Complaint &Fault : File.complaints())
      if (const StringRef Name = ownNameIn(Fault, *this);
          !Name.empty() && Tried.emplace(0, llvm::hash_value(Name)).second)
        Names.push_back(Name);
    if (!Names.empty())
      hideSystemNames(Names, *this);
    return !Names.empty();
  }

  bool isFirstAttempt(const Complaint &Fault) {
    const std::optional<unsigned> At = File.tokenAt(Fault.At);
    return At && Tried.emplace(Fault.Id, Code[*At].Origin).second;
  }

  void repair(const Complaint &Fault, unsigned At) {
    using namespace diag;
    const ArrayRef<SourceRange> Ranges = Fault.Ranges;
    switch (Fault.Id) {
    case err_ambiguous_reference:
    case err_ovl_ambiguous_call:
      return preferOwnName(Fault, At);
    case ext_dynamic_exception_spec:
      return modernizeThrowList(At);
    case err_redefinition_different_typedef:
      return keepOwnIntegerType(At);
    case err_no_member:
    case err_no_member_suggest:
      return dropUsingDeclaration(At);

    case err_typecheck_pointer_arith_void_type:
    case ext_increment_bool:
      return passTo("::unwarp::lenient", Ranges.size() == 1 ? Ranges : ArrayRef<SourceRange>());
    case err_typecheck_comparison_of_pointer_integer:
    case err_init_conversion_failed:
      respellNullCharacters(Ranges);
      return castToOwnType(Fault, At);
    case err_typecheck_ordered_comparison_of_pointer_and_zero:
      return passTo("::size_t", Ranges);
    case err_bad_reinterpret_cast_small_int:
      replaceIf(At, {"reinterpret_cast"}, "static_cast");
      return passTo("::size_t", Ranges.take_back());
    case err_sizeof_alignof_incomplete_or_sizeless_type:
      return replaceIf(At + 2, {"void", ")"}, "char");

    case err_variable_object_no_init:
      return hideInitializer(At);
    case err_lvalue_reference_bind_to_unrelated:
      return castToOwnType(Fault, At);
    case err_typecheck_convert_incompatible_pointer:
      if (Code[At - 1].is("="))
        castToOwnType(Fault, At - 2);
      return;

    case err_explicit_instantiation_unqualified_wrong_namespace:
      return qualify(At, *Fault.Names[0]->getDeclContext());
    case err_missing_type_specifier:
      if (Code[At].is("main"))
        Out.insertBefore(At, {"int"});
      return;
    case err_main_arg_wrong:
      return respellForParser(At, "unwarpMain");
    case err_missing_exception_specification:
      if (Code[At + 1].is("("))
        respellForParser(matchingBracket(Code, At + 1).value_or(At), ") noexcept");
      return;
    case ext_cxx_label_end_of_compound_statement:
      return Out.insertBefore(At, {";"});
    case warn_return_missing_expr:
      return Out.insertBefore(At + 1, {"{", "}"});

    case err_explicit_instantiation_inline:
    case err_typecheck_invalid_restrict_not_pointer:
      if (Code[At].Text.contains("inline") || Code[At].Text.starts_with("__restrict"))
        Out.remove({At, At});
      return;
    case err_member_extra_qualification:
      if (const std::optional<TokenRange> Range = firstRange(Fault))
        Out.remove(*Range);
      return;
    default:
      return repairTemplate(Fault, At, *this);
    }
  }

  std::optional<TokenRange> firstRange(const Complaint &Fault) const {
    return Fault.Ranges.empty() ? std::nullopt : File.tokensOf(Fault.Ranges.front());
  }

  void replaceIf(unsigned At, ArrayRef<StringRef> Texts, StringRef First) {
    if (startsWith(Code, At, Texts))
      Out.replace(At, First);
  }

  void passTo(StringRef Function, ArrayRef<SourceRange> Operands) {
    for (const SourceRange Operand : Operands)
      if (const std::optional<TokenRange> Range = File.tokensOf(Operand))
        Out.wrap(*Range, {Function, "("}, ")");
  }

  void respellForParser(unsigned At, StringRef Text) {
    Token Respelled = Code[At];
    Respelled.Text = Text;
    Respelled.For = Audience::Parser;
    Out.hideFromParser({At, At}, Respelled);
  }

  /// `using namespace std` brings in rivals to the names of older code.
  void preferOwnName(const Complaint &Fault, unsigned At) {
    if (!llvm::is_contained(NewInStd, Code[At].Text) || Code[At - 1].is("::"))
      return;
    for (const Complaint &Note : Fault.Notes)
      if (File.isUserText(Note.At) && !Note.Names.empty())
        return qualify(At, *Note.Names[0]->getDeclContext());
    const ASTContext &Context = File.context();
    const TranslationUnitDecl &Global = *Context.getTranslationUnitDecl();
    if (!Global.lookup(&Context.Idents.get(Code[At].Text)).empty())
      qualify(At, Global);
  }

  /// nvcc's headers do without <stdint.h>, so a program may have its own `uint64_t`.
  void keepOwnIntegerType(unsigned At) {
    const StringRef Name = Code[At].Text;
    if (!Name.starts_with("uint") || !Name.ends_with("_t"))
      return;
    for (; At < Code.size(); ++At)
      if (Code[At].is(Name) && !startsWith(Code, At - 2, {"std", "::"}))
        Out.replace(At, Strings.save("own_" + Name));
  }

  void qualify(unsigned At, const DeclContext &Innermost) {
    for (const DeclContext *Scope = &Innermost; Scope; Scope = Scope->getParent())
      if (const auto *Named = dyn_cast<NamespaceDecl>(Scope); Named && Named->getIdentifier())
        Out.insertBefore(At, {Strings.save(Named->getName()), "::"});
    Out.insertBefore(At, {"::"});
  }

  /// `throw(A, B)` becomes `noexcept(false)`.
  void modernizeThrowList(unsigned Throw) {
    if (!startsWith(Code, Throw, {"throw", "("}))
      return;
    const unsigned Close = matchingBracket(Code, Throw + 1).value_or(Throw);
    Out.replace(Throw, "noexcept");
    Out.remove({Throw + 2, Close - 1});
    Out.insertBefore(Close, {"false"});
  }

  /// nvcc overlooks a `using ::name;` that names nothing until its template is instantiated, and
  /// Eigen relies on that.
  void dropUsingDeclaration(unsigned At) {
    const unsigned First = declarationStart(Code, At);
    if (startsWith(Code, First, {"using", "::"}) && startsWith(Code, First + 3, {";"}))
      Out.remove({First, First + 3});
  }

  /// Before C++11, `'\0'` was a null pointer.
  void respellNullCharacters(ArrayRef<SourceRange> Operands) {
    for (const SourceRange Operand : Operands)
      if (const std::optional<TokenRange> Range = File.tokensOf(Operand);
          Range && Range->First == Range->Last)
        replaceIf(Range->First, {"'\\0'"}, "0");
  }

  /// To Clang, `float[n]` is a new type each time that it is written.
  void castToOwnType(const Complaint &Fault, unsigned Name) {
    if (Fault.Types.size() < 2 || Code[Name].Kind != TokenKind::Word ||
        Code[Name - 1].isOneOf(".", "->", "::"))
      return;
    const QualType Element = elementOfVariableArray(Fault.Types[0]);
    if (!Element.isNull() && Element == elementOfVariableArray(Fault.Types[1]))
      passTo(Strings.save("decltype(" + Code[Name].Text + ")"),
             ArrayRef(Fault.Ranges).take_front());
  }

  /// g++ can initialize a variable-length array, and device code has none.
  void hideInitializer(unsigned At) {
    while (At + 2 < Code.size() && !Code[At].isOneOf("=", "{", ";"))
      ++At;
    const unsigned Value = At + Code[At].is("=");
    if (Code[Value].is("{") || Code[Value].Kind == TokenKind::Literal)
      Out.hideFromParser({At, matchingBracket(Code, Value).value_or(Value)});
  }

  Attempts &Tried;
};

} // namespace

std::unique_ptr<ParsedFile> parseWithRepairs(Tokens Code, const Environment &Around,
                                             llvm::UniqueStringSaver &Strings, Diagnostics &Report,
                                             llvm::function_ref<bool(StringRef)> Imply,
                                             llvm::function_ref<void(const ParsedFile &)> Inspect) {
  Attempts Tried;
  bool IsSettled = false;
  for (unsigned Number = 1;; ++Number) {
    std::unique_ptr<ParsedFile> File = ParsedFile::parse(std::move(Code), Around, HeededWarnings);
    if (!File) {
      Report.error({}, "cannot set up the parser");
      return nullptr;
    }
    if (IsSettled || Number == MaxRounds)
      return File;
    Patch Repairs;
    const Inventory Declared = takeInventory(*File);
    const RepairRound Round{*File, File->tokens(), Declared, Strings, Repairs};
    const auto IsNowImplied = [&](const auto &Missed) {
      return isBundledName(Missed.second) && Imply(Missed.second);
    };
    if (llvm::count_if(missedHeaders(Round), IsNowImplied) > 0)
      return nullptr;
    if (missedHeaders(Round).empty())
      Inspect(*File);
    Repairer(Round, Tried).run();
    // These mend what is no error, and need a sound AST.
    IsSettled =
        Repairs.empty() && llvm::none_of(File->complaints(), std::mem_fn(&Complaint::IsError));
    if (IsSettled) {
      reportComplaints(*File, Report);
      addMissingReturns(Round);
      unifyCaptures(Round);
    }
    if (Repairs.empty())
      return File;
    Code = Repairs.applied(File->tokens());
  }
}

void reportComplaints(const ParsedFile &File, Diagnostics &Report) {
  for (const Complaint &Fault : File.complaints()) {
    if (Fault.IsError)
      Report.error(File.position(Fault.At), messageOf(Fault));
    else if (Fault.Id == diag::warn_falloff_nonvoid)
      Report.warning(File.position(Fault.At), Fault.Message);
    else
      continue;
    for (const Complaint &Note : Fault.Notes)
      Report.note(File.position(Note.At), Note.Message);
  }
}

} // namespace unwarp
