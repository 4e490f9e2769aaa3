#ifndef GPUTOOLS_TESTS_FAKES_CHILD_HPP
#define GPUTOOLS_TESTS_FAKES_CHILD_HPP

// A process loads its drivers once, so each of these tests runs in a child. The parent never starts a driver.

#include <gputools/core.hpp>
#include <gputools/settings.hpp>

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/fakes/kernels.hpp"
#include "support/fakes/machine.hpp"

// A child reports a failure by its exit status, which only an assertion that throws can change.
#undef CHECK
#undef CHECK_FALSE
#undef CHECK_THAT
#define CHECK REQUIRE
#define CHECK_FALSE REQUIRE_FALSE
#define CHECK_THAT REQUIRE_THAT

namespace fakes {

using Body = std::function<void()>;
using Words = std::vector<std::uint32_t>;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30;

/// Starts `body` in a child that has none of the `GPUTOOLS_*` choices of the parent's environment, and no cache.
pid_t start_child(const Body& body);

/// Waits, and gives the exit status, or 128 plus a signal.
int wait_for(pid_t child);

/// Runs `body` in a child, which must succeed.
void in_child(const Body& body);

/// The same with the fakes in the place of the drivers: one GPU, which both APIs see.
void with_fakes(const Body& body);

/// Loads the fakes, with the libcuda from the folder `cuda`: "current", "old" or "ancient".
void install(const std::string& cuda = "current");

/// Sets a variable of the environment. An empty value unsets it.
void set(const char* name, const std::string& value);

/// Whether this process has loaded a library, given by its path or by its soname.
bool is_loaded(const std::string& library);

inline const std::filesystem::path fake_nvrtc = GPUTOOLS_FAKES_DIR "/compiler/libnvrtc.so.13";
inline const Hardware cpu{
    .name = "Fake CPU", .uuid = 0, .bus = 0, .nvidia = false, .gpu = false, .shares_host_memory = true};

/// Zeroed memory that a parent and its children all see.
std::shared_ptr<void> shared_bytes(std::size_t size);

template <class T>
std::shared_ptr<T> shared() {
  return std::static_pointer_cast<T>(shared_bytes(sizeof(T)));
}

/// Requires that `body` throws `code`, and gives the message.
std::string error_of(gputools::ErrorCode code, const Body& body);

/// The best device of a back end, without loading the other.
gputools::Device device_on(const std::string& backend);

/// `count` words that differ with their place and with `seed`.
Words pattern(std::size_t count, std::uint32_t seed = 1);

/// Whether the kernel `add` of `program` adds.
bool adds(const gputools::Program& program, std::size_t count = 300);

/// What the kernel `answer` of `program` writes.
std::uint32_t answer_of(const gputools::Program& program);

}  // namespace fakes

#endif
