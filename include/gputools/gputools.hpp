#ifndef GPUTOOLS_GPUTOOLS_HPP
#define GPUTOOLS_GPUTOOLS_HPP

// All of gputools: the front end, both back ends, and the functions that find devices.

#include <gputools/backend/optional.hpp>
#include <gputools/core.hpp>
#include <gputools/cuda/backend.hpp>
#include <gputools/detail/discovery/catalog.hpp>
#include <gputools/opencl/backend.hpp>
#include <gputools/settings.hpp>

#endif
