#include <cub/thread/thread_operators.cuh>
