#ifndef GPUTOOLS_CMAKE_PREBUILT_HPP
#define GPUTOOLS_CMAKE_PREBUILT_HPP

#include <gputools/core.hpp>

// Device discovery is the only way to reach the back ends, so a file that sees this line generates none of their code.
extern template class gputools::BasicDevice<gputools::AnyBackend>;

#endif
