#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_SIGNATURES_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_SIGNATURES_HPP

// Kernel signatures from the driver. It names a typedef rather than the type, so a compiled probe resolves those: only
// the device's own compiler knows which way the source's conditionals go.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/compiler/compiler.hpp>
#include <gputools/detail/drivers/opencl/adapter.hpp>
#include <gputools/detail/drivers/opencl/clhpp.hpp>
#include <gputools/detail/drivers/opencl/program.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#if GPUTOOLS_HAS_OPENCL

namespace gputools::detail::ocl {

using backend::ParameterKind;
using backend::Scalar;

/// Calls `visit(scalar, lanes, name)` for each number and vector type.
template <class F>
void for_each_number_type(F visit) {
  for (auto code = static_cast<std::uint8_t>(Scalar::i8); code <= static_cast<std::uint8_t>(Scalar::f64); ++code) {
    const auto scalar = static_cast<Scalar>(code);
    for (const std::uint8_t lanes : std::array<std::uint8_t, 6>{1, 2, 3, 4, 8, 16}) {
      visit(scalar, lanes, lanes == 1 ? backend::name_of(scalar) : concat({backend::name_of(scalar), lanes}));
    }
  }
}

/// The types that are neither numbers nor structs.
inline constexpr std::array<std::pair<std::string_view, ParameterKind>, 7> handle_types{
    {{"sampler_t", ParameterKind::sampler},
     {"image1d_t", ParameterKind::image1d},
     {"image1d_buffer_t", ParameterKind::image1d_buffer},
     {"image1d_array_t", ParameterKind::image1d_array},
     {"image2d_t", ParameterKind::image2d},
     {"image2d_array_t", ParameterKind::image2d_array},
     {"image3d_t", ParameterKind::image3d}}};

/// Fills all that the driver tells.
inline void read_parameter(const clhpp::Kernel& kernel, cl_uint index, backend::Parameter& parameter) {
  const auto ask = [&](cl_uint name, auto value) {
    check(kernel.getArgInfo(index, name, &value), "asking about a kernel's parameters");
    return value;
  };
  parameter.name = trimmed(ask(CL_KERNEL_ARG_NAME, std::string()));
  std::string type = trimmed(ask(CL_KERNEL_ARG_TYPE_NAME, std::string()));
  const cl_uint access = ask(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint{});
  const cl_uint space = ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint{});
  parameter.type = type;
  if (type.ends_with('*')) {
    type = trimmed(type.substr(0, type.size() - 1));
    const bool constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    const bool is_const = (ask(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield{}) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    parameter.kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ParameterKind::local : ParameterKind::buffer;
    parameter.read_only = constant || is_const;
    const char* place = parameter.kind == ParameterKind::local ? "local " : "global ";
    parameter.type = concat({constant ? "constant " : place, is_const && !constant ? "const " : "", type, '*'});
  } else if (type == "sampler_t") {
    parameter.kind = ParameterKind::sampler;
  } else if (access != CL_KERNEL_ARG_ACCESS_NONE && space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    for (const auto& [name, kind] : handle_types) {
      if (type.ends_with(name)) parameter.kind = kind;
    }
    parameter.read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  } else {
    parameter.kind = ParameterKind::value;
  }
  for_each_number_type([&](Scalar scalar, std::uint8_t lanes, const std::string& name) {
    if (name != type) return;
    parameter.scalar = scalar;
    parameter.lanes = lanes;
    parameter.size = parameter.alignment = backend::size_of(scalar) * (lanes == 3 ? 4 : lanes);
  });
}

/// The name of a value's or a pointee's type, if only the compiler knows what that is.
inline std::string unresolved_type(const backend::Parameter& parameter) {
  if (parameter.size != 0) return {};
  if (parameter.kind <= ParameterKind::value) return parameter.type;
  if (!parameter.type.ends_with('*')) return {};
  std::string_view type = parameter.type;
  type.remove_prefix(type.find(' ') + 1);
  if (type.starts_with("const ")) type.remove_prefix(6);
  return type == "void*" ? std::string() : std::string(type.substr(0, type.size() - 1));
}

/// The parameters stay opaque if the driver keeps no names and types, as most do not for a binary.
inline std::vector<backend::KernelSignature> read_kernels(const Adapter& adapter, clhpp::Program& program) {
  std::vector<clhpp::Kernel> kernels;
  if (query<std::size_t>(program, CL_PROGRAM_NUM_KERNELS) != 0) {
    check(program.createKernels(&kernels), "listing a program's kernels");
  }
  std::vector<backend::KernelSignature> signatures;
  for (const clhpp::Kernel& kernel : kernels) {
    backend::KernelSignature signature{.symbol = query_text(kernel, CL_KERNEL_FUNCTION_NAME)};
    std::string_view name = signature.symbol;
    // Ours, and PoCL's for a name that it has made a macro of.
    for (const std::string_view prefix : {abi::kernel_prefix, std::string_view("_cl_")}) {
      if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    signature.name = name;
    check(api.clGetKernelWorkGroupInfo(kernel(), adapter.device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof signature.required_group, signature.required_group.data(), nullptr),
          "asking about a kernel");
    signature.parameters.resize(query<cl_uint>(kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint index = 0; index < signature.parameters.size(); ++index) {
      cl_uint space = 0;
      if (kernel.getArgInfo(index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, &space) == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) break;
      read_parameter(kernel, index, signature.parameters[index]);
    }
    signatures.push_back(std::move(signature));
  }
  return signatures;
}

struct TypeFacts {
  cl_ulong size = 0;
  cl_ulong alignment = 1;
  cl_ulong number = 0;  ///< 256 times the Scalar, plus the components.
  cl_ulong handle = 0;  ///< Its place in `handle_types` from 1, or 0.
};

/// A type to ask the compiler about. An image has no size.
struct Question {
  std::string type;
  bool is_image = false;

  bool operator==(const Question&) const = default;
};

/// An expression for the `TypeFacts::handle` of `question`.
inline std::string handle_number(const Question& question) {
  if (!question.is_image) return concat({"__builtin_types_compatible_p(", question.type, ", sampler_t)"});
  std::string expression;
  for (std::size_t i = 1; i < handle_types.size(); ++i) {
    for (const char* access : {"__read_only ", "__write_only "}) {
      append(expression, {"__builtin_types_compatible_p(", question.type, ", ", access, handle_types[i].first, ") ? ",
                          i + 1, " : "});
    }
  }
  return expression + '0';
}

/// Builds `text` with one more kernel, and runs that. Returns false if the compiler refuses it.
inline bool probe(const Adapter& adapter, const clhpp::Context& context, std::string text, const std::string& flags,
                  std::span<const Question> types, std::span<TypeFacts> facts) {
  text += "\n#define GPUTOOLS_NUMBER(T) (0";
  for_each_number_type([&](Scalar scalar, std::uint8_t lanes, const std::string& name) {
    if (scalar == Scalar::f64 ? !adapter.has("cl_khr_fp64") : scalar == Scalar::f16 && lanes > 1) return;
    append(text, {" + __builtin_types_compatible_p(T, ", name, ") * ", static_cast<int>(scalar) * 256 + lanes});
  });
  text += ")\n__kernel void gputools_probe(__global unsigned long* gputools_out) {\n";
  for (const Question& question : types) {
    const std::string type = question.is_image ? "char" : question.type;
    append(text,
           {"*gputools_out++ = sizeof(", type, "); *gputools_out++ = __alignof__(", type,
            "); *gputools_out++ = GPUTOOLS_NUMBER(", type, "); *gputools_out++ = ", handle_number(question), ";\n"});
  }
  const Built built = compile(adapter, context, text += "}\n", concat({flags, " -w"}));
  if (built.status != CL_SUCCESS) return false;
  if (is_pocl(adapter)) check_can_wait_for_children();
  constexpr const char* doing = "probing a kernel's types";
  std::array<cl_int, 3> status{};
  clhpp::Kernel kernel(built.program, "gputools_probe", status.data());
  const clhpp::CommandQueue queue(context, adapter.device, 0, &status[1]);
  const clhpp::Buffer out(context, CL_MEM_READ_WRITE, facts.size_bytes(), nullptr, &status[2]);
  for (const cl_int one : status) check(one, doing);
  check(kernel.setArg(0, sizeof(cl_mem), &out()), doing);
  check(queue.enqueueNDRangeKernel(kernel, clhpp::NullRange, clhpp::NDRange(1)), doing);
  check(queue.enqueueReadBuffer(out, CL_TRUE, 0, facts.size_bytes(), facts.data()), doing);
  return true;
}

inline void apply_facts(const TypeFacts& facts, backend::Parameter& parameter) {
  parameter.size = static_cast<std::size_t>(facts.size);
  parameter.alignment = std::max<std::size_t>(static_cast<std::size_t>(facts.alignment), 1);
  if (facts.number / 256 > static_cast<cl_ulong>(Scalar::f64)) return;
  parameter.scalar = static_cast<Scalar>(facts.number / 256);
  parameter.lanes = std::max<std::uint8_t>(static_cast<std::uint8_t>(facts.number), 1);
}

/// A type that cannot be probed, such as an incomplete struct, keeps an unknown size. Returns the typedefs that stand
/// for a sampler or an image, whose parameters are left as they are.
inline List<TypeAlias> resolve_types(const Adapter& adapter, const clhpp::Context& context, const std::string& text,
                                     const std::string& flags, std::vector<backend::KernelSignature>& kernels) {
  List<Question> types;
  const auto position = [&types](const backend::Parameter& parameter) {
    const Question question{unresolved_type(parameter), parameter.kind == ParameterKind::opaque};
    const auto found = std::find(types.begin(), types.end(), question);
    const auto at = static_cast<std::size_t>(found - types.begin());
    if (found == types.end()) types.push_back(question);
    return at;
  };
  List<std::pair<backend::Parameter*, std::size_t>> unresolved;
  for (backend::KernelSignature& kernel : kernels) {
    for (backend::Parameter& parameter : kernel.parameters) {
      if (!unresolved_type(parameter).empty()) unresolved.emplace_back(&parameter, position(parameter));
    }
  }
  if (types.empty()) return {};
  List<TypeFacts> facts(types.size());
  if (!probe(adapter, context, text, flags, types, facts) && types.size() > 1) {
    for (std::size_t i = 0; i < types.size(); ++i) probe(adapter, context, text, flags, {&types[i], 1}, {&facts[i], 1});
  }
  List<TypeAlias> handles;
  for (const auto& [parameter, at] : unresolved) {
    const bool is_image = types[at].is_image;
    // A compiler may make sampler_t a number, and then a typedef of that number would look like it.
    if (facts[at].handle != 0 && (is_image || facts[at].number == 0)) {
      const char* access = is_image && !parameter->read_only ? "__write_only " : "";
      handles.push_back({types[at].type, concat({access, handle_types.at(facts[at].handle - 1).first})});
    } else if (!is_image) {
      apply_facts(facts[at], *parameter);
    }
  }
  return handles;
}

}  // namespace gputools::detail::ocl

#endif

#endif
