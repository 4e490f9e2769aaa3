// The native half of the package: one small function for each thing that the JavaScript in lib/ asks of the library.
//
// No code here is ever given the address of a typed array, because JavaScript may free or move that memory at any
// time. Data crosses in pinned chunks that the addon owns, and lib/context.js copies to and from those.

#include <gputools/algorithm.hpp>
#include <gputools/gputools.hpp>

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <embedded/sha256_cl.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "handle.hpp"
#include "launch.hpp"
#include "task.hpp"

namespace addon {
namespace {

using gputools::Device;
using gputools::Program;
using gputools::Scope;
using Call = Napi::CallbackInfo;
using Chunk = std::shared_ptr<gputools::HostBuffer<std::byte>>;

Napi::Value describe_device(Napi::Env env, const Device& device) {
  auto info = Napi::Object::New(env);
  info.Set("handle", wrap(env, device));
  info.Set("name", std::string(device.name()));
  info.Set("backend", std::string(device.backend_name()));
  info.Set("isGpu", device.is_gpu());
  info.Set("memory", static_cast<double>(device.memory()));
  info.Set("computeUnits", static_cast<double>(device.compute_units()));
  return info;
}

Napi::Value describe_devices(Napi::Env env, const std::vector<Device>& devices) {
  auto list = Napi::Array::New(env);
  for (const Device& device : devices) list.Set(list.Length(), describe_device(env, device));
  return list;
}

Napi::Value describe_program(Napi::Env env, const Program& program) {
  auto info = Napi::Object::New(env);
  auto kernels = Napi::Array::New(env);
  for (const std::string& name : program.kernel_names()) {
    auto writes = Napi::Array::New(env);
    for (const auto& parameter : program.signature(name).parameters) writes.Set(writes.Length(), !parameter.read_only);
    auto kernel = Napi::Object::New(env);
    kernel.Set("name", name);
    kernel.Set("writes", writes);
    kernels.Set(kernels.Length(), kernel);
  }
  info.Set("handle", wrap(env, program));
  info.Set("kernels", kernels);
  info.Set("fromCache", program.from_cache());
  info.Set("log", std::string(program.build_log()));
  return info;
}

// The view shares the chunk, so the memory outlives both JavaScript's use of it and the device's.
Napi::Value describe_chunk(Napi::Env env, const Chunk& chunk) {
  auto info = Napi::Object::New(env);
  info.Set("handle", wrap(env, chunk));
  info.Set("memory", Napi::ArrayBuffer::New(env, chunk->data(), chunk->size(), [chunk](Napi::Env, void*) {}));
  return info;
}

Napi::Value all_devices(const Call& call) {
  return in_background(
      call.Env(), [] { return Device::all(); }, describe_devices);
}

Napi::Value best_device(const Call& call) {
  return in_background(
      call.Env(), [] { return Device::best(); }, describe_device);
}

Napi::Value with_backend(const Call& call) {
  auto work = [device = unwrap<Device>(call[0]), name = to_text(call[1])] { return device.with_backend(name); };
  return in_background(call.Env(), std::move(work), describe_device);
}

Napi::Value same_device(const Call& call) {
  return Napi::Boolean::New(call.Env(), unwrap<Device>(call[0]) == unwrap<Device>(call[1]));
}

Napi::Value compile(const Call& call) {
  const auto to_define = [](const Napi::Value& pair) {
    const std::vector<std::string> texts = to_vector(pair, to_text);
    return gputools::Define(texts.at(0), texts.at(1));
  };
  const gputools::BuildOptions options{.defines = to_vector(call[2], to_define), .flags = to_vector(call[3], to_text)};
  auto work = [device = unwrap<Device>(call[0]), source = to_text(call[1]), options] {
    return Program::from_source(device, source, options);
  };
  return in_background(call.Env(), std::move(work), describe_program);
}

Napi::Value create_chunk(const Call& call) {
  auto work = [device = unwrap<Device>(call[0]), size = to_size(call[1])] {
    return std::make_shared<gputools::HostBuffer<std::byte>>(device, size);
  };
  return in_background(call.Env(), std::move(work), describe_chunk);
}

Napi::Value allocate(const Call& call) {
  auto work = [program = unwrap<Program>(call[0]), size = to_size(call[1]), zeroed = call[2].ToBoolean().Value()] {
    return program.run([&](Scope& gpu) {
      const auto buffer = gpu.create_buffer<std::byte>(size);
      if (zeroed) gpu.fill(buffer, std::byte{});
      return buffer.slice(0, size);
    });
  };
  return in_background(call.Env(), std::move(work), wrap<Bytes>);
}

// Giving memory back to a driver can wait for the device, so this too is done in the background.
Napi::Value release(const Call& call) {
  auto& bytes = unwrap<Bytes>(call[0]);
  Napi::MemoryManagement::AdjustExternalMemory(call.Env(), -weight_of(bytes));
  return in_background(call.Env(), [last = std::exchange(bytes, {})]() mutable { last = {}; });
}

enum class Direction { to_device, to_host };

template <Direction direction>
Napi::Value transfer(const Call& call) {
  return in_background(call.Env(), [program = unwrap<Program>(call[0]), chunk = unwrap<Chunk>(call[1]),
                                    bytes = unwrap<Bytes>(call[2]), at = to_size(call[3]), size = to_size(call[4])] {
    program.run([&](Scope& gpu) {
      if constexpr (direction == Direction::to_device) {
        gpu.write_async(bytes.slice(at, size), chunk->slice(0, size));
      } else {
        gpu.read_async(bytes.slice(at, size), chunk->slice(0, size));
      }
    });
  });
}

Napi::Value launch(const Call& call) {
  return in_background(call.Env(), [program = unwrap<Program>(call[0]),
                                    job = Launch(call[1], call[2].As<Napi::Object>(), call[3])] { job.run(program); });
}

// JavaScript puts -0 before +0, which the library holds equal. So floats are sorted as integers that rise as they do.
// The subtraction takes the NaNs that have a sign round to the end.
void sort_floats(Scope& gpu, const gputools::Slice<std::uint32_t>& bits) {
  using gputools::arg, gputools::expression;
  using Bits = std::uint32_t;
  const auto keys = gpu.create_buffer<Bits>(bits.size());
  assign(gpu, keys, expression<Bits>("(b >> 31 ? ~b : b | 0x80000000) - 0x7FFFFF", arg("b", bits)));
  gputools::sort(gpu, keys);
  const auto ordered = expression<Bits>("key + 0x7FFFFF", arg("key", keys));
  assign(gpu, bits, expression<Bits>("b >> 31 ? b & 0x7FFFFFFF : ~b", arg("b", ordered)));
}

Napi::Value sort(const Call& call) {
  auto work = [device = unwrap<Device>(call[0]), bytes = unwrap<Bytes>(call[1]), type = to_text(call[2])] {
    device.run([&](Scope& gpu) {
      if (type == "Float32Array") {
        sort_floats(gpu, bytes.as<std::uint32_t>());
      } else if (type == "Int32Array") {
        gputools::sort(gpu, bytes.as<std::int32_t>());
      } else {
        gputools::sort(gpu, bytes.as<std::uint32_t>());
      }
    });
  };
  return in_background(call.Env(), std::move(work));
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports.Set("allDevices", Napi::Function::New<all_devices>(env));
  exports.Set("bestDevice", Napi::Function::New<best_device>(env));
  exports.Set("withBackend", Napi::Function::New<with_backend>(env));
  exports.Set("sameDevice", Napi::Function::New<same_device>(env));
  exports.Set("compile", Napi::Function::New<compile>(env));
  exports.Set("createChunk", Napi::Function::New<create_chunk>(env));
  exports.Set("allocate", Napi::Function::New<allocate>(env));
  exports.Set("release", Napi::Function::New<release>(env));
  exports.Set("upload", Napi::Function::New<transfer<Direction::to_device>>(env));
  exports.Set("download", Napi::Function::New<transfer<Direction::to_host>>(env));
  exports.Set("launch", Napi::Function::New<launch>(env));
  exports.Set("sort", Napi::Function::New<sort>(env));
  exports.Set("sha256Source", std::string(embedded::sha256_cl.text));
  return exports;
}

}  // namespace
}  // namespace addon

NAPI_MODULE_INIT() { return Napi::RegisterModule(env, exports, addon::initialize); }
