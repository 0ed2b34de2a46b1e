// Part of cuda_runtime.h: the C++ overloads of the runtime's calls. They are static because their
// meaning depends on the file's default stream.
#ifndef UNWARP_API_OVERLOADS_H
#define UNWARP_API_OVERLOADS_H

namespace unwarp {

template <class T> inline void **untyped(T **Pointer) { return (void **)(void *)Pointer; }

// A symbol is passed as the variable itself or, in old code, as a string that names it.
template <class T> inline const void *symbolAddress(const T &Symbol) {
  return (const void *)__builtin_addressof(Symbol);
}
const void *symbolOrName(const void *Variable, const char *Name);
inline const void *symbolAddress(const char *const &Symbol) {
  return symbolOrName(&Symbol, Symbol);
}
inline const void *symbolAddress(char *const &Symbol) { return symbolOrName(&Symbol, Symbol); }

template <class T> void deleteObject(void *Object) { delete static_cast<T *>(Object); }

inline cudaMemLocation locationOf(int Ordinal) {
  return {Ordinal == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
          Ordinal == cudaCpuDeviceId ? 0 : Ordinal};
}

cudaError_t bestBlockSize(int *Blocks, int *Threads, const void *Kernel,
                          size_t (*SharedBytes)(void *Context, int Threads), void *Context,
                          int Limit);

#ifdef UNWARP_CXX11
template <class... Params> struct KernelCaller {
  static cudaError_t call(decltype(cudaLaunchKernelExC) *Launch, const cudaLaunchConfig_t *Config,
                          void (*Kernel)(Params...), Params... Values) {
    void *Arguments[] = {(void *)__builtin_addressof(Values)..., nullptr};
    return Launch(Config, (const void *)Kernel, Arguments);
  }
};
#endif

} // namespace unwarp

template <class T> static inline cudaError_t cudaMalloc(T **Pointer, size_t Bytes) {
  return ::cudaMalloc(unwarp::untyped(Pointer), Bytes);
}

template <class T>
static inline cudaError_t cudaMallocManaged(T **Pointer, size_t Bytes,
                                            unsigned Flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged(unwarp::untyped(Pointer), Bytes, Flags);
}

template <class T>
static inline cudaError_t cudaMallocPitch(T **Pointer, size_t *Pitch, size_t RowBytes,
                                          size_t Rows) {
  return ::cudaMallocPitch(unwarp::untyped(Pointer), Pitch, RowBytes, Rows);
}

template <class T>
static inline cudaError_t cudaHostAlloc(T **Pointer, size_t Bytes, unsigned Flags) {
  return ::cudaHostAlloc(unwarp::untyped(Pointer), Bytes, Flags);
}

template <class T>
static inline cudaError_t cudaMallocHost(T **Pointer, size_t Bytes, unsigned Flags = 0) {
  return ::cudaHostAlloc(unwarp::untyped(Pointer), Bytes, Flags);
}

template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T **Mapped, void *Pointer, unsigned Flags) {
  return ::cudaHostGetDevicePointer(unwarp::untyped(Mapped), Pointer, Flags);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **Pointer, size_t Bytes, cudaStream_t Stream) {
  return ::cudaMallocAsync(unwarp::untyped(Pointer), Bytes, Stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **Pointer, size_t Bytes, cudaMemPool_t Pool,
                                          cudaStream_t Stream) {
  return ::cudaMallocFromPoolAsync(unwarp::untyped(Pointer), Bytes, Pool, Stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **Pointer, size_t Bytes, cudaMemPool_t Pool,
                                                  cudaStream_t Stream) {
  return ::cudaMallocFromPoolAsync(unwarp::untyped(Pointer), Bytes, Pool, Stream);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *Event, unsigned Flags) {
  return ::cudaEventCreateWithFlags(Event, Flags);
}

template <class T> static inline cudaError_t cudaGetSymbolAddress(void **Pointer, const T &Symbol) {
  return ::cudaGetSymbolAddress(Pointer, unwarp::symbolAddress(Symbol));
}

template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *Bytes, const T &Symbol) {
  return ::cudaGetSymbolSize(Bytes, unwarp::symbolAddress(Symbol));
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T &Symbol, const void *From, size_t Bytes,
                                             size_t Offset = 0,
                                             cudaMemcpyKind Kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(unwarp::symbolAddress(Symbol), From, Bytes, Offset, Kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyToSymbolAsync(const T &Symbol, const void *From, size_t Bytes, size_t Offset = 0,
                        cudaMemcpyKind Kind = cudaMemcpyHostToDevice, cudaStream_t Stream = 0) {
  return ::cudaMemcpyToSymbolAsync(unwarp::symbolAddress(Symbol), From, Bytes, Offset, Kind,
                                   Stream);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *To, const T &Symbol, size_t Bytes,
                                               size_t Offset = 0,
                                               cudaMemcpyKind Kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(To, unwarp::symbolAddress(Symbol), Bytes, Offset, Kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyFromSymbolAsync(void *To, const T &Symbol, size_t Bytes, size_t Offset = 0,
                          cudaMemcpyKind Kind = cudaMemcpyDeviceToHost, cudaStream_t Stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(To, unwarp::symbolAddress(Symbol), Bytes, Offset, Kind,
                                     Stream);
}

// Leading parameters come in parentheses, and then their names.
#define UNWARP_LIST(...) __VA_ARGS__
#define UNWARP_SYMBOL_NODE(name, Leading, Names)                                                   \
  template <class T>                                                                               \
  static inline cudaError_t name##ToSymbol(UNWARP_LIST Leading, const T &Symbol, const void *From, \
                                           size_t Bytes, size_t Offset, cudaMemcpyKind Kind) {     \
    return ::name##ToSymbol(UNWARP_LIST Names, unwarp::symbolAddress(Symbol), From, Bytes, Offset, \
                            Kind);                                                                 \
  }                                                                                                \
  template <class T>                                                                               \
  static inline cudaError_t name##FromSymbol(UNWARP_LIST Leading, void *To, const T &Symbol,       \
                                             size_t Bytes, size_t Offset, cudaMemcpyKind Kind) {   \
    return ::name##FromSymbol(UNWARP_LIST Names, To, unwarp::symbolAddress(Symbol), Bytes, Offset, \
                              Kind);                                                               \
  }
UNWARP_SYMBOL_NODE(cudaGraphAddMemcpyNode, (UNWARP_NEW_NODE), (Node, Graph, After, Count))
UNWARP_SYMBOL_NODE(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t Node), (Node))
UNWARP_SYMBOL_NODE(cudaGraphExecMemcpyNodeSetParams, (cudaGraphExec_t Exec, cudaGraphNode_t Node),
                   (Exec, Node))
#undef UNWARP_SYMBOL_NODE
#undef UNWARP_LIST

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *Object, T *Owned,
                                               unsigned References, unsigned Flags) {
  return ::cudaUserObjectCreate(Object, Owned, unwarp::deleteObject<T>, References, Flags);
}

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t Stream, T *Pointer,
                                                   size_t Bytes = 0,
                                                   unsigned Flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(Stream, (void *)Pointer, Bytes, Flags);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *To, U *const *From, const size_t *Bytes,
                                               size_t Count, cudaMemcpyAttributes *Attributes,
                                               size_t *Starts, size_t AttributeCount,
                                               cudaStream_t Stream) {
  return ::cudaMemcpyBatchAsync((void *const *)To, (const void *const *)From, Bytes, Count,
                                Attributes, Starts, AttributeCount, Stream);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *To, U *const *From, const size_t *Bytes,
                                               size_t Count, cudaMemcpyAttributes Attributes,
                                               cudaStream_t Stream) {
  size_t Start = 0;
  return ::cudaMemcpyBatchAsync(To, From, Bytes, Count, &Attributes, &Start, 1, Stream);
}

#define UNWARP_PREFETCH_BATCH(name)                                                                \
  template <class T>                                                                               \
  static inline cudaError_t name(T **Pointers, size_t *Bytes, size_t Count,                        \
                                 cudaMemLocation *Locations, size_t *Starts, size_t LocationCount, \
                                 unsigned long long Flags, cudaStream_t Stream) {                  \
    return ::name(unwarp::untyped(Pointers), Bytes, Count, Locations, Starts, LocationCount,       \
                  Flags, Stream);                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  static inline cudaError_t name(T **Pointers, size_t *Bytes, size_t Count,                        \
                                 cudaMemLocation Location, unsigned long long Flags,               \
                                 cudaStream_t Stream) {                                            \
    size_t Start = 0;                                                                              \
    return ::name(Pointers, Bytes, Count, &Location, &Start, 1, Flags, Stream);                    \
  }
UNWARP_PREFETCH_BATCH(cudaMemPrefetchBatchAsync)
UNWARP_PREFETCH_BATCH(cudaMemDiscardAndPrefetchBatchAsync)
#undef UNWARP_PREFETCH_BATCH

template <class T>
static inline cudaError_t cudaLibraryGetGlobal(T **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                               const char *Name) {
  return ::cudaLibraryGetGlobal(unwarp::untyped(Pointer), Bytes, Library, Name);
}

template <class T>
static inline cudaError_t cudaLibraryGetManaged(T **Pointer, size_t *Bytes, cudaLibrary_t Library,
                                                const char *Name) {
  return ::cudaLibraryGetManaged(unwarp::untyped(Pointer), Bytes, Library, Name);
}

template <class T> static inline cudaError_t cudaGetKernel(cudaKernel_t *Handle, T *Kernel) {
  return ::cudaGetKernel(Handle, (const void *)Kernel);
}

template <class T>
static inline cudaError_t cudaLaunchKernel(T *Kernel, dim3 Blocks, dim3 Threads, void **Arguments,
                                           size_t SharedBytes = 0, cudaStream_t Stream = 0) {
  return ::cudaLaunchKernel((const void *)Kernel, Blocks, Threads, Arguments, SharedBytes, Stream);
}

template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T *Kernel, dim3 Blocks, dim3 Threads,
                                                      void **Arguments, size_t SharedBytes = 0,
                                                      cudaStream_t Stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void *)Kernel, Blocks, Threads, Arguments,
                                       SharedBytes, Stream);
}

#ifdef UNWARP_CXX11
template <class... Params, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *Config,
                                             void (*Kernel)(Params...), Arguments &&...Values) {
  return unwarp::KernelCaller<Params...>::call(cudaLaunchKernelExC, Config, Kernel,
                                               static_cast<Arguments &&>(Values)...);
}

template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *Config, cudaKernel_t Kernel,
                                             Arguments &&...Values) {
  void *Addresses[] = {(void *)__builtin_addressof(Values)..., nullptr};
  return cudaLaunchKernelExC(Config, Kernel, Addresses);
}
#endif

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes, T *Kernel) {
  return ::cudaFuncGetAttributes(Attributes, (const void *)Kernel);
}

template <class T> static inline cudaError_t cudaFuncGetName(const char **Name, T *Kernel) {
  return ::cudaFuncGetName(Name, (const void *)Kernel);
}

template <class T>
static inline cudaError_t cudaFuncSetAttribute(T *Kernel, cudaFuncAttribute Attribute, int Value) {
  return ::cudaFuncSetAttribute((const void *)Kernel, Attribute, Value);
}

template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T *Kernel, cudaFuncCache Config) {
  return ::cudaFuncSetCacheConfig((const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T *Kernel, cudaSharedMemConfig Config) {
  return ::cudaFuncSetSharedMemConfig((const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, T Kernel,
                                                                        int Threads,
                                                                        size_t SharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(Blocks, (const void *)Kernel, Threads,
                                                         SharedBytes);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks, T Kernel, int Threads,
                                                       size_t SharedBytes, unsigned Flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Blocks, (const void *)Kernel,
                                                                  Threads, SharedBytes, Flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *SharedBytes, T *Kernel,
                                                                    int Blocks, int Threads) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(SharedBytes, (const void *)Kernel, Blocks,
                                                     Threads);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int *Clusters, T *Kernel,
                                                         const cudaLaunchConfig_t *Config) {
  return ::cudaOccupancyMaxActiveClusters(Clusters, (const void *)Kernel, Config);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int *Blocks, T *Kernel,
                                                               const cudaLaunchConfig_t *Config) {
  return ::cudaOccupancyMaxPotentialClusterSize(Blocks, (const void *)Kernel, Config);
}

#ifdef UNWARP_CXX11
template <class Function, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *Blocks, int *Threads, T Kernel,
                                               Function SharedBytes, int Limit = 0) {
  auto Call = [](void *Context, int Count) -> size_t { return (*(Function *)Context)(Count); };
  return unwarp::bestBlockSize(Blocks, Threads, (const void *)Kernel, Call, &SharedBytes, Limit);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads, T Kernel,
                                                             size_t SharedBytes = 0,
                                                             int Limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      Blocks, Threads, Kernel, [=](int) { return SharedBytes; }, Limit);
}

// The flags concern a cache that only GPUs have.
template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *Blocks, int *Threads, T Kernel,
                                            size_t SharedBytes = 0, int Limit = 0, unsigned = 0) {
  return cudaOccupancyMaxPotentialBlockSize(Blocks, Threads, Kernel, SharedBytes, Limit);
}

template <class Function, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *Blocks, int *Threads, T Kernel, Function SharedBytes, int Limit = 0, unsigned = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(Blocks, Threads, Kernel, SharedBytes,
                                                        Limit);
}
#endif

#include <unwarp/api/old_overloads.h>

#endif
