// The one file of gputools::compiled: the engine, the back ends and the kernel compiler.

#define GPUTOOLS_IMPLEMENTATION
#include <gputools/gputools.hpp>
