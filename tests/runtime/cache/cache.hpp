#ifndef GPUTOOLS_TESTS_CACHE_CACHE_HPP
#define GPUTOOLS_TESTS_CACHE_CACHE_HPP

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "support/fakes/child.hpp"
#include "support/shell.hpp"

namespace fakes {

/// Options that make the kernel `answer` write `first_answer + number`.
inline gputools::BuildOptions answering(unsigned number) { return {.defines = {{"ANSWER", first_answer + number}}}; }

/// Builds the kernel `answer` on the best device, requires the right result, and gives whether it came from the cache.
inline bool hits(unsigned number = 0) {
  const auto program = gputools::Program::from_source(gputools::Device::best(), answer_source, answering(number));
  REQUIRE(answer_of(program) == first_answer + number);
  return program.from_cache();
}

/// A cache of a test's own, whose folder does not exist at first.
class Cache : public support::Shell {
 public:
  explicit Cache(std::string backend) : backend_(std::move(backend)) {}

  [[nodiscard]] std::filesystem::path path() const { return folder() / "cache"; }

  /// Makes this process use it.
  void use() const {
    set("GPUTOOLS_BACKEND", backend_);
    set("GPUTOOLS_CACHE_DIR", path());
    set("GPUTOOLS_CACHE_SIZE", "");
  }

  /// Starts a process that has this cache and the fake drivers.
  [[nodiscard]] pid_t start(const Body& body) const {
    return start_child([&] {
      INFO(backend_);
      install();
      use();
      body();
    });
  }

  /// The same, and requires that it succeeds.
  void process(const Body& body) const { REQUIRE(wait_for(start(body)) == 0); }

  /// Everything in its folder.
  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    std::error_code none;
    return {std::filesystem::directory_iterator(path(), none), {}};
  }

  [[nodiscard]] std::filesystem::path only_file() const {
    REQUIRE(files().size() == 1);
    return files()[0];
  }

 private:
  std::string backend_;
};

/// Calls `visit` with `bytes` cut short, and with one bit flipped, at every `step` bytes and near both ends.
inline void for_each_damage(const std::string& bytes, std::size_t step,
                            const std::function<void(const std::string&)>& visit) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (at % step != 0 && at >= 24 && bytes.size() - at > 12) continue;
    INFO("offset " << at << " of " << bytes.size());
    visit(bytes.substr(0, at));
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 7));
    visit(flipped);
  }
}

}  // namespace fakes

#endif
