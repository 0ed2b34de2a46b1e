/* Many programs include this and draw nothing. The calls that share memory with OpenGL are not
 * supported, so it declares none. */
#include <cuda_runtime_api.h>
