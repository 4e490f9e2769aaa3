#ifndef GPUTOOLS_TESTS_FAKES_CUDA_HPP
#define GPUTOOLS_TESTS_FAKES_CUDA_HPP

// The objects of the fake libcuda. Its types and constants are the library's, which tests/drivers/declarations checks.

#include <gputools/detail/drivers/cuda/api.hpp>

#include <type_traits>

#include "core.hpp"

namespace fakes::cuda {

namespace cu = gputools::detail::cu;

enum : cu::Result {
  invalid_device = 101,
  no_binary_for_gpu = 209,
  invalid_ptx = 218,
  not_found = 500,
  unknown = 999,
};

inline constexpr int default_shared_bytes = 48 << 10;
inline constexpr int most_shared_bytes = 227 << 10;

struct Context : Object {
  Hardware gpu;
};

inline thread_local std::vector<CUctx_st*> context_stack;

inline CUctx_st* current_context() {
  demand(!context_stack.empty(), "a context must be current");
  return context_stack.back();
}

inline Hardware current_gpu() { return get<Context>(current_context())->gpu; }

struct InContext : Object {
  CUctx_st* context = current_context();
};

template <class T, class H>
std::shared_ptr<T> get_here(H handle) {
  auto object = get<T>(handle);
  demand(object->context == current_context(), "an object's own context must be current");
  return object;
}

template <class T, class H>
void destroy_here(H handle) {
  get_here<T>(handle);
  destroy<T>(handle);
}

struct Memory : InContext {
  Region region;
};

struct Array : Memory {
  cu::ArrayDescriptor layout{};
  std::size_t views = 0;
};

struct View : InContext {
  std::shared_ptr<Array> array;
};

struct Stream : InContext {
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
  std::shared_ptr<std::size_t> flushed = std::make_shared<std::size_t>();  ///< How far Windows would have sent it.
};

struct Function {
  std::string symbol;
  std::uint32_t answer = 0;
  int dynamic_shared_bytes = default_shared_bytes;
  Region code;
};

struct Module : InContext {
  std::vector<Function> functions;
  Region code = new_region(1, false);  ///< Each launch uses it, so that unloading too early is caught.
};

/// A function's handle is its module's, plus one more than its index.
inline Function& function_of(CUfunc_st* function) {
  const Handle handle = number_of(function);
  return get_here<Module>(handle - handle % handle_step)->functions.at(handle % handle_step - 1);
}

inline CUfunc_st* function_handle(CUmod_st* module, std::size_t index) {
  return reinterpret_cast<CUfunc_st*>(number_of(module) + index + 1);
}

/// From `pointer` to the end of its allocation.
inline Region memory_from(cu::Pointer pointer) {
  const Region whole = get_here<Memory>(pointer - pointer % handle_step)->region;
  return whole.part(pointer % handle_step, whole.bytes.size() - pointer % handle_step);
}

/// Each checks a command, and gives its work.
Work launch_of(const cu::LaunchConfig& config, CUfunc_st* handle, void** parameters, void** extra);
Work copy_of(const cu::Copy3d& copy);

inline void submit(CUstream_st* stream, Work work) { get_here<Stream>(stream)->queue->push(std::move(work)); }

inline cu::Result injected_failure() {
  if (machine().failure == Failure::device_lost) machine().lost = true;
  if (machine().failure == Failure::out_of_memory) return cu::out_of_memory;
  return machine().lost ? cu::Result{cu::illegal_address} : unknown;
}

template <class F>
cu::Result result_of(F body) {
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return cu::success;
  } else {
    return body();
  }
}

/// A call that works after a fault too.
template <class F>
cu::Result query(const char* name, F body) {
  const Call call(name);
  return call.fails() ? injected_failure() : result_of(body);
}

/// A call that does nothing if it fails.
template <class F>
cu::Result work(const char* name, F body) {
  return query(name, [&] {
    current_context();
    const cu::Result result = machine().lost ? cu::success : result_of(body);
    return machine().lost ? cu::illegal_address : result;
  });
}

/// A call that lets go of something even if it reports a failure, since no caller could do more.
template <class F>
cu::Result release_call(const char* name, F body) {
  const Call call(name);
  body();
  return call.fails() ? injected_failure() : cu::success;
}

}  // namespace fakes::cuda

#endif
