// Runs a library's algorithm as device code, and with it the functors that it is given.
#ifndef UNWARP_TASK_H
#define UNWARP_TASK_H

#include <unwarp/attributes.h>
#include <unwarp/binding.h>
#include <unwarp/launch.h>
#include <utility>
#if defined(__UNWARP_TRANSLATION__) && !defined(__UNWARP_PARSE__)
#include <unwarp/units.h>
#endif

namespace unwarp {

template <class Task, class... Passed, size_t... I>
void unpackTask(const void *const *Addresses, std::index_sequence<I...>) {
  Task::run(*(Passed *)Addresses[I]...);
}

// The translator compiles each instantiation of this in the device's view.
template <class Task, class... Passed>
UNWARP_ANNOTATE("unwarp.task")
void runTask(const void *const *Addresses) {
  unpackTask<Task, Passed...>(Addresses, std::index_sequence_for<Passed...>());
}

// Whether this CPU has the instructions of the file's device code. Ask before onDevice().
template <class Task, class... Passed> static bool canRunOnDevice() {
#if defined(__UNWARP_TRANSLATION__) && !defined(__UNWARP_PARSE__)
  if constexpr (IsBound<TaskFamily<Task>, Key<Task, Key<Passed...>>>)
    return cpuCanRun(unwarp_device_features);
#endif
  return true;
}

// Calls Task::run(Arguments...) on this thread. The types must have names, as a kernel's do.
template <class Task, class... Passed> static void onDevice(Passed &...Arguments) {
  const void *const Addresses[] = {(const void *)__builtin_addressof(Arguments)...};
#if defined(__UNWARP_TRANSLATION__) && !defined(__UNWARP_PARSE__)
  using InstanceKey = Key<Task, Key<Passed...>>;
  if constexpr (IsBound<TaskFamily<Task>, InstanceKey>)
    Binding<TaskFamily<Task>, InstanceKey>::Twin(Addresses);
  else
    runMissingTask(__PRETTY_FUNCTION__);
#else
  runTask<Task, Passed...>(Addresses);
#endif
}

} // namespace unwarp

#endif
