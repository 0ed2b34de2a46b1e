#include "Frontend/Repairs.h"

#include "Frontend/Inventory.h"
#include "Frontend/Patch.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

#include <set>

using namespace clang;

namespace unwarp {
namespace {

/// Each round costs a parse, and mends every fault that no other fault hides.
constexpr unsigned MaxRounds = 32;

/// The warnings of Clang's that are errors to g++.
constexpr StringRef HeededWarnings[] = {"c++23-extensions", "dynamic-exception-spec",
                                        "increment-bool", "return-mismatch"};

/// Everyday names that C++17 added to `std`.
constexpr StringRef NewInStd[] = {
    "any",        "apply",  "beta",    "byte",   "clamp",       "data",    "empty", "expint",
    "filesystem", "gcd",    "hermite", "invoke", "laguerre",    "launder", "lcm",   "legendre",
    "optional",   "reduce", "sample",  "size",   "string_view", "variant", "visit"};

bool isLabel(const Stmt *Statement) { return isa<LabelStmt, SwitchCase>(Statement); }

const Stmt *withoutLabels(const Stmt *Statement) {
  while (isLabel(Statement))
    Statement = isa<LabelStmt>(Statement) ? cast<LabelStmt>(Statement)->getSubStmt()
                                          : cast<SwitchCase>(Statement)->getSubStmt();
  return Statement;
}

/// Whether it is an error of meaning, found ahead of any instantiation, that g++ may overlook.
bool mayBeDeferred(const Complaint &Fault) {
  using namespace diag;
  return Fault.IsError && Fault.Id >= DIAG_START_SEMA && Fault.Id < DIAG_START_ANALYSIS &&
         Fault.Id != err_undeclared_var_use && Fault.Id != err_undeclared_var_use_suggest &&
         llvm::none_of(
             Fault.Notes,
             [](const Complaint &Note) {
               return Note.Id == note_function_template_spec_here ||
                      Note.Id == note_template_member_function_here;
             });
}

/// The kinds of complaint and the tokens that earlier rounds have dealt with.
using Attempts = std::set<std::pair<unsigned, uint64_t>>;

class Repairer {
public:
  Repairer(const ParsedFile &File, Attempts &Tried, llvm::UniqueStringSaver &Strings)
      : File(File), Code(File.tokens()), Tried(Tried), Strings(Strings) {}

  Patch run() {
    for (const Complaint &Fault : File.complaints()) {
      const std::optional<unsigned> At = File.tokenAt(Fault.At);
      if (!At)
        continue;
      const bool FollowsNotes = repairCauses(Fault);
      if (!FollowsNotes && isFirstAttempt(Fault.Id, *At) && !repair(Fault, *At))
        deferToInstantiation(Fault, *At);
    }
    return std::move(Out);
  }

private:
  bool isFirstAttempt(unsigned Id, unsigned At) {
    return Tried.emplace(Id, Code[At].Origin).second;
  }

  bool repair(const Complaint &Fault, unsigned At) {
    using namespace diag;
    switch (Fault.Id) {
    case err_ambiguous_reference:
    case err_ovl_ambiguous_call:
      return preferOwnName(Fault, At);
    case ext_dynamic_exception_spec:
      return modernizeThrowList(At);
    case err_no_member:
    case err_no_member_suggest:
      return dropUsingDeclaration(At);

    case err_typecheck_pointer_arith_void_type:
    case ext_increment_bool:
      return Fault.Ranges.size() == 1 && passTo("::unwarp::lenient", Fault.Ranges[0]);
    case err_typecheck_comparison_of_pointer_integer:
      return llvm::any_of(Fault.Ranges,
                          [&](SourceRange Side) { return nullCharacter(Side).has_value(); }) &&
             compareAddresses(Fault);
    case err_typecheck_ordered_comparison_of_pointer_and_zero:
      return compareAddresses(Fault);
    case err_bad_reinterpret_cast_small_int:
      if (Code[At].is("reinterpret_cast"))
        Out.replace(At, "static_cast");
      return Fault.Ranges.size() > 1 && passTo("::size_t", Fault.Ranges[1]);
    case err_init_conversion_failed:
      return convertInitializer(Fault, At);
    case err_variable_object_no_init:
      return hideInitializer(At);
    case err_sizeof_alignof_incomplete_or_sizeless_type:
      if (!follows(At, {"sizeof", "(", "void", ")"}))
        return false;
      Out.replace(At + 2, "char");
      return true;

    case err_missing_dependent_template_keyword:
      return insert(At, {"template"});
    case err_template_kw_missing:
    case err_bound_member_function:
      return markMemberTemplate(Fault, At);
    case err_found_in_dependent_base:
      return insert(At, {"this", "->"});
    case err_explicit_instantiation_unqualified_wrong_namespace:
      return qualify(At, *Fault.Names[0]->getDeclContext());
    case err_missing_type_specifier:
      return Code[At].is("main") && insert(At, {"int"});
    case ext_cxx_label_end_of_compound_statement:
      return insert(At, {";"});
    case ext_return_missing_expr:
      return insert(At + 1, {"{", "}"});

    case err_explicit_instantiation_inline:
    case err_typecheck_invalid_restrict_not_pointer:
      if (!Code[At].Text.contains("inline") && !Code[At].Text.starts_with("__restrict"))
        return false;
      Out.remove({At, At});
      return true;
    case err_member_extra_qualification:
      return Fault.Ranges.size() == 1 && remove(File.tokensOf(Fault.Ranges[0]), 0);
    case err_param_default_argument_template_redecl:
    case err_param_default_argument_member_template_redecl:
      return Fault.Ranges.size() == 1 && remove(File.tokensOf(Fault.Ranges[0]), 1);
    default:
      return false;
    }
  }

  /// Some faults lie in the declarations that the notes point to.
  bool repairCauses(const Complaint &Fault) {
    bool Repaired = false;
    bool NeedsConstant = Fault.Id == diag::err_lambda_impcap;
    for (const Complaint &Note : Fault.Notes) {
      const std::optional<unsigned> At = File.tokenAt(Note.At);
      const bool IsDeclaration =
          Note.Id == diag::note_declared_at || Note.Id == diag::note_previous_decl;
      if (At && Note.Id == diag::note_protected_by_variable_init)
        Repaired |= isFirstAttempt(Note.Id, *At) && allowJumpPast(Note.At);
      else if (At && IsDeclaration && NeedsConstant)
        Repaired |= makeConstexpr(*At);
      else if (At && (Note.Id == diag::note_constexpr_function_param_value_unknown ||
                      Note.Id == diag::note_constexpr_var_init_non_constant))
        Repaired |= nameClassInstead(Note, *At);
      NeedsConstant = Note.Id == diag::note_constexpr_ltor_non_constexpr ||
                      Note.Id == diag::note_constexpr_var_init_non_constant;
    }
    return Repaired;
  }

  bool follows(unsigned At, ArrayRef<StringRef> Texts) const {
    return llvm::equal(
        llvm::map_range(Code.drop_front(std::min<size_t>(At, Code.size())).take_front(Texts.size()),
                        std::mem_fn(&Token::Text)),
        Texts);
  }

  bool insert(unsigned At, ArrayRef<StringRef> Texts) {
    Out.insertBefore(At, Texts);
    return true;
  }

  bool remove(std::optional<TokenRange> Range, unsigned AlsoBefore) {
    if (Range)
      Out.remove({Range->First - AlsoBefore, Range->Last});
    return Range.has_value();
  }

  bool passTo(StringRef Function, SourceRange Operand) {
    const std::optional<TokenRange> Range = File.tokensOf(Operand);
    if (Range)
      Out.wrap(*Range, {Function, "("}, ")");
    return Range.has_value();
  }

  /// `using namespace std` brings in rivals to the names of older code.
  bool preferOwnName(const Complaint &Fault, unsigned At) {
    if (!llvm::is_contained(NewInStd, Code[At].Text) || Code[At - 1].is("::"))
      return false;
    for (const Complaint &Note : Fault.Notes)
      if (File.isUserText(Note.At) && !Note.Names.empty())
        return qualify(At, *Note.Names[0]->getDeclContext());
    const ASTContext &Context = File.context();
    const TranslationUnitDecl &Global = *Context.getTranslationUnitDecl();
    return !Global.lookup(&Context.Idents.get(Code[At].Text)).empty() && qualify(At, Global);
  }

  bool qualify(unsigned At, const DeclContext &Innermost) {
    for (const DeclContext *Scope = &Innermost; Scope; Scope = Scope->getParent())
      if (const auto *Named = dyn_cast<NamespaceDecl>(Scope); Named && Named->getIdentifier())
        insert(At, {Strings.save(Named->getName()), "::"});
    return insert(At, {"::"});
  }

  /// `throw(A, B)` becomes `noexcept(false)`.
  bool modernizeThrowList(unsigned Throw) {
    if (!follows(Throw, {"throw", "("}))
      return false;
    const unsigned Close = matchingBracket(Code, Throw + 1).value_or(Throw);
    Out.replace(Throw, "noexcept");
    Out.remove({Throw + 2, Close - 1});
    return insert(Close, {"false"});
  }

  /// nvcc overlooks a `using ::name;` that names nothing until its template is instantiated, and
  /// Eigen relies on that.
  bool dropUsingDeclaration(unsigned At) {
    const unsigned First = declarationStart(Code, At);
    return follows(First, {"using", "::"}) && follows(First + 3, {";"}) &&
           remove(TokenRange{First, First + 3}, 0);
  }

  /// For `object.name<1>(x)`, which the parser took for comparisons.
  bool markMemberTemplate(const Complaint &Fault, unsigned Name) {
    if (!Fault.Ranges.empty())
      Name = File.tokenAt(Fault.Ranges[0].getEnd()).value_or(Name);
    else // The place is that of the name's qualifier, if it has one.
      while (Name + 1 < Code.size() && !Code[Name].is(";") &&
             !StringRef(Fault.Message).ends_with(("'" + Code[Name].Text + "'").str()))
        ++Name;
    return follows(Name + 1, {"<"}) && Code[Name - 1].isOneOf(".", "->", "::") &&
           insert(Name, {"template"});
  }

  /// Before C++11, `'\0'` was a null pointer.
  std::optional<unsigned> nullCharacter(SourceRange Operand) const {
    const std::optional<TokenRange> Range = File.tokensOf(Operand);
    return Range && File.spell(*Range) == "'\\0'" ? std::optional(Range->First) : std::nullopt;
  }

  bool compareAddresses(const Complaint &Fault) {
    return Fault.Ranges.size() == 2 && passTo("::size_t", Fault.Ranges[0]) &&
           passTo("::size_t", Fault.Ranges[1]);
  }

  bool convertInitializer(const Complaint &Fault, unsigned Name) {
    if (Fault.Ranges.empty() || Fault.Types.size() < 2)
      return false;
    if (const std::optional<unsigned> Null = nullCharacter(Fault.Ranges[0])) {
      Out.replace(*Null, "0");
      return true;
    }
    // To Clang, `float (*)[n]` is a new type each time that it is written.
    return Code[Name].Kind == TokenKind::Word &&
           llvm::all_of(Fault.Types,
                        [](void *Opaque) {
                          const QualType Type = QualType::getFromOpaquePtr(Opaque);
                          return Type->isPointerType() && Type->isVariablyModifiedType();
                        }) &&
           passTo(Strings.save("decltype(" + Code[Name].Text + ")"), Fault.Ranges[0]);
  }

  /// g++ can initialize a variable-length array, and device code has none.
  bool hideInitializer(unsigned At) {
    while (At + 2 < Code.size() && !Code[At].isOneOf("=", "{", ";"))
      ++At;
    const unsigned Value = At + Code[At].is("=");
    if (!Code[Value].is("{") && Code[Value].Kind != TokenKind::Literal)
      return false;
    Out.hideFromParser({At, matchingBracket(Code, Value).value_or(Value)});
    return true;
  }

  /// A static member is a constant to other compilers, even by way of an unknown reference.
  bool nameClassInstead(const Complaint &Note, unsigned At) {
    const auto *Object = dyn_cast_or_null<VarDecl>(Note.Names.empty() ? nullptr : Note.Names[0]);
    if (!Object || !Object->getType()->isReferenceType() || !follows(At, {Object->getName(), "."}))
      return false;
    CXXRecordDecl *Class = Object->getType().getNonReferenceType()->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() ||
        llvm::any_of(Class->getDefinition()->lookup(&File.context().Idents.get(Code[At + 2].Text)),
                     std::mem_fn(&NamedDecl::isCXXInstanceMember)))
      return false;
    Out.replace(At, Strings.save("::std::remove_reference_t<decltype(" + Code[At].Text + ")>"));
    Out.replace(At + 1, "::");
    return true;
  }

  /// To nvcc, a `const float` with a constant initializer is as good as `constexpr`.
  bool makeConstexpr(unsigned Name) {
    const unsigned Start = declarationStart(Code, Name);
    const ArrayRef<Token> Specifiers = Code.slice(Start, Name - Start);
    const Token *Const =
        llvm::find_if(Specifiers, [](const Token &Next) { return Next.is("const"); });
    if (Const == Specifiers.end() || !follows(Name + 1, {"="}) ||
        llvm::any_of(Specifiers, [](const Token &Next) {
          return Next.isOneOf("constexpr", "extern", "*", "&");
        }))
      return false;
    Out.replace(Const - Code.data(), "constexpr");
    return true;
  }

  const Inventory &declared() {
    if (!Declared)
      Declared = takeInventory(File);
    return *Declared;
  }

  /// The outermost function whose body holds the token.
  std::optional<std::pair<const FunctionDecl *, TokenRange>> functionAround(unsigned At) {
    for (const FunctionDecl *Function : declared().Functions)
      if (const std::optional<TokenRange> Body =
              File.tokensOf(Function->getBody()->getSourceRange());
          Body && Body->First < At && At < Body->Last)
        return std::pair(Function, *Body);
    return std::nullopt;
  }

  /// nvcc lets a `case` skip a variable's initialization.
  bool allowJumpPast(SourceLocation Variable) {
    bool Repaired = false;
    for (const FunctionDecl *Function : declared().Functions) {
      if (!Function->getBody()->getSourceRange().fullyContains(Variable))
        continue;
      forEachStatement(*Function, [&](const Stmt &Statement) {
        const auto *Block = dyn_cast<CompoundStmt>(&Statement);
        for (size_t Index = 0; Block && !Repaired && Index < Block->size(); ++Index) {
          const ArrayRef<Stmt *> Rest =
              ArrayRef(Block->body_begin(), Block->size()).drop_front(Index);
          const auto *Declaration = dyn_cast<DeclStmt>(withoutLabels(Rest.front()));
          if (Declaration &&
              llvm::is_contained(
                  llvm::map_range(Declaration->decls(), std::mem_fn(&Decl::getLocation)), Variable))
            Repaired = endScopeAtLabel(Rest, Block->getRBracLoc()) || assignInstead(*Declaration);
        }
      });
    }
    return Repaired;
  }

  /// Puts braces around the statements up to the next label, if nothing after it needs their names.
  bool endScopeAtLabel(ArrayRef<Stmt *> Statements, SourceLocation BlockEnd) {
    const ArrayRef<Stmt *> Scope =
        Statements.take_front(1 + Statements.drop_front().take_until(isLabel).size());
    if (Scope.size() == Statements.size())
      return false;
    const std::optional<unsigned> First = File.tokenAt(withoutLabels(Scope.front())->getBeginLoc());
    const std::optional<TokenRange> Later =
        File.tokensOf({Statements[Scope.size()]->getBeginLoc(), BlockEnd});
    if (!First || !Later)
      return false;
    const auto IsUsedLater = [&](const Decl *Declared) {
      const auto *Variable = dyn_cast<VarDecl>(Declared);
      return !Variable || !Variable->getIdentifier() ||
             llvm::any_of(Code.slice(Later->First, Later->Last - Later->First),
                          [&](const Token &Next) { return Next.is(Variable->getName()); });
    };
    for (const Stmt *Statement : Scope)
      if (const auto *Declaration = dyn_cast<DeclStmt>(withoutLabels(Statement));
          Declaration && llvm::any_of(Declaration->decls(), IsUsedLater))
        return false;
    Out.wrap({declarationStart(Code, *First), Later->First - 1}, {"{"}, "}");
    return true;
  }

  /// `T x = value;` becomes `T x; x = value;`.
  bool assignInstead(const DeclStmt &Declaration) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(
        Declaration.isSingleDecl() ? Declaration.getSingleDecl() : nullptr);
    const std::optional<unsigned> Name =
        Variable ? File.tokenAt(Variable->getLocation()) : std::nullopt;
    if (!Name || !follows(*Name + 1, {"="}))
      return false;
    const QualType Type = Variable->getType();
    return !Type.isConstQualified() && !Type->getContainedAutoType() &&
           (Type->isDependentType() || Type.isTrivialType(File.context())) &&
           insert(*Name + 1, {";", Code[*Name].Text});
  }

  /// Other compilers check less of a template that nothing instantiates. The parser is shown an
  /// assertion in place of its body, and the host compiler is the judge.
  void deferToInstantiation(const Complaint &Fault, unsigned At) {
    const auto Around = mayBeDeferred(Fault) ? functionAround(At) : std::nullopt;
    if (!Around)
      return;
    const auto [Function, Body] = *Around;
    if (!Function->isDependentContext() ||
        llvm::any_of(declared().Functions, [&](const FunctionDecl *Other) {
          return Other->isTemplateInstantiation() && Other->getEndLoc() == Function->getEndLoc();
        }))
      return;
    Token Assertion = Code[At].followedBy(
        Strings.save("static_assert(false, " + stringLiteral(Fault.Message) + ");"),
        TokenKind::Word);
    Assertion.For = Audience::Parser;
    Out.hideFromParser({Body.First + 1, Body.Last - 1}, Assertion);
  }

  const ParsedFile &File;
  ArrayRef<Token> Code;
  Attempts &Tried;
  llvm::UniqueStringSaver &Strings;
  std::optional<Inventory> Declared;
  Patch Out;
};

void reportComplaints(const ParsedFile &File, Diagnostics &Report) {
  for (const Complaint &Fault : File.complaints()) {
    if (Fault.IsError)
      Report.error(File.position(Fault.At), Fault.Message);
    else if (Fault.Id == diag::warn_falloff_nonvoid)
      Report.warning(File.position(Fault.At), Fault.Message);
    else
      continue;
    for (const Complaint &Note : Fault.Notes)
      Report.note(File.position(Note.At), Note.Message);
  }
}

} // namespace

std::unique_ptr<ParsedFile> parseWithRepairs(Tokens DeviceView, Tokens &HostView,
                                             const Environment &Around,
                                             llvm::UniqueStringSaver &Strings,
                                             Diagnostics &Report) {
  Attempts Tried;
  for (unsigned Round = 1;; ++Round) {
    std::unique_ptr<ParsedFile> File =
        ParsedFile::parse(std::move(DeviceView), Around, HeededWarnings);
    if (!File) {
      Report.error({}, "cannot set up the parser");
      return nullptr;
    }
    const Patch Repairs = Round < MaxRounds ? Repairer(*File, Tried, Strings).run() : Patch();
    if (Repairs.empty()) {
      reportComplaints(*File, Report);
      return Report.failed() ? nullptr : std::move(File);
    }
    DeviceView = File->tokens();
    Repairs.apply(DeviceView, HostView);
  }
}

} // namespace unwarp
