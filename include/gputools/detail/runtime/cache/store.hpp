#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_STORE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_STORE_HPP

#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/cache/entry.hpp>
#include <gputools/detail/runtime/cache/private_files.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace gputools::detail {

inline constexpr std::size_t default_cache_size = std::size_t{1} << 30;

/// How long to wait for another live process's compilation of the same entry.
inline constexpr std::chrono::seconds lock_patience{30};

/// How many times the folder is searched for entries to remove, on average, while as many bytes are stored as it holds.
inline constexpr std::size_t sweeps_per_filling = 256;

/// Whether to search the folder after storing `size` bytes under `key`. The chance is in proportion to the size, with
/// the key for a die. So a store looks at no more than about `sweeps_per_filling` files on average, however many there
/// are, and processes need share no count.
inline bool is_sweep_due(std::string_view key, std::size_t size, std::size_t limit) {
  return checksum(key) % (limit / sweeps_per_filling + 1) < size;
}

/// Empty if the user has no cache folder. A shared place such as /tmp is never the default.
inline std::filesystem::path default_cache_folder() {
  const auto under = [](const char* variable, const char* rest) {
    const std::filesystem::path base = environment(variable).value_or("");
    return base.is_absolute() ? base / rest : std::filesystem::path();
  };
#if defined(_WIN32)
  return under("LOCALAPPDATA", "gputools");
#elif defined(__APPLE__)
  return under("HOME", "Library/Caches/gputools");
#else
  const std::filesystem::path xdg = under("XDG_CACHE_HOME", "gputools");
  return xdg.empty() ? under("HOME", ".cache/gputools") : xdg;
#endif
}

/// Removes the least recently used entries until the rest fit in `limit`, and what killed writers left long ago.
/// Only names that the cache itself makes are touched.
inline void evict(const std::filesystem::path& folder, std::size_t limit) {
  namespace fs = std::filesystem;
  List<std::pair<fs::file_time_type, std::size_t>> ages;
  List<std::pair<std::string, std::uintmax_t>> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator(); file.increment(error)) {
    const std::string name = file->path().filename().string();
    if (name.find_first_not_of("0123456789abcdef") != 32 || name.compare(32, 9, ".gputools") != 0) continue;
    std::error_code gone;
    const std::uintmax_t size = file->file_size(gone);
    const fs::file_time_type used = gone ? fs::file_time_type() : file->last_write_time(gone);
    if (gone) continue;
    if (name.ends_with(".gputools")) {
      ages.emplace_back(used, entries.size());
      entries.emplace_back(file->path().string(), size);
      total += size;
    } else if ((name.ends_with(".tmp") || name.ends_with(".lock")) &&
               used < fs::file_time_type::clock::now() - std::chrono::hours(1)) {
      fs::remove(file->path(), gone);
    }
  }
  // With this many entries most stores pass without a sweep, so leave room for them.
  if (entries.size() > sweeps_per_filling / 4) limit -= limit / 16;
  std::make_heap(ages.begin(), ages.end(), std::greater<>());
  for (auto end = ages.end(); total > limit; --end) {
    const auto& [path, size] = entries[ages.front().second];
    fs::remove(path, error);
    log({"cache: evicted ", path});
    total -= size;
    std::pop_heap(ages.begin(), end, std::greater<>());
  }
}

/// The place of one key in the cache. No fault of the disk or of an entry makes it throw.
class CacheSlot {
 public:
  explicit CacheSlot(std::string key) : key_(std::move(key)) {
    const Settings settings = current_settings();
    limit_ = settings.cache_size.value_or(default_cache_size);
    if (limit_ != 0) folder_ = settings.cache_dir ? *settings.cache_dir : default_cache_folder();
    path_ = (folder_ / concat({key_, ".gputools"})).string();
    if (!enabled()) log({"cache: off, since ", limit_ == 0 ? "its size is 0" : "it has no folder"});
  }

  [[nodiscard]] bool enabled() const noexcept { return !folder_.empty(); }

  /// The stored program if it is whole and fresh. It refers to this slot, until the next call.
  std::optional<Container> find() {
    std::FILE* file = enabled() ? open_trusted(path_) : nullptr;
    if (file == nullptr || read_and_close(file, entry_, std::max(limit_, default_cache_size)) != 0) return std::nullopt;
    try {
      Container container = open_entry(key_, entry_);
      std::error_code ignored;
      std::filesystem::last_write_time(path_, std::filesystem::file_time_type::clock::now(), ignored);
      return container;
    } catch (const Error& error) {
      note("cannot use", error.what());
      return std::nullopt;
    }
  }

  /// Waits until nobody else is compiling this entry, and makes others wait until the slot is destroyed.
  void lock() {
    if (!enabled()) return;
    make_private_folder(folder_);
    lock_.acquire(concat({path_, ".lock"}), lock_patience);
  }

  void store(const std::vector<backend::Dependency>& dependencies, std::string_view container) {
    const std::string& entry = entry_ = make_entry(key_, dependencies, container);
    if (entry.size() > limit_) return note("did not store", "it is larger than the cache");
    make_private_folder(folder_);
    const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    const std::uint64_t unique = Hash().add(now).add(reinterpret_cast<std::uintptr_t>(this)).checksum();
    if (!replace_file(path_, concat({path_, '.', unique, ".tmp"}), entry)) {
      return note("did not store", "the folder cannot be written");
    }
    note("stored", {});
    if (is_sweep_due(key_, entry.size(), limit_)) evict(folder_, limit_);
  }

  /// Stands for the key and the program that was last found or stored, whose container ends with its checksum.
  [[nodiscard]] std::string fingerprint() const { return key_ + entry_.substr(entry_.size() - 8); }

  void note(std::string_view what, std::string_view why) const {
    if (enabled()) log({"cache: ", what, ' ', path_, why.empty() ? "" : ": ", why});
  }

 private:
  std::string key_;
  std::size_t limit_ = 0;
  std::filesystem::path folder_;
  std::string path_;
  std::string entry_;
  FileLock lock_;
};

}  // namespace gputools::detail

#endif
