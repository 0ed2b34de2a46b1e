#include "thread_operators.cuh"
