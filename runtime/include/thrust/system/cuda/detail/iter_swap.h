#include <unwarp/thrust/memory.h>
