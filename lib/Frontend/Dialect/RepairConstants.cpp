// Each repair leaves tokens that it would not match again, so none needs a record of attempts.
#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace unwarp {
namespace {

/// A `const float` with a constant initializer is as good as `constexpr`.
bool makeConstexpr(unsigned Name, const RepairRound &Round) {
  if (!startsWith(Round.Code, Name + 1, {"="}))
    return false;
  const unsigned Start = declarationStart(Round.Code, Name);
  const ArrayRef<Token> Specifiers = Round.Code.slice(Start, Name - Start);
  const Token *Const =
      llvm::find_if(Specifiers, [](const Token &Next) { return Next.is("const"); });
  if (Const == Specifiers.end() || llvm::any_of(Specifiers, [](const Token &Next) {
        return Next.isOneOf("constexpr", "extern", "*", "&");
      }))
    return false;
  Round.Out.replace(Const - Round.Code.data(), "constexpr");
  return true;
}

/// Clang does not say why a function template's argument is no constant, so this tries the latest
/// variable to be initialized under each name among them.
bool makeArgumentsConstexpr(unsigned Callee, const RepairRound &Round) {
  bool Repaired = false;
  for (unsigned At = Callee; At < Round.Code.size() && !Round.Code[At].isOneOf(";", ">"); ++At) {
    if (Round.Code[At].Kind != TokenKind::Word)
      continue;
    unsigned Name = Callee;
    while (Name > 0 && !startsWith(Round.Code, Name, {Round.Code[At].Text, "="}))
      --Name;
    Repaired |= makeConstexpr(Name, Round);
  }
  return Repaired;
}

/// `object.member` becomes `Class::member`, since the object need not be known if that is static.
bool nameClassInstead(unsigned Object, const Twine &Value, const RepairRound &Round) {
  Round.Out.replace(Object,
                    Round.Strings.save("::std::remove_reference_t<decltype(" + Value + ")>"));
  Round.Out.replace(Object + 1, "::");
  return true;
}

bool namesStaticMember(const Complaint &Note, unsigned At, const RepairRound &Round) {
  const auto *Object = dyn_cast_or_null<VarDecl>(Note.Names.empty() ? nullptr : Note.Names[0]);
  if (!Object || !Object->getType()->isReferenceType() ||
      !startsWith(Round.Code, At, {Object->getName(), "."}))
    return false;
  const CXXRecordDecl *Class = Object->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         llvm::none_of(Class->getDefinition()->lookup(
                           &Round.File.context().Idents.get(Round.Code[At + 2].Text)),
                       std::mem_fn(&NamedDecl::isCXXInstanceMember));
}

/// nvcc works out two of the C library's functions. Looks for them up to the statement's end.
bool useConstantMath(unsigned At, const RepairRound &Round) {
  bool Repaired = false;
  for (; At + 1 < Round.Code.size() && !Round.Code[At].is(";"); ++At) {
    const bool IsInStd = startsWith(Round.Code, At - 2, {"std", "::"});
    if (!Round.Code[At].isOneOf("abs", "ceil") || !Round.Code[At + 1].is("(") ||
        (!IsInStd && Round.Code[At - 1].isOneOf(".", "->", "::")) ||
        llvm::any_of(Round.Declared.Functions, [&](const FunctionDecl *Own) {
          return Own->getIdentifier() && Round.Code[At].is(Own->getName());
        }))
      continue;
    if (IsInStd)
      Round.Out.remove({At - 2, At - 1});
    Round.Out.replace(At,
                      Round.Code[At].is("abs") ? "unwarp::constantAbs" : "unwarp::constantCeil");
    Repaired = true;
  }
  return Repaired;
}

/// nvcc lets a constant overflow. `a - b` becomes `a - Wrapping() - b`, which needs no brackets.
bool wrapAround(unsigned Operator, const RepairRound &Round) {
  constexpr StringRef Mark = "::unwarp::Wrapping()";
  const ArrayRef<Token> Code = Round.Code;
  if (!Code[Operator].isOneOf("+", "-", "*", "<<") || Code[Operator - 1].is(Mark))
    return false;
  Round.Out.insertBefore(Operator, {Code[Operator].Text, Mark});
  return true;
}

/// Only an enumeration with an underlying type has constants beyond its enumerators' bits.
bool widenEnumeration(const Complaint &Note, const RepairRound &Round) {
  const auto *Enum = dyn_cast_or_null<EnumDecl>(Note.Names.empty() ? nullptr : Note.Names[0]);
  if (!Enum || Enum->getPromotionType() != Round.File.context().IntTy)
    return false;
  const std::optional<unsigned> Brace = Round.File.tokenAt(Enum->getBraceRange().getBegin());
  if (Brace)
    Round.Out.replace(*Brace - 1, Round.Strings.save(Round.Code[*Brace - 1].Text + " : int"));
  return Brace.has_value();
}

} // namespace

bool repairConstant(const Complaint &Fault, unsigned At, const RepairRound &Round) {
  using namespace diag;
  bool Repaired = Fault.Id == err_vla_decl_has_static_storage && useConstantMath(At, Round);
  // One note says that a variable is no constant, and the next says where it is declared.
  bool NeedsConstant = false;
  for (const Complaint &Note : Fault.Notes) {
    const bool WasNeeded =
        std::exchange(NeedsConstant, Note.Id == note_constexpr_ltor_non_constexpr ||
                                         Note.Id == note_constexpr_var_init_non_constant);
    const std::optional<unsigned> Place = Round.File.tokenAt(Note.At);
    if (!Place)
      continue;
    switch (Note.Id) {
    case note_declared_at:
      Repaired |= WasNeeded && makeConstexpr(*Place, Round);
      break;
    case note_previous_decl:
      Repaired |= Fault.Id == err_lambda_impcap && makeConstexpr(*Place, Round);
      break;
    case note_ovl_candidate_explicit_arg_mismatch_named:
    case note_ovl_candidate_explicit_arg_mismatch_unnamed:
      Repaired |= makeArgumentsConstexpr(At, Round);
      break;
    case note_constexpr_function_param_value_unknown:
    case note_constexpr_var_init_non_constant:
      Repaired |= namesStaticMember(Note, *Place, Round) &&
                  nameClassInstead(*Place, Round.Code[*Place].Text, Round);
      break;
    case note_constexpr_this:
      Repaired |= startsWith(Round.Code, *Place, {"this", "->"}) &&
                  nameClassInstead(*Place, "*this", Round);
      break;
    case note_constexpr_invalid_function:
      Repaired |= useConstantMath(*Place, Round);
      break;
    case note_constexpr_large_shift:
    case note_constexpr_lshift_discards:
    case note_constexpr_lshift_of_negative:
    case note_constexpr_overflow:
      Repaired |= wrapAround(*Place, Round);
      break;
    case note_constexpr_unscoped_enum_out_of_range:
      Repaired |= widenEnumeration(Note, Round);
      break;
    default:
      break;
    }
  }
  return Repaired;
}

} // namespace unwarp
