// The steps from Clang's IR to the fallback, in the order that Fallback.cpp runs them.
#pragma once

#include "Fallback/DeviceModule.h"

namespace unwarp {

// On the AST.

/// Clang would fold `1 << 40` to no value at all.
void foldUndefinedConstants(const Inventory &Declared);

/// Nothing constructs or destroys a shared variable, as on a GPU.
void dropSharedInitializers(const Inventory &Declared);

/// Whether the fallback has a copy of its own, and does not use the host's.
bool isOwnDefinition(const clang::Decl &Defined, const FallbackRequest &Request);

// On the IR.

/// Has each `__grid_constant__` parameter be the launch's own copy.
void shareGridConstants(DeviceModule &Device);

/// Adds the functions that other units call, and turns calls to kernels into launches. Returns the
/// kernels that got a launcher.
llvm::BitVector addEntries(DeviceModule &Device, Generator &Source);

/// Keeps the module's symbols apart from the host's, and from other files' unless relocatable.
void localizeSymbols(DeviceModule &Device, Generator &Source);

/// Flushes subnormal floats and approximates division, if the options ask for that.
void applyFloatRules(DeviceModule &Device);
/// Where that pass would flush a value only if it is a constant, keeps the optimizer from knowing
/// and so leaves it to the CPU. This is slower to run, and much quicker to compile.
void hideFloatConstants(llvm::Function &Owner);

/// For `--check`, marks the calls by which threads meet, leave, and use the heap.
void checkCalls(DeviceModule &Device);

/// Lets the other threads of a block run around volatile accesses and in loops that wait, and
/// tells the runtime of calls that it must tell apart.
void addSchedulingPoints(DeviceModule &Device);

/// Shifts clamp, divisions do not trap, and conversions to integers saturate.
void useGpuArithmetic(DeviceModule &Device);

/// Calls the device's version of each C library function that has one.
void useDeviceLibrary(DeviceModule &Device);

/// For `--check`, inlines small functions and marks the accesses that remain.
void checkAccesses(DeviceModule &Device);

/// Points each use of a `__shared__` variable at the running block's copy.
void placeSharedVariables(DeviceModule &Device);

/// Reaches the host's variables and functions through the addresses that its unit offers, and gives
/// variables the first values that only run time can.
void importFromHost(DeviceModule &Device, Fallback &Result, Diagnostics &Report);

} // namespace unwarp
