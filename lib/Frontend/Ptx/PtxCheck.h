// Reports the PTX that has no translation, where it could run.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/Inventory.h"

namespace unwarp {

/// As with nvcc, code that no kernel reaches may hold anything. With `Relocatable`, the kernels of
/// other files count too.
void checkUntranslatedPtx(const ParsedFile &File, const Inventory &Declared, bool Relocatable,
                          Diagnostics &Report);

} // namespace unwarp
