// An ordinary file that calls best(), and so compiles the back ends.

#include <gputools/gputools.hpp>

gputools::Device supplied_device() { return gputools::Device::best(); }
