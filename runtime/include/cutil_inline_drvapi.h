/* Part of cutil_inline.h in the SDK. */
#include <cutil_inline.h>
