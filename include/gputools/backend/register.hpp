#ifndef GPUTOOLS_BACKEND_REGISTER_HPP
#define GPUTOOLS_BACKEND_REGISTER_HPP

// Puts a back end from outside the library to work. It brings in the engine, which is a template over the back end and
// so cannot be part of `gputools::compiled`.

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/backend/optional.hpp>
#include <gputools/detail/discovery/choose.hpp>
#include <gputools/detail/discovery/registry.hpp>
#include <gputools/device.hpp>
#include <gputools/settings.hpp>

namespace gputools {

/// Makes `Device::all()`, `best()`, `backends()` and `with_backend()` see the back end `B`, and lets the settings name
/// it. Its GPUs come after CUDA's and before OpenCL's. A second call does nothing. Throws `invalid_argument` if another
/// back end has the same name.
template <Backend B>
  requires(!detail::is_built_in<B>)
void register_backend() {
  detail::add_backend_name(B::name);
  detail::Registry::add({B::name, detail::Registered::Rank::outside, &detail::list_backend<B>});
}

/// \cond
template <class B>
detail::Finder detail::to_find_devices_include_gputools_backend_register_hpp() {
  // This keeps a copy for the files that include core.hpp alone, even where every call here is inlined.
  [[gnu::used]] static constexpr auto kept = &to_find_devices_include_gputools_backend_register_hpp<B>;
  return finder_over<&list_backend<B>>();
}
/// \endcond

}  // namespace gputools

#include <gputools/detail/support/restore_macros.hpp>

#endif
