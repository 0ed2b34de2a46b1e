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
void sortByRadix(Key *Keys, Value *Values, Index Count) {
  const std::unique_ptr<Key[]> SpareKeys(new Key[Count]);
  const std::unique_ptr<Value[]> SpareValues(Values ? new Value[Count] : nullptr);
  unwarp::parallel::radixSort<Key, Value>({Keys, Values}, {Keys, Values},
                                          {SpareKeys.get(), SpareValues.get()}, Count,
                                          {0, 8 * sizeof(Key), IsDescending<Compare, Key>});
}

struct Sort {
  template <class Keys, class Compare> static void run(Keys First, Index Count, Compare &Less) {
    if constexpr (SuitsRadix<Keys, Compare>)
      sortByRadix<Compare>(unwrapped(First), static_cast<char *>(nullptr), Count);
    else if constexpr (thrust::is_contiguous_iterator<Keys>::value)
      unwarp::parallel::mergeSort(unwrapped(First), Count,
                                  thrust::detail::wrapped_function<Compare, bool>{Less});
    else
      unwarp::parallel::mergeSortKeys(First, Count, Less);
  }

  template <class Keys, class Compare, class Values>
  static void run(Keys First, Index Count, Compare &Less, Values Carried) {
    if constexpr (SuitsRadix<Keys, Compare> && thrust::is_contiguous_iterator<Values>::value &&
                  std::is_default_constructible_v<ValueOf<Values>>)
      sortByRadix<Compare>(unwrapped(First), unwrapped(Carried), Count);
    else
      unwarp::parallel::mergeSortPairs(unwrapped(First), unwrapped(Carried), Count, Less);
  }
};

template <class Derived, class Keys, class Compare>
void stable_sort(execution_policy<Derived> &Policy, Keys First, Keys Last, Compare Less) {
  start<Sort>(Policy, First, Index(Last - First), Less);
}

template <class Derived, class Keys, class Values, class Compare>
void stable_sort_by_key(execution_policy<Derived> &Policy, Keys First, Keys Last, Values Carried,
                        Compare Less) {
  start<Sort>(Policy, First, Index(Last - First), Less, Carried);
}
