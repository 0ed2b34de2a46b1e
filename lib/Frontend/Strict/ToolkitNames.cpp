// What unwarp's headers have, and CUDA 13's lack: altogether, or for an architecture.
#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp::strict {
namespace {

bool isDroppedHeader(StringRef Name) {
  static const NameSet Dropped =
      "cutil*.h cuda_{texture,surface}_types.h {surface,texture_fetch}_functions.h sm_1[123]_*.h "
      "nvToolsExt*.h cub/grid/grid_barrier.cuh cub/device/device_spmv.cuh "
      "cub/iterator/{transform_input,tex_ref_input,discard_output,constant_input,counting_input}_* "
      "thrust/system/cuda/{future.h,experimental/*,detail/guarded_cuda_runtime_api.h}";
  return Dropped.contains(Name);
}

bool isDropped(const NamedDecl &Named, const Review &R) {
  // These have nothing but old names and old overloads.
  static const NameSet Headers = "*/unwarp/{api/old_overloads,intrinsics/old,texture/references}.h";
  static const NameSet Names =
      "cudaThread* cudaConfigureCall cudaLaunch cudaSetupArgument "
      "cuda{Bind,Unbind}{Texture,Surface}* "
      "cudaGet{TextureAlignmentOffset,TextureReference,SurfaceReference} "
      "{texture,surface}Reference "
      "cudaDevAttr{CooperativeMultiDeviceLaunch,GenericCompressionSupported,HandleType*,"
      "VirtualMemoryManagementSupported} "
      "cudaDeviceProp::{clockRate,memoryClockRate,singleToDoublePrecisionPerfRatio,computeMode,"
      "maxTexture1DLinear,kernelExecTimeoutEnabled,deviceOverlap,cooperativeMultiDeviceLaunch} "
      "cudaPointerAttributes::{memoryType,isManaged} "
      "cu[A-Z]*_v1 cuCtxCreate_v[23] cuGraphInstantiate_v2 cuStreamGetCaptureInfo_v2 "
      "CU_COMPUTEMODE_EXCLUSIVE __shfl{,_up,_down,_xor} __{,u}int2double_r[duz] float_as_int "
      "int_as_float saturate CUFFT_{INCOMPLETE_PARAMETER_LIST,LICENSE_ERROR,PARSE_ERROR} "
      "CUSPARSE_{ALG*,COOM[MV]_ALG*,CSRM[MV]_ALG*,CSR2CSC_ALG2,M[MV]_ALG_DEFAULT} "
      "cusparse[SDCZ]{axpyi,csc2dense,csr2csc,csr2dense,csrgeam,csrgemm,csric0,csrilu0,csrm[mv]*,"
      "csrs[mv]*,dense2cs[cr],dot*,gthr*,gtsv,gtsvStridedBatch,gtsv_nopivot,roti,sctr} "
      "cusparse{Create,Destroy}{Csrs[mv]2,SolveAnalysis}Info cusparseCsrmvEx* "
      "cusparseXcsr{geamNnz,gemmNnz,s[mv]2_zeroPivot}";
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  const StringRef Name = identifierOf(Named);
  if (Function && Name == "cuCtxCreate")
    return Function->getNumParams() == 3;
  // CUDA 13 keeps these two in their old form, for C++.
  if (Name == "cudaGraphInstantiate" || Name == "cudaGraphExecUpdate")
    return false;
  return Names.contains(Named.getQualifiedNameAsString()) ||
         Headers.contains(R.File.position(Named.getLocation()).File);
}

bool mentions(QualType Type, StringRef Name) {
  return StringRef(Type.getCanonicalType().getAsString()).contains(Name);
}

/// The first architecture that has it, or 0.
unsigned archOf(const NamedDecl &Named) {
  static const NameSet Since80 =
      "__reduce_*_sync __nv_associate_access_property __nv_memcpy_async_shared_global_*";
  static const NameSet Since90 =
      "__cluster* __is{Cluster,Cta}Shared __threadfence_cluster this_cluster cluster_group "
      "cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion";
  static const NameSet Since100 = "__f{add,mul,fma}2_r[dnuz]";
  const StringRef Name = identifierOf(Named);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Named)) {
    const QualType Result = Function->getReturnType();
    if (Name.starts_with("atomicAdd") && (mentions(Result, "float2") || mentions(Result, "float4")))
      return 900;
    if ((Name.starts_with("__hfma") || Name == "__hcmadd") && mentions(Result, "bfloat"))
      return 800;
  }
  if (const auto *Fragment = dyn_cast<ClassTemplateSpecializationDecl>(&Named);
      Fragment && Name == "fragment")
    for (const TemplateArgument &Argument : Fragment->getTemplateArgs().asArray())
      if (Argument.getKind() == TemplateArgument::Type &&
          llvm::any_of(std::array{"bfloat", "tf32", "double"},
                       [&](StringRef Type) { return mentions(Argument.getAsType(), Type); }))
        return 800;
  return Since80.contains(Name)    ? 800
         : Since90.contains(Name)  ? 900
         : Since100.contains(Name) ? 1000
                                   : 0;
}

class NameRules : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return check(*Use->getDecl(), Use->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *Use) override {
    return check(*Use->getMemberDecl(), Use->getMemberLoc());
  }
  bool VisitDeclaratorDecl(const DeclaratorDecl *Declared) override {
    const TagDecl *Tag =
        Declared->getType().getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
    return !Tag || check(*Tag, Declared->getLocation());
  }

private:
  struct Availability {
    bool IsDropped = false;
    unsigned Arch = 0;
  };

  bool check(const NamedDecl &Named, SourceLocation At) {
    if (!R.File.isInRuntime(Named.getLocation()))
      return true;
    const auto [Entry, IsNew] = Known.try_emplace(&Named);
    if (IsNew)
      Entry->second = {isDropped(Named, R), archOf(Named)};
    // What inline PTX has become is judged as PTX.
    const std::optional<unsigned> Origin = R.originOf(At);
    if (!Origin || R.Written[*Origin].Text.contains("asm"))
      return true;
    const std::string Name = "'" + Named.getNameAsString() + "'";
    if (Entry->second.IsDropped)
      R.error(At, "CUDA 13 has no " + Name + (isa<FunctionDecl>(Named) ? " of this form" : ""));
    R.requireArch(At, Name, Entry->second.Arch);
    return true;
  }

  llvm::DenseMap<const NamedDecl *, Availability> Known;
};

} // namespace

void checkToolkitNames(const Review &R) {
  for (const Token &Line : R.Written)
    if (const StringRef Header = Line.Text.split("#include <").second.split('>').first;
        Line.Kind == TokenKind::Lines && isDroppedHeader(Header) &&
        !R.File.environment().isBundledHeader(Line.File))
      R.Report.error(Line.position(), "CUDA 13 has no header '" + Header + "' [--strict]");
  NameRules(R).run();
}

} // namespace unwarp::strict
