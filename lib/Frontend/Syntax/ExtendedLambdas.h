// See <unwarp/extended_lambdas.h>.
#pragma once

#include "Frontend/Token.h"

namespace unwarp {

/// Records the kind of each lambda that has CUDA's keywords, if the file asks for any. The brackets
/// must pair up.
Tokens markExtendedLambdas(Tokens Code);

} // namespace unwarp
