#ifndef GPUTOOLS_GPUTOOLS_HPP
#define GPUTOOLS_GPUTOOLS_HPP

// All of gputools: the front end, both back ends, and the functions that find devices.

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/backend/optional.hpp>
#include <gputools/core.hpp>
#include <gputools/settings.hpp>
// The single header keeps this order, in which all that every file needs comes before the first condition.
#include <gputools/cuda/backend.hpp>
#include <gputools/opencl/backend.hpp>

#if GPUTOOLS_DETAIL_HAS_DRIVERS
#include <gputools/backend/register.hpp>
#include <gputools/detail/discovery/catalog.hpp>
#endif

#include <gputools/detail/support/restore_macros.hpp>

#endif
