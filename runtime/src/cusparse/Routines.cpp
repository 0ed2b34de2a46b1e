// Exports the calls on plain arrays.
#include "BlockRoutines.h"
#include "FormatRoutines.h"
#include "ProductRoutines.h"
#include "SolverRoutines.h"

using namespace unwarp::sparse;

// A friend defined in a template is the one way to define a plain function whose parameters are a
// pack. Taking its address has it emitted.
#define UNWARP_LEADING(...) __VA_ARGS__ __VA_OPT__(, )
#define UNWARP_CUSPARSE_ROUTINE(Name, Function, Type, Parameters)                                  \
  template <class Signature> struct Name##Routine;                                                 \
  template <class... Params> struct Name##Routine<Status(cusparseHandle_t, Params...)> {           \
    friend Status cusparse##Name(cusparseHandle_t Handle, Params... All) {                         \
      UNWARP_TRY(expect(Handle, "the handle is null", CUSPARSE_STATUS_NOT_INITIALIZED));           \
      return routines::Function(*Handle, UNWARP_LEADING Type All...);                              \
    }                                                                                              \
  };                                                                                               \
  template struct Name##Routine<decltype(cusparse##Name)>;                                         \
  __attribute__((used)) static auto *const Name##Emitted = cusparse##Name;
#define UNWARP_CUSPARSE_INFO(Name, Type)                                                           \
  Status cusparseCreate##Name(Type *Info) { return create(Info); }                                 \
  Status cusparseDestroy##Name(Type Info) { return destroy(Info); }
#include <unwarp/cusparse/routines.def>
