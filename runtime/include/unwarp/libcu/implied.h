// Programs count on libcu++, and on the libraries that are built on it, to declare these.
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
