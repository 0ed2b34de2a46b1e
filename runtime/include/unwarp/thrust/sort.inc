// Thrust's sorts: by radix for numbers in their usual order, as on a GPU, and else by merging.
// <thrust/system/cuda/detail/sort.h> includes this inside Thrust's back end.

template <class Compare, template <class> class Standard, template <class> class Own, class Key>
constexpr bool IsOneOf =
    std::is_same_v<Compare, Standard<Key>> || std::is_same_v<Compare, Standard<void>> ||
    std::is_same_v<Compare, Own<Key>> || std::is_same_v<Compare, Own<void>>;

template <class Compare, class Key>
constexpr bool IsDescending = IsOneOf<Compare, std::greater, ::cuda::std::greater, Key>;

template <class Iterator, class Compare, class Key = ValueOf<Iterator>>
constexpr bool SuitsRadix =
    std::is_arithmetic_v<Key> && sizeof(Key) <= 8 &&
    thrust::is_contiguous_iterator<Iterator>::value &&
    (IsOneOf<Compare, std::less, ::cuda::std::less, Key> || IsDescending<Compare, Key>);

template <class Compare, class Key, class Value>
void sortByRadix(Key *Keys, Value *Values, Index Count, void *Spare) {
  const std::unique_ptr<Value[]> SpareValues(Values ? new Value[Count] : nullptr);
  unwarp::parallel::radixSort<Key, Value>({Keys, Values}, {Keys, Values},
                                          {static_cast<Key *>(Spare), SpareValues.get()}, Count,
                                          {0, 8 * sizeof(Key), IsDescending<Compare, Key>});
}

struct Sort {
  template <class Keys, class Compare>
  static void run(void *Spare, Keys First, Index Count, Compare &Less) {
    if constexpr (SuitsRadix<Keys, Compare>)
      sortByRadix<Compare>(unwrapped(First), static_cast<char *>(nullptr), Count, Spare);
    else if constexpr (thrust::is_contiguous_iterator<Keys>::value)
      unwarp::parallel::mergeSort(unwrapped(First), Count,
                                  thrust::detail::wrapped_function<Compare, bool>{Less});
    else
      unwarp::parallel::mergeSortKeys(First, Count, Less);
  }

  template <class Keys, class Compare, class Values>
  static void run(void *Spare, Keys First, Index Count, Compare &Less, Values Carried) {
    if constexpr (SuitsRadix<Keys, Compare> && thrust::is_contiguous_iterator<Values>::value &&
                  std::is_default_constructible_v<ValueOf<Values>>)
      sortByRadix<Compare>(unwrapped(First), unwrapped(Carried), Count, Spare);
    else
      unwarp::parallel::mergeSortPairs(unwrapped(First), unwrapped(Carried), Count, Less);
  }
};

// The spare keys come from the policy, which may have an allocator.
template <class Derived, class Keys, class Compare, class... Values>
void startSort(execution_policy<Derived> &Policy, Keys First, Index Count, Compare Less,
               Values... Carried) {
  void *Spare = nullptr;
  if (Count <= 1)
    return;
  if constexpr (SuitsRadix<Keys, Compare>) {
    const auto [Room, Given] = thrust::get_temporary_buffer<ValueOf<Keys>>(Policy, Count);
    if (Given < Count)
      return throw_on_error(cudaErrorMemoryAllocation, "no room to sort in");
    Spare = thrust::raw_pointer_cast(Room);
    start<Sort>(Policy, Spare, First, Count, Less, Carried...);
    thrust::return_temporary_buffer(Policy, Room, Given);
  } else {
    start<Sort>(Policy, Spare, First, Count, Less, Carried...);
  }
}

template <class Derived, class Keys, class Compare>
void stable_sort(execution_policy<Derived> &Policy, Keys First, Keys Last, Compare Less) {
  startSort(Policy, First, Last - First, Less);
}

template <class Derived, class Keys, class Values, class Compare>
void stable_sort_by_key(execution_policy<Derived> &Policy, Keys First, Keys Last, Values Carried,
                        Compare Less) {
  startSort(Policy, First, Last - First, Less, Carried);
}
