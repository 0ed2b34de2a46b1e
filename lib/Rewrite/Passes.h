// The passes over the user's own text. Each adds its edits, and none depends on another's.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/DeviceCode.h"
#include "Rewrite/Edits.h"

namespace unwarp {

/// Shifts clamp, divisions do not trap, and conversions to integers saturate.
void useGpuArithmetic(const ParsedFile &File, const DeviceCode &Device, Edits &Out);

/// `assert`, `clock`, `printf` and the heap behave as on a GPU, and a program's own `strlen` serves
/// the device alone. `addChecks` sees to the heap in a file that is `Checked`.
void useDeviceLibrary(const ParsedFile &File, const DeviceCode &Device, bool Checked, Edits &Out);

/// Lets the other threads of a block run around volatile accesses and in loops that wait, and
/// tells the runtime of calls that it must tell apart.
void addSchedulingPoints(const ParsedFile &File, const DeviceCode &Device, Edits &Out);

/// Points each use of a `__shared__` variable at the running block's copy.
void placeSharedVariables(const ParsedFile &File, const Inventory &Declared, bool ForDebugger,
                          Edits &Out);

/// Instruments for `--check`. Its wraps go around those of shared variables, and inside the others.
void addChecks(const ParsedFile &File, const DeviceCode &Device, bool Emulation, Edits &Out);

/// Makes device code local to its file, as it is for nvcc without `-rdc`.
void localizeDeviceCode(const ParsedFile &File, const Inventory &Declared, const DeviceCode &Device,
                        Edits &Out);

/// Keeps the host compiler from warning about code that, under nvcc, it would never see.
void silenceDeviceCode(const ParsedFile &File, const Inventory &Declared, Edits &Out);

/// Running off the end of a function is harmless at nvcc's `-O0`, and a crash at our `-O3`.
void addMissingReturns(const ParsedFile &File, const Inventory &Declared, Edits &Out);

/// Makes device variables known to the runtime, by address and by name. Unless the file is
/// `Relocatable`, one that is only declared `extern` gets a definition of its own, as with nvcc.
void registerVariables(const ParsedFile &File, const Inventory &Declared, bool Relocatable,
                       Edits &Out);

/// Brings in what the host sees differently from the device because of `__CUDA_ARCH__`.
void mergeHostView(const ParsedFile &File, const Inventory &Declared,
                   llvm::ArrayRef<Token> HostView, Edits &Out, Diagnostics &Report);

} // namespace unwarp
