#ifndef GPUTOOLS_SETTINGS_HPP
#define GPUTOOLS_SETTINGS_HPP

#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <array>
#include <atomic>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <string_view>

namespace gputools {

/// Choices for the whole process. A field that is left out falls back to its environment variable.
struct Settings {
  /// `GPUTOOLS_BACKEND`: `"cuda"`, `"opencl"` or the name of a registered back end, to use no other.
  std::optional<std::string> backend{};
  /// `GPUTOOLS_DEVICE`: what `Device::best()` returns: an index into `Device::all()`, a UUID, a PCI address or part of
  /// a name.
  std::optional<std::string> device{};
  /// `GPUTOOLS_CACHE_DIR`: by default, `gputools` in the user's cache folder.
  std::optional<std::filesystem::path> cache_dir{};
  /// `GPUTOOLS_CACHE_SIZE`: in bytes, by default 1 GiB. 0 turns the cache off.
  std::optional<std::size_t> cache_size{};
  /// `GPUTOOLS_POOL_SIZE`: the most idle bytes that a device's pool keeps, by default a quarter of its memory and at
  /// most 4 GiB. 0 makes every allocation exact.
  std::optional<std::size_t> pool_size{};
  /// `GPUTOOLS_NVRTC`: the NVRTC library or its folder.
  std::optional<std::filesystem::path> nvrtc{};
  /// `GPUTOOLS_LOG`: whether to report devices, fallbacks and cache decisions on stderr.
  std::optional<bool> log{};
  /// `GPUTOOLS_CHECK`: whether OpenCL C is built with every access checked, so that a bad one is `out_of_range` at the
  /// next wait. New buffers then hold bytes of 0xFF, and doubtful arguments are refused.
  std::optional<bool> check{};
  /// `GPUTOOLS_TRACE`: a file for a timeline in Chrome's trace event format, or `"summary"` for a table on stderr.
  std::optional<std::filesystem::path> trace{};
  /// `GPUTOOLS_QUICK_BUILDS`: whether kernels are barely optimised, so that they build sooner and run slower.
  std::optional<bool> quick_builds{};
};

namespace detail {

struct Configured {
  std::mutex mutex;
  Settings settings;
  List<std::string_view> outside_backends;
};

/// Never destroyed, since destructors of globals may still build. It is not on the heap, so it goes with a plugin.
inline Configured& configured() {
  alignas(Configured) static std::array<std::byte, sizeof(Configured)> room;
  static auto* const instance = ::new (room.data()) Configured;
  return *instance;
}

/// Changes with each configure(), so that hot paths can keep a copy of what they need.
inline std::atomic<unsigned> settings_revision{0};

/// A variable's value; an empty one counts as unset.
inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is no other way to read it.
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

inline std::optional<std::size_t> size_from_environment(const char* name) {
  const auto text = environment(name);
  if (!text) return std::nullopt;
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), count);
  std::string_view unit(end);
  const std::size_t letter = unit.empty() ? std::string_view::npos : std::string_view("KMGTkmgt").find(unit.front());
  const std::size_t shift = letter == std::string_view::npos ? 0 : 10 * (letter % 4 + 1);
  if (shift != 0) unit.remove_prefix(unit.substr(1) == "iB" ? 2 : 1);
  if (error != std::errc() || !(unit.empty() || unit == "B") ||
      count > std::numeric_limits<std::size_t>::max() >> shift) {
    fail(ErrorCode::invalid_argument,
         {name, ": expected a whole number of bytes, or of K, M, G or T as in 512M, got \"", *text, '"'});
  }
  return count << shift;
}

inline bool switch_from_environment(const char* name) {
  const std::string text = environment(name).value_or("0");
  if (text != "0" && text != "1") fail(ErrorCode::invalid_argument, {name, ": expected 0 or 1, got \"", text, '"'});
  return text == "1";
}

inline bool is_backend_name(std::string_view name) {
  const std::lock_guard lock(configured().mutex);
  for (const std::string_view outside : configured().outside_backends) {
    if (name == outside) return true;
  }
  return name == "cuda" || name == "opencl";
}

inline void add_backend_name(std::string_view name) {
  if (name == "cuda" || name == "opencl") {
    fail(ErrorCode::invalid_argument, {"register_backend: another back end is called \"", name, '"'});
  }
  if (is_backend_name(name)) return;
  const std::lock_guard lock(configured().mutex);
  configured().outside_backends.push_back(name);
}

/// Each back end's name, for a message.
inline std::string backend_names() {
  const std::lock_guard lock(configured().mutex);
  std::string names = R"("cuda" or "opencl")";
  for (const std::string_view outside : configured().outside_backends) append(names, {" or \"", outside, '"'});
  return names;
}

inline void check_backend_name(const char* setting, const std::optional<std::string>& name) {
  if (name && !is_backend_name(*name)) {
    fail(ErrorCode::invalid_argument, {setting, ": expected ", backend_names(), ", got \"", *name, '"'});
  }
}

/// The configured settings over those of the environment. Throws `invalid_argument` for a value that makes no sense.
inline Settings current_settings() {
  Settings now;
  {
    const std::lock_guard lock(configured().mutex);
    now = configured().settings;
  }
  if (!now.backend) now.backend = environment("GPUTOOLS_BACKEND");
  check_backend_name("GPUTOOLS_BACKEND", now.backend);
  if (!now.device) now.device = environment("GPUTOOLS_DEVICE");
  if (!now.cache_dir) now.cache_dir = environment("GPUTOOLS_CACHE_DIR");
  if (!now.cache_size) now.cache_size = size_from_environment("GPUTOOLS_CACHE_SIZE");
  if (!now.pool_size) now.pool_size = size_from_environment("GPUTOOLS_POOL_SIZE");
  if (!now.nvrtc) now.nvrtc = environment("GPUTOOLS_NVRTC");
  if (!now.trace) now.trace = environment("GPUTOOLS_TRACE");
  if (!now.log) now.log = switch_from_environment("GPUTOOLS_LOG");
  if (!now.quick_builds) now.quick_builds = switch_from_environment("GPUTOOLS_QUICK_BUILDS");
  if (!now.check) now.check = switch_from_environment("GPUTOOLS_CHECK");
  return now;
}

[[gnu::cold]] inline void log(Pieces message) {
  if (current_settings().log.value_or(false)) {
    static_cast<void>(std::fputs(concat({"gputools: ", concat(message), '\n'}).c_str(), stderr));
  }
}

}  // namespace detail

/// Replaces the process's settings, which win over the environment; `configure({})` goes back to it. Devices and
/// programs already in hand keep working. Throws `invalid_argument` for a value that makes no sense.
inline void configure(const Settings& settings) {
  detail::check_backend_name("Settings::backend", settings.backend);
  const std::lock_guard lock(detail::configured().mutex);
  detail::configured().settings = settings;
  detail::settings_revision.fetch_add(1, std::memory_order_release);
}

}  // namespace gputools

#endif
