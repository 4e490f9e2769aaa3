#ifndef GPUTOOLS_EXAMPLES_NODE_HANDLE_HPP
#define GPUTOOLS_EXAMPLES_NODE_HANDLE_HPP

#include <gputools/core.hpp>

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace addon {

/// Device memory. Its element type is kept on the JavaScript side.
using Bytes = gputools::Slice<std::byte>;

/// A tag that is different for each `T`, so that one kind of handle cannot pass for another.
template <typename T>
const napi_type_tag* tag_of() {
  static const napi_type_tag tag{0x6770'7574'6f6f'6c73, reinterpret_cast<std::uintptr_t>(&tag)};
  return &tag;
}

/// The bytes that a handle holds outside the JavaScript heap. Told of them, the collector runs in time.
template <typename T>
std::int64_t weight_of(const T& /*object*/) {
  return 0;
}

inline std::int64_t weight_of(const Bytes& bytes) { return static_cast<std::int64_t>(bytes.size()); }

/// An opaque JavaScript value that owns `object`.
template <typename T>
Napi::Value wrap(Napi::Env env, T object) {
  auto owner = std::make_unique<T>(std::move(object));
  const auto handle = Napi::External<T>::New(env, owner.get(), [](Napi::Env finalizing, T* dead) {
    Napi::MemoryManagement::AdjustExternalMemory(finalizing, -weight_of(*dead));
    delete dead;
  });
  Napi::MemoryManagement::AdjustExternalMemory(env, weight_of(*owner.release()));
  handle.TypeTag(tag_of<T>());
  return handle;
}

/// The object in a handle. Work on another thread takes a copy, since the handle may be collected meanwhile.
template <typename T>
T& unwrap(const Napi::Value& value) {
  if (!value.IsExternal() || !value.As<Napi::External<T>>().CheckTypeTag(tag_of<T>())) {
    throw Napi::TypeError::New(value.Env(), "not a handle of the expected kind");
  }
  return *value.As<Napi::External<T>>().Data();
}

}  // namespace addon

#endif
