#ifndef GPUTOOLS_TESTS_SUITE_HOST_BACKEND_HPP
#define GPUTOOLS_TESTS_SUITE_HOST_BACKEND_HPP

// A back end from outside the library, written against its public headers alone. It knows the kernels of suite.cl.
// Work runs only when something waits for it, so a missing wait or order gives a wrong result every time.

#include <gputools/backend/register.hpp>
#include <gputools/core.hpp>

#include <atomic>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace host {

using namespace gputools::backend;
using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

inline std::atomic<std::size_t> bytes_allocated{0};
inline std::atomic<std::size_t> allocations{0};
inline std::atomic<std::size_t> waits{0};
inline std::atomic<std::size_t> steps_per_poll{1};
inline std::recursive_mutex device_mutex;

class Memory {
 public:
  explicit Memory(std::size_t size) : bytes_(size, std::byte{0xCD}) {
    bytes_allocated += size;
    ++allocations;
  }
  Memory(Memory&&) = default;
  ~Memory() { bytes_allocated -= bytes_.size(); }
  std::byte* at(std::size_t offset) const { return bytes_.data() + offset; }

 private:
  mutable std::vector<std::byte> bytes_;
};

struct Function {
  std::string name;
  static KernelLimits limits() { return {256, 0}; }
};

struct Module {
  Module() {
    const auto number = [](const char* name) {
      return Parameter{name, "uint", ParameterKind::value, Scalar::u32, 1, false, 4, 4};
    };
    const auto pointer = [](const char* name, bool is_const) {
      return Parameter{
          name, is_const ? "global const uint*" : "global uint*", ParameterKind::buffer, Scalar::u32, 1, is_const, 4,
          4};
    };
    description.target = "host";
    description.kernels = {{"add", "add", {number("n"), pointer("a", true), pointer("b", true), pointer("sum", false)}},
                           {"scale", "scale", {number("n"), pointer("data", false), number("factor")}},
                           {"slow_set", "slow_set", {pointer("data", false), number("rounds"), number("value")}}};
  }
  const ModuleInfo& info() const { return description; }
  static std::string code() { return "the kernels of suite.cl"; }
  static Function function(const KernelSignature& kernel) { return {kernel.symbol}; }

  ModuleInfo description;
};

struct Adapter {
  DeviceInfo info;
};

struct Context {
  explicit Context(const Adapter&) {}
  static std::string toolchain() { return "host"; }
  static Module build(const Source&) { return {}; }
  static Module load(const Binary&) { return {}; }
  static Memory allocate(std::size_t size) { return Memory(size); }
};

class Queue;

struct Event {
  explicit Event(Context&) {}
  bool done();
  void wait();

  Queue* queue = nullptr;
  std::size_t ticket = 0;
};

class Queue {
 public:
  explicit Queue(Context&) {}

  void write(const Memory& memory, std::size_t offset, ConstBytes data) {
    push([to = memory.at(offset), copy = std::vector(data.begin(), data.end())] {
      std::memcpy(to, copy.data(), copy.size());
    });
  }

  void read(const Memory& memory, std::size_t offset, Bytes out) {
    push([=, from = memory.at(offset)] { std::memcpy(out.data(), from, out.size()); });
    wait();
  }

  void fill(const Memory& memory, std::size_t offset, std::size_t size, ConstBytes pattern) {
    push([=, to = memory.at(offset), byte = pattern[0]] { std::memset(to, static_cast<int>(byte), size); });
  }

  void copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset, std::size_t size) {
    push([=, source = from.at(from_offset), target = to.at(to_offset)] { std::memcpy(target, source, size); });
  }

  void launch(Function& function, const Launch& launch) {
    std::vector<std::uint32_t*> pointers;
    std::vector<std::uint32_t> numbers;
    for (const Argument& argument : launch.arguments) {
      if (argument.kind == ParameterKind::value) {
        std::memcpy(&numbers.emplace_back(), argument.data, 4);
      } else {
        const auto* memory = static_cast<const Memory*>(argument.data);
        pointers.push_back(memory ? reinterpret_cast<std::uint32_t*>(memory->at(argument.offset)) : nullptr);
      }
    }
    const std::size_t first = launch.global_offset[0];
    const std::size_t end = first + launch.groups[0] * launch.group_size[0];
    push([=, adds = function.name == "add", scales = function.name == "scale"] {
      if (!adds && !scales) pointers[0][0] = numbers[1];
      for (std::size_t i = first; (adds || scales) && i < end && i < numbers[0]; ++i) {
        pointers.back()[i] = adds ? pointers[0][i] + pointers[1][i] : pointers[0][i] * numbers[1] + 1;
      }
    });
  }

  void signal(Event& event) {
    event.queue = this;
    event.ticket = push([] {});
  }

  void wait_for(const Event& event) {
    push([=] { event.queue->run_to(event.ticket); });
  }

  void wait() {
    ++waits;
    run_to(push([] {}));
  }

  /// Runs work up to `ticket`, or `most` steps of it. Returns whether that is done.
  bool run_to(std::size_t ticket, std::size_t most = SIZE_MAX) {
    const std::lock_guard lock(device_mutex);
    for (; finished_ < ticket && most > 0; --most) {
      const auto step = std::move(steps_.front());
      steps_.pop_front();
      step();
      ++finished_;
    }
    return finished_ >= ticket;
  }

 protected:
  std::size_t push(std::function<void()> step) {
    const std::lock_guard lock(device_mutex);
    steps_.push_back(std::move(step));
    return ++queued_;
  }

 private:
  std::deque<std::function<void()>> steps_;
  std::size_t queued_ = 0;
  std::size_t finished_ = 0;
};

inline bool Event::done() { return queue->run_to(ticket, steps_per_poll); }
inline void Event::wait() { queue->run_to(ticket); }

/// The least that the Backend concept asks for.
struct Plain {
  static constexpr std::string_view name = "host";
  using Adapter = host::Adapter;
  using Context = host::Context;
  using Module = host::Module;
  using Function = host::Function;
  using Memory = host::Memory;
  using Queue = host::Queue;
  using Event = host::Event;

  static std::vector<Adapter> adapters(std::string&) {
    constexpr std::size_t memory = std::size_t{512} << 20;
    return {{{.name = "Plain host", .memory = memory, .compute_units = 1, .limits = {256, 32768, memory}}}};
  }
};

/// With pinned memory and aligned arguments, so that transfers are staged and slices go through temporaries.
struct Staged : Plain {
  static constexpr std::string_view name = "staged host";
  using HostMemory = std::vector<std::byte>;

  struct Context : host::Context {
    using host::Context::Context;
    static HostMemory allocate_host(std::size_t size) { return HostMemory(size); }
  };

  struct Queue : host::Queue {
    using host::Queue::Queue;
    static bool copy_by_kernel(bool wanted) { return wanted; }
    void write_async(const Memory& memory, std::size_t offset, ConstBytes data, Event* done) {
      push([=, to = memory.at(offset)] { std::memcpy(to, data.data(), data.size()); });
      if (done) signal(*done);
    }
    void read_async(const Memory& memory, std::size_t offset, Bytes out, Event* done) {
      push([=, from = memory.at(offset)] { std::memcpy(out.data(), from, out.size()); });
      if (done) signal(*done);
    }
  };

  static std::vector<Adapter> adapters(std::string& problems) {
    auto list = Plain::adapters(problems);
    list[0].info.name = "Staged host";
    list[0].info.argument_alignment = 128;
    return list;
  }
};

}  // namespace host

#endif
