#ifndef GPUTOOLS_TUNE_HPP
#define GPUTOOLS_TUNE_HPP

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/core.hpp>
#include <gputools/detail/tuning/tuner.hpp>
#include <gputools/tuned.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace gputools {

/// Finds the values of `parameters` for which `closure` takes the least time on `device`, and returns `source` built
/// with them. The closure is called several times for each choice that is tried, in a run of that choice's program.
///
/// The first allowed choice is the reference. Any other is dropped if it does not build, if it throws an Error, or if
/// it leaves other contents in a buffer that existed before the call. Those buffers are put back before each call of
/// the closure, and at the end. The result is kept in the disk cache.
///
/// Throws what the reference throws; `device_lost`, naming the choice that caused it; and `invalid_argument` for a
/// parameter with no value or a repeated one, for more than 2^20 choices, or if none is allowed.
[[nodiscard]] inline Tuned tune(const Device& device, std::string_view source,
                                const std::vector<TuneParameter>& parameters,
                                const std::function<void(Scope&, const Choice&)>& closure,
                                const TuneOptions& options = {}) {
  return detail::tuning::Tuner(device, source, parameters, closure, options).run();
}

}  // namespace gputools

#include <gputools/detail/support/restore_macros.hpp>

#endif
