// NVTX's C++ ranges. Of an event's attributes, only its message is kept.
#ifndef UNWARP_NVTX3_NVTX3_HPP
#define UNWARP_NVTX3_NVTX3_HPP

#include <nvtx3/nvToolsExt.h>
#include <string>

#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3 {
inline namespace v1 {

struct rgb {
  constexpr rgb(uint8_t, uint8_t, uint8_t) {}
};
struct color {
  constexpr color(uint32_t) {}
  constexpr color(rgb) {}
};
struct category {
  explicit constexpr category(uint32_t) {}
};
struct payload {
  template <class T> explicit constexpr payload(T) {}
};

template <class Domain = void> struct registered_string_in {
  explicit registered_string_in(std::string Message) : Text(std::move(Message)) {}
  std::string Text;
};
using registered_string = registered_string_in<>;

class event_attributes {
public:
  template <class... Parts> explicit event_attributes(const Parts &...All) {
    (void)std::initializer_list<int>{(take(All), 0)...};
  }
  const char *text() const { return Text.c_str(); }

private:
  void take(const char *Message) { Text = Message; }
  void take(const std::string &Message) { Text = Message; }
  void take(const event_attributes &Other) { Text = Other.Text; }
  template <class Domain> void take(const registered_string_in<Domain> &Kept) { Text = Kept.Text; }
  void take(color) {}
  void take(category) {}
  void take(payload) {}

  std::string Text;
};

template <class Domain = void> struct scoped_range_in {
  template <class... Parts> explicit scoped_range_in(const Parts &...All) {
    nvtxRangePushA(event_attributes(All...).text());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
  ~scoped_range_in() { nvtxRangePop(); }
};
using scoped_range = scoped_range_in<>;

using range_handle = nvtxRangeId_t;
template <class... Parts> range_handle start_range(const Parts &...All) {
  return nvtxRangeStartA(event_attributes(All...).text());
}
inline void end_range(range_handle Range) { nvtxRangeEnd(Range); }
template <class... Parts> void mark(const Parts &...All) {
  nvtxMarkA(event_attributes(All...).text());
}

} // namespace v1
} // namespace nvtx3

#define NVTX3_FUNC_RANGE() const ::nvtx3::scoped_range UnwarpFunctionRange(__func__)

#endif
