#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_ARGUMENT_TEXT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_ARGUMENT_TEXT_HPP

#include <gputools/backend/signature.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/numbers.hpp>
#include <gputools/detail/runtime/memory/block.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace gputools::detail {

inline std::string image_text(const backend::ImageShape& shape, const std::string& pixel) {
  if (shape.is_buffer) return concat({"a buffer Image<", pixel, '>'});
  return concat(
      {"a ", shape.dimensions - (shape.is_array ? 1 : 0), "-D Image<", pixel, shape.is_array ? "> array" : ">"});
}

/// A given argument's type as its caller would write it.
inline std::string given_text(const Given& given) {
  constexpr std::array names{"",         "int8_t",  "uint8_t",  "int16_t", "uint16_t", "int32_t",
                             "uint32_t", "int64_t", "uint64_t", "Half",    "float",    "double"};
  std::string type = names[static_cast<std::size_t>(given.scalar)];
  if (given.declared != nullptr) {
    type = given.declared->name;
  } else if (given.scalar == Scalar::none) {
    type = concat({given.element_size, "-byte ", given.kind == Given::Kind::value ? "value" : "elements"});
  } else if (given.components > 1) {
    type = concat({"Vector<", type, ", ", given.components, '>'});
  }
  switch (given.kind) {
    case Given::Kind::number: return concat({type, ' ', number_text(given.scalar, given.word)});
    case Given::Kind::value: return given.scalar == Scalar::none ? concat({"a ", type}) : type;
    case Given::Kind::null: return "nullptr";
    case Given::Kind::buffer: return concat({"Buffer<", type, '>'});
    case Given::Kind::local: return concat({"LocalBuffer<", type, '>'});
    case Given::Kind::image: return image_text(block_of(given.block).image, type);
    case Given::Kind::sampler: break;
  }
  return "Sampler";
}

inline std::string wanted_text(const backend::Parameter& wanted) {
  if (!wanted.type.empty()) return wanted.type;
  return wanted.size == 0 ? "a buffer or a value" : concat({wanted.size, " bytes"});
}

}  // namespace gputools::detail

#endif
