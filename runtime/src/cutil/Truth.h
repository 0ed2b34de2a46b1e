// cutil's booleans.
#pragma once

#include <cutil.h>

namespace unwarp {

inline CUTBoolean truth(bool Holds) { return Holds ? CUTTrue : CUTFalse; }

} // namespace unwarp
