#ifndef GPUTOOLS_CORE_HPP
#define GPUTOOLS_CORE_HPP

// The front end alone: quick to compile, for files that are handed a Device. Finding one needs gputools.hpp.

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/box.hpp>
#include <gputools/buffer.hpp>
#include <gputools/device.hpp>
#include <gputools/error.hpp>
#include <gputools/future.hpp>
#include <gputools/graph.hpp>
#include <gputools/grid.hpp>
#include <gputools/half.hpp>
#include <gputools/host_buffer.hpp>
#include <gputools/identity.hpp>
#include <gputools/image.hpp>
#include <gputools/kernel.hpp>
#include <gputools/options.hpp>
#include <gputools/program.hpp>
#include <gputools/sampler.hpp>
#include <gputools/scope.hpp>
#include <gputools/struct.hpp>
#include <gputools/vector.hpp>
#include <gputools/version.hpp>

#include <gputools/detail/support/restore_macros.hpp>

#endif
