// Marks that the translator reads from the runtime's own headers.
#ifndef UNWARP_ATTRIBUTES_H
#define UNWARP_ATTRIBUTES_H

// __UNWARP_PARSE__ is defined while the translator parses, and never for the host compiler.
#ifdef __UNWARP_PARSE__
#define UNWARP_ANNOTATE(text) __attribute__((annotate(text)))
#else
#define UNWARP_ANNOTATE(text)
#endif

// Lane loops leave out each call to a function with this mark.
#define UNWARP_FALLBACK_ONLY UNWARP_ANNOTATE("unwarp.fallback")

#define UNWARP_INLINE inline __attribute__((always_inline))
// A template, so that a program's own function of the same signature takes its place. Old code
// supplies what its CUDA lacked, such as atomicAdd for double.
#define UNWARP_OVERRIDABLE template <int = 0> UNWARP_INLINE

// The lowering inlines every function that a kernel calls, except those with one of these marks,
// which it calls by name. Such a function is at namespace scope, and its parameters, result and
// template arguments are arithmetic types, pointers to those, or void pointers. It neither
// synchronizes nor reads threadIdx and its kin.

// No memory access and no trap for any argument, in a form that g++ and Clang both vectorize.
#define UNWARP_VECTOR UNWARP_ANNOTATE("unwarp.vector") UNWARP_INLINE
// No memory access and no trap, but called one lane at a time.
#define UNWARP_PURE UNWARP_ANNOTATE("unwarp.pure")
// Any effect; called one lane at a time, for active lanes only.
#define UNWARP_OPAQUE UNWARP_ANNOTATE("unwarp.opaque")
// Only reads memory, and has a twin with "Row" after its name. The twin takes an array for the
// results, the first and the last lane, `shared` arguments that all lanes agree on, and an array
// for each of the others, which may hold any values.
#define UNWARP_BY_ROW(shared) UNWARP_OPAQUE UNWARP_ANNOTATE("unwarp.row." #shared)

// Under -ftz=true, nothing is flushed in a function with one of these marks. The first gives the
// same result whether or not the CPU flushes subnormal values, and the second does not.
#define UNWARP_UNFLUSHED UNWARP_ANNOTATE("unwarp.unflushed")
#define UNWARP_NEEDS_SUBNORMALS UNWARP_ANNOTATE("unwarp.subnormals")

#endif
