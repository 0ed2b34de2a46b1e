// The names that a file gets from unwarp's headers, and would not get from NVIDIA's.
#include "Frontend/Strict/Rules.h"

#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace unwarp::strict {
namespace {

/// What CUDA 13's headers include, as the host compiler's `-M` lists it. Each file gets the first.
struct ToolkitHeader {
  const char *Names;
  StringRef Brings;
};

constexpr ToolkitHeader ToolkitHeaders[] = {
    {"cuda_runtime.h", "ctype.h limits.h stdlib.h string.h time.h math.h cmath new utility"},
    {"cuda_{runtime_api,profiler_api}.h device_{launch_parameters,functions}.h vector_types.h "
     "unwarp/kernel.h math_constants.h cuComplex.h cufft.h curand{,_kernel}.h nvrtc.h",
     ""},
    {"cuda.h cuda_pipeline.h", "stdint.h"},
    {"cuda_{fp16,bf16}.h mma.h", "cuda_fp16.h"},
    {"cublas_v2.h", "stdint.h cuda_fp16.h"},
    {"cublasLt.h cusparse.h cusolverDn.h", "inttypes.h stdio.h cuda_fp16.h"},
};

bool isHalfType(StringRef Name) {
  static const NameSet Types = "{,__}half{,2} {,__}nv_bfloat16{,2}";
  return Types.contains(Name);
}

/// Finds the tokens that name something which only a header declares.
class HeaderNames : public UserCodeVisitor {
public:
  HeaderNames(const Review &R, llvm::DenseSet<uint64_t> &Origins)
      : UserCodeVisitor(R), Origins(Origins) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return note(*Use->getDecl(), Use->getLocation());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return note(*Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override { return note(*Use.getDecl(), Use.getNameLoc()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Use) override {
    const TemplateDecl *Template = Use.getTypePtr()->getTemplateName().getAsTemplateDecl();
    return !Template || note(*Template, Use.getTemplateNameLoc());
  }

private:
  bool note(const NamedDecl &Named, SourceLocation At) {
    const StringRef Name = identifierOf(Named);
    const std::optional<unsigned> Index = R.File.tokenAt(At);
    // Each compiler has its own reserved names.
    if (!Index || !R.File.tokens()[*Index].is(Name) ||
        (Name.starts_with("_") && Name != "__assert_fail" && !isHalfType(Name)) ||
        llvm::any_of(Named.redecls(),
                     [&](const Decl *Each) { return R.File.isUserText(Each->getLocation()); }))
      return true;
    const auto IsSystems = [&](const Decl *Each) {
      return R.File.environment().isHostHeader(R.File.position(Each->getLocation()).File);
    };
    if (isHalfType(Name) ? R.File.isInRuntime(Named.getLocation())
                         : llvm::any_of(Named.redecls(), IsSystems))
      Origins.insert(R.File.tokens()[*Index].Origin);
    return true;
  }

  llvm::DenseSet<uint64_t> &Origins;
};

/// The file's directives, with what NVIDIA's headers bring in place of those. Nothing if we do not
/// know that of each.
std::optional<std::string> directivesForHost(const Review &R) {
  const Environment &Around = R.File.environment();
  std::string Text;
  for (const Token &Lines : R.Written) {
    if (Lines.Quiet && Around.isBundledHeader(Lines.File))
      return std::nullopt;
    if (Lines.Kind != TokenKind::Lines)
      continue;
    for (const StringRef Line : llvm::split(Lines.Text, '\n')) {
      const StringRef Header = Line.split("#include <").second.split('>').first;
      const auto *Known = llvm::find_if(ToolkitHeaders, [&](const ToolkitHeader &Each) {
        return !Header.empty() && NameSet(Each.Names).contains(Header);
      });
      if (Known == std::end(ToolkitHeaders)) {
        if (Line.contains(Around.RuntimeDir) ||
            (!Header.empty() && llvm::sys::fs::exists(Around.RuntimeDir + "/" + Header)))
          return std::nullopt;
        Text += Line.str() + "\n";
        continue;
      }
      for (const StringRef Brought : llvm::split(Known->Brings, ' '))
        if (Brought == "cuda_fp16.h")
          Text += "half half2 __half __half2 nv_bfloat16 nv_bfloat162 __nv_bfloat16 "
                  "__nv_bfloat162\n";
        else if (!Brought.empty())
          Text += "#include <" + Brought.str() + ">\n";
    }
  }
  return Text;
}

} // namespace

void checkIncludes(const Review &Host, const Review *Device) {
  std::optional<std::string> Question = directivesForHost(Host);
  if (!Question)
    return;
  // nvcc reads the bodies of device functions in the host's view too, and we do not.
  llvm::DenseSet<uint64_t> Origins;
  HeaderNames(Host, Origins).run();
  if (Device)
    HeaderNames(*Device, Origins).run();

  std::vector<const Token *> Uses;
  llvm::StringSet<> Missing;
  for (const Token &Use : Host.Written) {
    if (Use.Kind != TokenKind::Word || !Origins.contains(Use.Origin))
      continue;
    Uses.push_back(&Use);
    // To the host compiler it may be a macro.
    if (Missing.insert(Use.Text).second)
      *Question += ("#ifdef " + Use.Text + "\n\"" + Use.Text + "\"\n#endif\n").str();
  }
  const std::string Answer =
      Uses.empty() ? "" : Host.File.environment().PreprocessOnHost(*Question);
  if (Answer.empty())
    return;
  for (StringRef Rest = Answer; !Rest.empty() && !Missing.empty();) {
    const StringRef Word = Rest.take_while([](char C) { return isAsciiIdentifierContinue(C); });
    Missing.erase(Word);
    Rest = Rest.substr(Word.size() + 1);
  }
  for (const Token *Use : Uses)
    if (Missing.erase(Use->Text))
      Host.Report.error(Use->position(), "'" + (Use->is("__assert_fail") ? "assert" : Use->Text) +
                                             "' needs an #include; CUDA 13's headers do not "
                                             "declare it here [--strict]");
}

} // namespace unwarp::strict
