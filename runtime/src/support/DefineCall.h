// Defines a function of an interface from its declaration alone, so that calls can be tables.
#pragma once

/// Defines `name`, of the type of `like`, to return what follows. That can use `Values...`.
//
// A friend defined in a template is the one way to define a plain function whose parameters are a
// pack. Taking its address has it emitted. Neither name may be overloaded.
#define UNWARP_DEFINE_CALL_LIKE(like, name, ...)                                                   \
  extern "C" decltype(like) name;                                                                  \
  template <class Signature> struct name##Definition;                                              \
  template <class Result, class... Params> struct name##Definition<Result(Params...)> {            \
    friend Result name([[maybe_unused]] Params... Values) { return __VA_ARGS__; }                  \
  };                                                                                               \
  template struct name##Definition<decltype(like)>;                                                \
  __attribute__((used)) static auto *const name##Emitted = name;

#define UNWARP_DEFINE_CALL(name, ...) UNWARP_DEFINE_CALL_LIKE(name, name, __VA_ARGS__)
