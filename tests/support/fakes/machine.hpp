#ifndef GPUTOOLS_TESTS_FAKES_MACHINE_HPP
#define GPUTOOLS_TESTS_FAKES_MACHINE_HPP

// The machine that the fake drivers pretend to run on. A test describes it, and reads back what was asked of it.
// The fakes abort the process on any call that breaks a driver's contract. They prove nothing about a GPU.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace fakes {

struct Hardware {
  std::string name = "Fake H100";
  std::uint8_t uuid = 1;  ///< Every byte of its UUID; 0 if it has none.
  unsigned domain = 0;
  unsigned bus = 0x3B;  ///< 0 if it has no PCI address.
  int architecture = 90;
  std::size_t memory = std::size_t{8} << 30;
  bool nvidia = true;
  bool gpu = true;
  bool shares_host_memory = false;
  bool broken = false;  ///< Whether questions about it fail.
  std::string opencl_version = "OpenCL 3.0";
  bool amd_topology = false;  ///< Whether OpenCL tells its address only as AMD does, with no domain.
};

struct Platform {
  std::string name = "Fake OpenCL";
  std::vector<Hardware> devices{};
  bool broken = false;
  std::string version = "OpenCL 3.0 fake";
};

enum class Failure { error, out_of_memory, device_lost, out_of_resources };
enum class Binaries { own, none, one_for_each_device };

struct Launch {
  std::string kernel;
  std::array<std::size_t, 3> groups;
  std::array<std::size_t, 3> group_size;
  std::size_t shared_bytes = 0;
  std::vector<std::string> parameters{};  ///< The bytes of each, as CUDA was given them.
};

struct Machine {
  std::vector<Hardware> cuda_gpus;
  std::vector<Platform> platforms;
  int cuda_version = 13000;
  int cuda_start_result = 0;
  std::string opencl_driver_version = "580.1";
  std::vector<int> nvrtc_architectures{75, 80, 86, 90};
  Binaries binaries = Binaries::own;
  std::size_t memory_used_by_others = 0;
  std::function<void()> on_compile;  ///< Called by each compiler.

  std::size_t failing_call = 0;  ///< The value of `call_count` at which a call fails; 0 for none.
  Failure failure = Failure::error;

  std::size_t call_count = 0;
  std::map<std::string, std::size_t> calls;
  std::string failed_call;
  bool lost = false;             ///< Whether the device has faulted.
  std::vector<Launch> launches;  ///< Those that have run.
  std::size_t compilations = 0;
  std::string compiled_for;                ///< NVRTC's last target.
  std::string opencl_flags;                ///< Those of the last build.
  std::map<int, std::size_t> jit_options;  ///< What the driver's compiler of PTX has been told.
  const void* ptx_address = nullptr;       ///< Where the driver last read PTX.
  std::size_t pageable_bytes = 0;          ///< Transferred from or to memory that is not pinned.
  std::size_t pinned_bytes = 0;            ///< Pinned now.
  std::size_t device_bytes = 0;            ///< Allocated now.
};

Machine& machine();

/// How many objects of each kind are alive, such as "memory", "module" and "event".
std::map<std::string, std::size_t> live_objects();

/// The calls so far whose names start with `prefix`.
std::size_t calls_to(const std::string& prefix);

}  // namespace fakes
#pragma GCC visibility pop

#endif
