// NVIDIA's headers include more than ours do, and differently in each release. Including all of it
// would slow every file down and take names from programs, so it comes only when it is missed.
#include "Frontend/Dialect/Repairer.h"
#include "Frontend/Dialect/Repairs.h"

#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

struct ImpliedHeader {
  StringRef Path;
  /// Empty for the global one.
  StringRef Namespace;
  /// Empty for any.
  StringRef Names;
};

constexpr ImpliedHeader ImpliedHeaders[] = {
    {"unwarp/intrinsics/old.h", "",
     "all any ballot brkpt dadd dmul double2int double2ll double2uint double2ull float2double "
     "float2int float2uint float_as_uint int2double int2float ll2double mul24 mul64hi mulhi "
     "syncthreads syncthreads_and syncthreads_count syncthreads_or trap uint2double uint2float "
     "uint_as_float ull2double umul24 dsub"},
    {"cuda_bf16.h", "",
     "half half2 __half __half2 __float2half __half2float nv_bfloat16 nv_bfloat162 __nv_bfloat16 "
     "__nv_bfloat162"},
    {"cuda_fp8.h", "", "__nv_fp8_e4m3 __nv_fp8_e5m2"},
    {"array", "std", "array"},
    {"atomic", "std", "atomic"},
    {"functional", "std", "function greater less plus"},
    {"iostream", "std", "cerr cout endl"},
    {"map", "std", "map multimap"},
    {"mutex", "std", "lock_guard mutex unique_lock"},
    {"optional", "std", "optional"},
    {"set", "std", "multiset set"},
    {"stdexcept", "std", "invalid_argument logic_error out_of_range runtime_error"},
    {"string", "std", "stod stof stoi stol stoul string to_string"},
    {"tuple", "std", "make_tuple tie tuple"},
    {"unistd.h", "", "access close getopt getpid optarg optind read sleep sysconf usleep write"},
    {"cub/removed.cuh", "cub",
     "BFI CTA_SYNC Difference DivideAndRoundUp Division Equality Equals If Inequality Int2Type "
     "LaneId Max Min SHL_ADD Sum WARP_SYNC WarpId internal"},
    {"cub/iterator/removed.cuh", "cub",
     "ConstantInputIterator CountingInputIterator DiscardOutputIterator TransformInputIterator"},
    {"cub/grid/grid_barrier.cuh", "cub", "GridBarrier GridBarrierLifetime"},
    {"cub/agent/single_pass_scan_operators.cuh", "cub", "ScanTileState TilePrefixCallbackOp"},
    {"cub/device/device_for.cuh", "cub", "DeviceFor"},
    {"cub/device/device_topk.cuh", "cub", "DeviceTopK"},
    {"cub/device/device_transform.cuh", "cub", "DeviceTransform"},
    {"cub/thread/thread_search.cuh", "cub", "LowerBound UpperBound"},
    {"cub/implied.cuh", "",
     "cub CUB_MAX CUB_MIN CUB_QUOTIENT_CEILING CUB_QUOTIENT_FLOOR "
     "CUB_ROUND_DOWN_NEAREST CUB_ROUND_UP_NEAREST"},
    {"cub/implied.cuh", "cub", ""},
    {"thrust/removed.h", "thrust", "binary_function identity not1 not2 unary_function"},
    {"thrust/implied.h", "", "thrust"},
    {"thrust/implied.h", "thrust", ""},
    {"cuda/implied", "", "cuda"},
    {"cuda/implied", "cuda", ""},
};

bool missesName(const Complaint &Fault) {
  using namespace clang::diag;
  return is_contained<unsigned>(
      {err_no_member, err_no_member_suggest, err_no_member_template, err_no_member_template_suggest,
       err_no_template, err_no_template_suggest, err_typename_nested_not_found,
       err_undeclared_var_use, err_undeclared_var_use_suggest, err_unknown_nested_typename_suggest,
       err_unknown_typename, err_unknown_typename_suggest},
      Fault.Id);
}

bool isUsed(StringRef Namespace, ArrayRef<Token> Code) {
  for (size_t At = 0; At < Code.size(); ++At)
    if (startsWith(Code, At, {"using", "namespace", Namespace}))
      return true;
  return false;
}

} // namespace

StringRef impliedHeader(const Complaint &Fault, unsigned At, const RepairRound &Round) {
  const ArrayRef<Token> Code = Round.Code;
  if (!missesName(Fault) || Code[At - 1].isOneOf(".", "->"))
    return {};
  // The place may be that of the name's qualifier.
  const StringRef Name = StringRef(Fault.Message).split('\'').second.split('\'').first;
  while (!Code[At].is(Name) && startsWith(Code, At + 1, {"::"}) && At + 2 < Code.size())
    At += 2;
  const bool IsQualified = Code[At - 1].is("::") && Code[At - 2].Kind == TokenKind::Word;
  StringRef Namespace = IsQualified ? Code[At - 2].Text : "";
  if (At >= 4 && startsWith(Code, At - 4, {"cuda", "::", "std", "::"}))
    Namespace = "cuda";
  for (const ImpliedHeader &Header : ImpliedHeaders)
    if ((Header.Names.empty() || is_contained(split(Header.Names, ' '), Code[At].Text)) &&
        (Header.Namespace == Namespace ||
         (!IsQualified && isUsed(Header.Namespace, Code.take_front(At)))))
      return Header.Path;
  return {};
}

std::vector<StringRef> foreseenHeaders(ArrayRef<Token> Code) {
  std::vector<StringRef> Found;
  for (size_t At = 2; At < Code.size(); ++At)
    if (!Code[At].Quiet && Code[At - 1].is("::"))
      for (const ImpliedHeader &Header : ImpliedHeaders)
        if (Code[At - 2].is(Header.Namespace) && isBundledName(Header.Path) &&
            is_contained(split(Header.Names, ' '), Code[At].Text))
          Found.push_back(Header.Path);
  return Found;
}

void includeAhead(unsigned At, StringRef Header, const RepairRound &Round) {
  // Every file begins by including the runtime's header.
  unsigned Latest = 0;
  for (unsigned Next = 0; Next < At; ++Next)
    if (Round.Code[Next].opens())
      Next = matchingBracket(Round.Code, Next).value_or(Next);
    else if (Round.Code[Next].Kind == TokenKind::Lines &&
             Round.Code[Next].Text.contains("#include"))
      Latest = Next;
  Round.Out.addLineAfter(Latest, Round.Strings.save("#include <" + Header + ">"));
}

} // namespace unwarp
