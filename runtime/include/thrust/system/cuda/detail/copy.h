#include <unwarp/thrust/algorithms.h>
