#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_KERNELS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_KERNELS_HPP

// What a kernel may take, and its signature.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::syntax {

inline void check_kernel(Context& c, const Function& kernel) {
  if (!kernel.type.is_void()) c.in.fail(*kernel.where, {"the kernel '", kernel.name, "' must return void"});
  for (const Variable* parameter : kernel.parameters) {
    const Type& type = parameter->type;
    std::string_view fault = type.is_pointer() ? "" : unfit_for_kernels(type);
    if (type.is_pointer() && type.target->is_pointer()) fault = "a pointer to a pointer";
    if (type.is_pointer() && type.target->space == Space::private_memory) fault = "a pointer to private memory";
    if (type.is_pointer() && type.target->space == Space::generic) fault = "a generic pointer";
    if (is_empty(type)) fault = "nothing";
    if (fault.empty()) continue;
    const bool needs_sharing = c.dialect.version >= 200 && (fault == "a pointer" || fault == "a pointer to a pointer");
    c.in.fail(*kernel.where, {"the parameter '", parameter->name, "' of the kernel '", kernel.name, "' cannot ",
                              type.is_record() ? "hold " : "be ", fault,
                              needs_sharing ? ": there is no support for shared virtual memory" : ""});
  }
}

inline backend::ParameterKind parameter_kind_of(Shape shape) {
  using backend::ParameterKind;
  switch (shape) {
    case Shape::image1d: return ParameterKind::image1d;
    case Shape::image1d_buffer: return ParameterKind::image1d_buffer;
    case Shape::image1d_array: return ParameterKind::image1d_array;
    case Shape::image2d: return ParameterKind::image2d;
    case Shape::image2d_array: return ParameterKind::image2d_array;
    default: return ParameterKind::image3d;
  }
}

/// Lists the numbers of `type`, which lies at `offset` and is called `name`. A few hundred are enough to compare.
inline void list_fields(const Type& type, const std::string& name, std::size_t offset,
                        std::vector<backend::Field>& fields) {
  constexpr std::size_t most = 256;
  if (fields.size() == most || (type.is_record() && type.record->is_union)) return;
  if (type.is_numeric()) {
    fields.push_back({name, offset, type.scalar, type.components});
  } else if (type.is_array() && type.target->is_numeric() && type.target->components != 3) {
    fields.push_back({name, offset, type.target->scalar, type.count * type.target->components});
  } else if (type.is_array()) {
    const std::size_t before = fields.size();
    for (std::size_t i = 0; i < type.count && fields.size() < most && (i == 0 || fields.size() > before); ++i) {
      list_fields(*type.target, concat({name, '[', i, ']'}), offset + i * size_of(*type.target), fields);
    }
  } else if (type.is_record()) {
    for (const Member& member : type.record->members) {
      const char* dot = name.empty() || member.name.empty() ? "" : ".";
      list_fields(member.type, concat({name, dot, member.name}), offset + member.offset, fields);
    }
  }
}

inline backend::Parameter describe_parameter(const Variable& variable) {
  using backend::ParameterKind;
  const Type& type = variable.type;
  backend::Parameter parameter{concat({variable.name}), describe(unqualified(type))};
  const Type& data = type.is_pointer() ? innermost(*type.target) : type;
  if (type.is_image()) {
    parameter.kind = parameter_kind_of(type.shape);
    parameter.read_only = type.access == Access::read_only;
    return parameter;
  }
  parameter.kind = type.is_sampler() ? ParameterKind::sampler : ParameterKind::value;
  if (type.is_pointer()) {
    parameter.kind = type.target->space == Space::local ? ParameterKind::local : ParameterKind::buffer;
    parameter.read_only = type.target->is_const || type.target->space == Space::constant;
  }
  parameter.scalar = data.scalar;
  parameter.lanes = data.components;
  parameter.size = size_of(data);
  parameter.alignment = alignment_of(data);
  if (data.is_record() && data.record->depth <= 8) list_fields(data, "", 0, parameter.fields);
  return parameter;
}

inline backend::KernelSignature signature_of(const Function& kernel) {
  backend::KernelSignature signature{concat({kernel.name}), concat({abi::kernel_prefix, kernel.name})};
  for (const Variable* parameter : kernel.parameters) signature.parameters.push_back(describe_parameter(*parameter));
  signature.required_group = kernel.required_group;
  return signature;
}

}  // namespace gputools::detail::syntax

#endif
