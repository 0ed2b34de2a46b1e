// NVIDIA's headers include more than ours do, and differently in each release. Including all of it
// would slow every file down and take names from programs, so it comes only when it is missed.
#include "Frontend/Dialect/Repairer.h"

#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

struct ImpliedHeader {
  StringRef Path;
  /// Empty for the global one.
  StringRef Namespace;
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
    {"cub/cub.cuh", "", "cub"},
    {"cub/grid/grid_barrier.cuh", "cub", "GridBarrier GridBarrierLifetime"},
    {"cuda/std/type_traits", "", "cuda"},
    {"cuda/atomic", "cuda", "atomic atomic_ref atomic_thread_fence memory_order_relaxed"},
    {"cuda/barrier", "cuda", "aligned_size_t"},
    {"cuda/cmath", "cuda", "ceil_div round_down round_up"},
    {"cuda/functional", "cuda", "maximum minimum proclaim_return_type"},
    {"thrust/tuple.h", "", "thrust"},
    {"thrust/copy.h", "thrust", "copy copy_if copy_n"},
    {"thrust/device_ptr.h", "thrust", "device_pointer_cast device_ptr"},
    {"thrust/distance.h", "thrust", "distance"},
    {"thrust/execution_policy.h", "thrust", "device host seq"},
    {"thrust/extrema.h", "thrust", "max max_element min min_element minmax_element"},
    {"thrust/fill.h", "thrust", "fill fill_n"},
    {"thrust/for_each.h", "thrust", "for_each for_each_n"},
    {"thrust/functional.h", "thrust", "greater less maximum minimum multiplies plus"},
    {"thrust/generate.h", "thrust", "generate"},
    {"thrust/host_vector.h", "thrust", "host_vector"},
    {"thrust/reduce.h", "thrust", "reduce reduce_by_key"},
    {"thrust/scan.h", "thrust", "exclusive_scan inclusive_scan"},
    {"thrust/sequence.h", "thrust", "sequence"},
    {"thrust/sort.h", "thrust", "sort sort_by_key stable_sort stable_sort_by_key"},
    {"thrust/swap.h", "thrust", "swap swap_ranges"},
    {"thrust/system_error.h", "thrust", "system_error"},
    {"thrust/transform.h", "thrust", "transform transform_if"},
    {"thrust/zip_function.h", "thrust", "make_zip_function zip_function"},
    {"thrust/iterator/constant_iterator.h", "thrust", "constant_iterator make_constant_iterator"},
    {"thrust/iterator/counting_iterator.h", "thrust", "counting_iterator make_counting_iterator"},
    {"thrust/iterator/discard_iterator.h", "thrust", "discard_iterator make_discard_iterator"},
    {"thrust/iterator/transform_iterator.h", "thrust",
     "transform_iterator make_transform_iterator"},
    {"thrust/iterator/zip_iterator.h", "thrust", "zip_iterator make_zip_iterator"},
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
  const StringRef Namespace = IsQualified ? Code[At - 2].Text : "";
  for (const ImpliedHeader &Header : ImpliedHeaders)
    if (is_contained(split(Header.Names, ' '), Code[At].Text) &&
        (Header.Namespace == Namespace ||
         (!IsQualified && isUsed(Header.Namespace, Code.take_front(At)))))
      return Header.Path;
  return {};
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
