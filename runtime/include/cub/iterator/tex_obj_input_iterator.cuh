#include <unwarp/cub/iterators.h>
