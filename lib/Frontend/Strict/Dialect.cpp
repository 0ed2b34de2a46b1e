// The slips that unwarp repairs, as far as nvcc or its host compiler refuses them.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Strict.h"

#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace unwarp {
namespace strict {
namespace {

/// The token after a name such as `a::b<c>::d`.
unsigned afterQualifiedName(ArrayRef<Token> Code, unsigned At) {
  for (int Angles = 0; At + 1 < Code.size() && !Code[At].is(";"); ++At) {
    Angles += int(Code[At].is("<")) - int(Code[At].is(">")) - 2 * int(Code[At].is(">>"));
    if (Angles <= 0 && !Code[At].isOneOf("::", "template") && !Code[At + 1].isOneOf("::", "<"))
      return At + 1;
  }
  return At;
}

/// nvcc does without `typename` in an expression, and ahead of a member's definition.
bool needsTypename(ArrayRef<Token> Code, unsigned Type) {
  unsigned Next = afterQualifiedName(Code, Type);
  if (Code[Next].isOneOf("(", "{"))
    return false;
  while (Code[Next].isOneOf("*", "&", "&&", "const"))
    ++Next;
  return Code[Next].Kind != TokenKind::Word ||
         llvm::none_of(Code.slice(Next, afterQualifiedName(Code, Next) - Next),
                       [](const Token &Each) { return Each.is("::"); });
}

bool isRefusedByNvcc(const Complaint &Fault, ArrayRef<Token> Code, unsigned At,
                     const StrictOptions &Options) {
  using namespace diag;
  switch (Fault.Id) {
  case ext_dynamic_exception_spec:
    return !Options.BeforeCxx17;
  case compat_pre_cxx20_implicit_typename:
  case err_template_arg_must_be_type_suggest:
    return needsTypename(Code, At);
  case err_typename_missing:
    // It may be an argument of a function's template, which nvcc reads once it is instantiated.
    return needsTypename(Code, At) && !Code[afterQualifiedName(Code, At)].isOneOf(",", ">", ">>");
  default:
    return false;
  }
}

bool isRefusedByHostCompiler(const Complaint &Fault, const StrictOptions &Options) {
  using namespace diag;
  switch (Fault.Id) {
  case ext_increment_bool:
    return !Options.BeforeCxx17;
  case err_typecheck_ordered_comparison_of_pointer_and_zero:
    return true;
  case err_bad_reinterpret_cast_small_int:
  case err_typecheck_comparison_of_pointer_integer:
  case err_switch_into_protected_scope:
  case err_goto_into_protected_scope:
    return !Options.PermissiveHost;
  default:
    return false;
  }
}

/// The host compiler is not shown device code, and a template may have no other instantiation.
bool reachesHostCompiler(SourceLocation At, const ParsedFile &File) {
  const Inventory Declared = takeInventory(File);
  return llvm::none_of(Declared.Functions, [&](const FunctionDecl *Function) {
    return SourceRange(Function->getLocation(), Function->getEndLoc()).fullyContains(At) &&
           (saysDeviceOnly(*Function) || Function->isDependentContext());
  });
}

} // namespace
} // namespace strict

void refuseRepairs(const ParsedFile &File, bool ServesHost, const StrictOptions &Options,
                   Diagnostics &Report) {
  using namespace strict;
  const ArrayRef<Token> Code = File.tokens();
  for (const Complaint &Fault : File.complaints()) {
    const std::optional<unsigned> At = File.tokenAt(Fault.At);
    // Both compilers let more pass in a system header.
    if (!At || Code[*At].Quiet)
      continue;
    if (isRefusedByNvcc(Fault, Code, *At, Options) ||
        (ServesHost && isRefusedByHostCompiler(Fault, Options) &&
         reachesHostCompiler(Fault.At, File)))
      Report.error(File.position(Fault.At), Fault.Message + " [--strict]");
  }
}

} // namespace unwarp
