#ifndef GPUTOOLS_TESTS_FAKES_OPENCL_HPP
#define GPUTOOLS_TESTS_FAKES_OPENCL_HPP

// The objects of the fake libOpenCL, which has the known quirks of NVIDIA's driver.

#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <cstring>
#include <optional>
#include <type_traits>

#include "core.hpp"

namespace fakes::opencl {

inline constexpr cl_int kernel_fault = -9999;
inline constexpr std::size_t buffer_alignment = 512;
inline constexpr std::size_t most_constant_bytes = 64 << 10;

// A platform's handle is 256 times one more than its index; a device's adds one more than its own index.
inline const Platform& platform_of(const void* handle) { return machine().platforms.at(number_of(handle) / 256 - 1); }

inline const Hardware& hardware_of(cl_device_id device) {
  return platform_of(device).devices.at(number_of(device) % 256 - 1);
}

struct Context : Object {
  cl_device_id device = nullptr;
};

struct InContext : Object {
  cl_context context = nullptr;
};

template <class T>
T in_context(cl_context context) {
  get<Context>(context);
  T object;
  object.context = context;
  return object;
}

/// A buffer gets its memory at first use, as on a GPU.
struct Memory : InContext {
  std::size_t size = 0;
  std::optional<Region> region;
  bool is_image = false;
  bool mapped = false;
  cl_mem parent = nullptr;
};

/// Null if the device has no room.
inline const Region* backed(cl_mem handle) {
  const auto memory = get<Memory>(handle);
  if (!memory->region) {
    if (!has_room(hardware_of(get<Context>(memory->context)->device), memory->size)) return nullptr;
    memory->region = new_region(memory->size, false);
  }
  return &*memory->region;
}

struct Sampler : InContext {};

struct CommandQueue : InContext {
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
  std::shared_ptr<std::size_t> flushed = std::make_shared<std::size_t>();
  bool profiled = false;
};

struct Event : Object {
  Mark mark;
  std::shared_ptr<std::size_t> flushed;
  bool profiled = false;
};

struct Kernel : InContext {
  struct Argument {
    bool set = false;
    std::uint32_t number = 0;
    cl_mem memory = nullptr;
    std::size_t local_bytes = 0;
  };

  std::string symbol;
  std::uint32_t answer = 0;
  bool has_names = false;
  std::vector<Argument> arguments;
};

/// Where a `clGet...Info` call wants its answer.
struct Reply {
  std::size_t room;
  void* out;
  std::size_t* size;

  [[nodiscard]] cl_int bytes(const void* data, std::size_t count) const {
    demand(out == nullptr || room >= count, "an answer must have room");
    if (out != nullptr && count != 0) std::memcpy(out, data, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }

  [[nodiscard]] cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }

  template <class T>
  [[nodiscard]] cl_int list(const std::vector<T>& values) const {
    return bytes(values.data(), std::span(values).size_bytes());
  }

  template <class T>
  [[nodiscard]] cl_int one(T value) const {
    return list(std::vector<T>{value});
  }
};

inline cl_int injected_failure() {
  if (machine().failure == Failure::device_lost) machine().lost = true;
  if (machine().failure == Failure::out_of_memory) return CL_OUT_OF_HOST_MEMORY;
  if (machine().failure == Failure::out_of_resources) return CL_OUT_OF_RESOURCES;
  return machine().lost ? kernel_fault : CL_INVALID_OPERATION;
}

/// A call that works after a fault too.
template <class F>
cl_int query(const char* name, F body) {
  const Call call(name);
  return call.fails() ? injected_failure() : body();
}

/// A call that does nothing if it fails.
template <class F>
cl_int work(const char* name, F body) {
  return query(name, [&] {
    const cl_int status = machine().lost ? CL_SUCCESS : body();
    return machine().lost ? kernel_fault : status;
  });
}

/// A call that returns what `body(handle)` makes, and its status aside.
template <class H, class F>
H make(const char* name, cl_int* status, F body) {
  H handle = nullptr;
  const cl_int result = work(name, [&] { return body(handle); });
  if (status != nullptr) *status = result;
  return handle;
}

/// A call that counts references even if it reports a failure, since no caller could do more.
template <class F>
cl_int counting_call(const char* name, F body) {
  const Call call(name);
  body();
  return call.fails() ? injected_failure() : CL_SUCCESS;
}

template <class T>
cl_int retain(const char* name, const void* handle) {
  return counting_call(name, [&] { ++get<T>(handle)->references; });
}

template <class T>
cl_int let_go(const char* name, const void* handle) {
  return counting_call(name, [&] { destroy<T>(handle); });
}

/// What every `clEnqueue...` call takes.
struct Order {
  cl_command_queue queue;
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
};

cl_int submit(const Order& order, Work work);

}  // namespace fakes::opencl

#endif
