// How Thrust reaches device memory, and when it has to wait for it.
// <thrust/system/cuda/detail/cpu_memory.h> includes this inside Thrust's back end.

using unwarp::parallel::WorkScope;
template <class Iterator> using ValueOf = thrust::detail::it_value_t<Iterator>;

// Work that touches both host and device ranges is ordered as device work.
template <class Device, class Host>
Device &select_system(const execution_policy<Device> &System, const cpp::execution_policy<Host> &) {
  return thrust::detail::derived_cast(const_cast<execution_policy<Device> &>(System));
}

template <class Host, class Device>
Device &select_system(const cpp::execution_policy<Host> &Other,
                      const execution_policy<Device> &System) {
  return cuda_cub::select_system(System, Other);
}

template <class Derived> cudaStream_t streamOf(execution_policy<Derived> &Policy) {
  return unwarp::parallel::resolve(cuda_cub::stream(Policy));
}

// Most calls return when they are done, so each waits for its turn and then runs on its caller.
inline void awaitStream(cudaStream_t Stream) {
  // The empty task makes the stream wait for the default stream, as real work would.
  throw_on_error(unwarp::enqueue(Stream, [] {}), "cannot use the stream");
  throw_on_error(cudaStreamSynchronize(Stream), "earlier work on the device failed");
}

// The device's side has the empty form, so that kernels which use a device_ptr stay optimized.
template <class Derived> void awaitTurn([[maybe_unused]] execution_policy<Derived> &Policy) {
#ifndef __UNWARP_PARSE__
  if (!::unwarp::insideDeviceCode())
    awaitStream(streamOf(Policy));
#endif
}

// Lives as long as the host uses single items of the device's, once it is the stream's turn.
class ItemAccess {
public:
  template <class Derived> explicit ItemAccess([[maybe_unused]] execution_policy<Derived> &Policy)
#ifndef __UNWARP_PARSE__
      : Call((awaitTurn(Policy), streamOf(Policy)), nullptr)
#endif
  {
  }

private:
#ifndef __UNWARP_PARSE__
  unwarp::ProfiledCall Call;
#endif
};

// Has --check see the item in the stream's next work, if the pointer's type says it is the device's.
template <class Pointer>
void declareItem([[maybe_unused]] unwarp::Operand::Use Is, [[maybe_unused]] Pointer Item) {
#ifndef __UNWARP_PARSE__
  if constexpr (std::is_same_v<typename thrust::iterator_system<Pointer>::type, tag>)
    if (!::unwarp::insideDeviceCode())
      unwarp::declareOperand(
          {"an item", Is, (const void *)thrust::raw_pointer_cast(Item), sizeof(ValueOf<Pointer>)});
#endif
}

template <class Derived, class Pointer>
ValueOf<Pointer> get_value(execution_policy<Derived> &Policy, Pointer From) {
  cuda_cub::declareItem(unwarp::Operand::Read, From);
  [[maybe_unused]] const ItemAccess Mine(Policy);
  return *thrust::raw_pointer_cast(From);
}

template <class Derived, class Target, class Source>
void assign_value(execution_policy<Derived> &Policy, Target To, Source From) {
  cuda_cub::declareItem(unwarp::Operand::Written, To);
  [[maybe_unused]] const ItemAccess Mine(Policy);
  *thrust::raw_pointer_cast(To) = *thrust::raw_pointer_cast(From);
}

template <class Derived, class First, class Second>
void iter_swap(execution_policy<Derived> &Policy, First A, Second B) {
  [[maybe_unused]] const ItemAccess Mine(Policy);
  using ::cuda::std::swap;
  swap(*thrust::raw_pointer_cast(A), *thrust::raw_pointer_cast(B));
}
