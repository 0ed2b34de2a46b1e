// What host code tells the checker, under --check. Files of C++98 include it too.
#ifndef UNWARP_CHECK_HOST_H
#define UNWARP_CHECK_HOST_H

namespace unwarp {
namespace check {

// Turns the checks on. The frames of headers beside this one are not the user's.
void start(const char *Header);

// Under -deviceemu, the device's memory is the host's.
void allowHostAccesses();

// Ends the process at once, with a failure if anything has been found.
__attribute__((noreturn)) void leave(int Status);

// The program has not looked at what a call returned. Only the runtime API has a last error.
void ignoreError(int Error);
void ignoreStatus(const char *Call, int Status);

// The host gives its own address of a device variable to a kernel or a copy.
void passHostsAddress(const char *Variable);

// `call;` becomes `call, IgnoredError();`.
struct IgnoredError {};
struct IgnoredStatus {
  const char *Call;
};
template <class Error>
__attribute__((always_inline)) inline void operator,(Error Returned, IgnoredError) {
  if (int(Returned) != 0)
    ignoreError(int(Returned));
}
template <class Status>
__attribute__((always_inline)) inline void operator,(Status Returned, IgnoredStatus By) {
  if (int(Returned) != 0)
    ignoreStatus(By.Call, int(Returned));
}

// Tells of a device variable that shares its pages with nothing, so that they can be protected.
class OwnPages {
public:
  explicit OwnPages(const volatile void *Variable);
  ~OwnPages();

private:
  OwnPages(const OwnPages &);

  const volatile void *Variable;
};

} // namespace check
} // namespace unwarp

#endif
