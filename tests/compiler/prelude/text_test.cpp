// The prelude as text: which overload a call gets, what is refused, and that NVRTC accepts every definition.

#include <gputools/detail/compiler/builtins/opencl_supplement.hpp>
#include <gputools/detail/compiler/builtins/prelude.hpp>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

using gputools::backend::Scalar;
using gputools::detail::BuiltinCall;
using gputools::detail::is_builtin_function;
using gputools::detail::is_builtin_procedure;
using gputools::detail::Prelude;
using gputools::detail::resolve_builtin;
using gputools::detail::resolve_printf;
using gputools::detail::ValueType;
using Kind = ValueType::Kind;
namespace builtins = gputools::detail::builtins;

/// Reads "float4", "global int*" and the like.
ValueType type(std::string_view text) {
  using Space = ValueType::Space;
  ValueType result{Kind::number};
  if (builtins::take(text, "global ")) result.space = Space::global;
  if (builtins::take(text, "constant ")) result.space = Space::constant;
  if (builtins::take(text, "local ")) result.space = Space::local;
  if (builtins::take(text, "write_only ")) result.access = ValueType::Access::write_only;
  if (text == "image2d_t") result.kind = Kind::image2d;
  result.scalar = builtins::take_scalar(text);
  result.components = static_cast<std::uint8_t>(builtins::take_components(text));
  if (text == "*") result.kind = Kind::pointer;
  return result;
}

std::vector<ValueType> value_types(std::string_view list) {
  std::vector<ValueType> result;
  while (!list.empty()) result.push_back(type(builtins::take_until(list, ", ")));
  return result;
}

/// The signature that a call resolves to, or its error.
std::string resolved(std::string_view name, std::string_view arguments) {
  const BuiltinCall call = resolve_builtin(name, value_types(arguments));
  if (!call.error.empty()) return call.error;
  std::string parameters;
  for (const ValueType& parameter : call.parameters)
    parameters += (parameters.empty() ? "" : ", ") + describe(parameter);
  return describe(call.result) + "(" + parameters + ")";
}

/// The text for a call of printf, or its error.
std::string printed(std::string_view format, std::string_view arguments) {
  Prelude prelude;
  const BuiltinCall call = resolve_printf(format, value_types(arguments));
  if (!call.error.empty()) return call.error;
  prelude.define(call);
  return prelude.text();
}

/// A call of one overload, with each pointer in the first address space that it takes.
BuiltinCall call_of(const builtins::Function& function, const builtins::Binding& binding) {
  BuiltinCall call{.overload = {&function, binding}};
  for (const builtins::GenericType& parameter : function.parameters) {
    ValueType argument = builtins::type_of(parameter, binding);
    const int first = std::countr_zero(parameter.qualifiers);
    if (argument.kind == Kind::pointer) argument.space = static_cast<ValueType::Space>(first == 32 ? 1 : first);
    if (argument.is_image() && first != 32) argument.access = static_cast<ValueType::Access>(first);
    call.parameters.push_back(argument);
  }
  return call;
}

}  // namespace

TEST_CASE("a call gets the overload that clang would choose") {
  CHECK(resolved("pow", "float, int") == "float(float, float)");
  CHECK(resolved("fma", "double, double, int") == "double(double, double, double)");
  CHECK(resolved("mul24", "short, int") == "int(int, int)");
  CHECK(resolved("clamp", "float4, int, int") == "float4(float4, float, float)");
  CHECK(resolved("pow", "float3, double") == "float3(float3, float3)");
  CHECK(resolved("ldexp", "float2, int") == "float2(float2, int)");
  CHECK(resolved("native_sqrt", "int") == "float(float)");
  CHECK(resolved("abs", "char8") == "uchar8(char8)");
  CHECK(resolved("isnan", "half2") == "short2(half2)");
  CHECK(resolved("fmax", "half4, int") == "half4(half4, half)");
  CHECK(resolved("dot", "uchar4, char4") == "int(uchar4, char4)");
  CHECK(resolved("isnan", "double") == "int(double)");
  CHECK(resolved("isnan", "double2") == "long2(double2)");
  CHECK(resolved("upsample", "int, uint") == "long(int, uint)");
  CHECK(resolved("shuffle2", "char4, char4, uchar16") == "char16(char4, char4, uchar16)");
  CHECK(resolved("convert_uchar4_sat_rte", "float4") == "uchar4(float4)");
  CHECK(resolved("as_float3", "long2") == "float3(long2)");
  CHECK(resolved("vload8", "int, constant short*") == "short8(ulong, constant short*)");
  CHECK(resolved("vstore4", "float4, int, global float4*") == "void(float4, ulong, global float4*)");
  CHECK(resolved("atomic_add", "local uint*, int") == "uint(local uint*, uint)");
  CHECK(resolved("read_imageui", "image2d_t, int, float2") == "uint4(read_only image2d_t, sampler_t, float2)");
}

TEST_CASE("a call that OpenCL does not have is refused with its types") {
  CHECK(resolved("max", "int, uint") == "the call max(int, uint) is ambiguous: cast the arguments to one type");
  CHECK(resolved("fmax", "float4, float2") == "no overload of fmax takes (float4, float2)");
  for (const auto& [name, arguments] : {std::pair{"sin", ""},
                                        {"fma", "float, float, float, float, float, float, float"},
                                        {"as_int", "char"},
                                        {"convert_int4", "float2"},
                                        {"shuffle", "int3, uint4"},
                                        {"atomic_add", "int*, int"},
                                        {"vstore2", "int2, int, constant int*"},
                                        {"read_imagef", "write_only image2d_t, int2"},
                                        {"write_imagef", "image2d_t, int2, float4"}}) {
    CHECK_THAT(resolved(name, arguments), ContainsSubstring(std::string("no overload of ") + name));
  }
  CHECK_THAT(resolved("get_image_array_size", "image2d_t"), ContainsSubstring("no overload"));
  CHECK(resolved("ctz", "int") == "ctz needs -cl-std=CL2.0 or -cl-std=CL3.0");
}

TEST_CASE("only OpenCL's own names are built-ins") {
  for (const char* name :
       {"printf", "half_tan", "convert_double16_rtn", "vstorea_half3_rtp", "vload_half", "as_size_t"}) {
    CHECK(is_builtin_function(name));
  }
  for (const char* name : {"", "sinf", "norm", "_divide", "_as", "convert_", "convert_float_sat", "convert_int5",
                           "vload", "vload1", "vload_half_rte", "vstore4_rte", "value"}) {
    INFO(name);
    CHECK(!is_builtin_function(name));
  }
}

TEST_CASE("a procedure is a built-in that is called for its effect") {
  for (const char* name :
       {"barrier", "printf", "atom_inc", "vstore_half4_rtz", "write_imageui", "sincos", "prefetch"}) {
    CHECK(is_builtin_procedure(name));
  }
  for (const char* name : {"sin", "vload4", "read_imagef", "get_global_id", "main"}) CHECK(!is_builtin_procedure(name));
}

TEST_CASE("the text holds only what was asked for, once") {
  Prelude prelude;
  CHECK(prelude.spell(type("uint")) == "unsigned int");
  CHECK(prelude.text().empty());
  const BuiltinCall call = resolve_builtin("cos", value_types("float4"));
  const std::string name = prelude.define(call).name;
  const std::string text = prelude.text();
  CHECK_THAT(text, ContainsSubstring("cosf") && !ContainsSubstring("sin") && !ContainsSubstring("double"));
  CHECK(prelude.define(call).name == name);
  CHECK(prelude.text() == text);
}

TEST_CASE("printf's formats become ones that CUDA has, or are refused") {
  CHECK_THAT(printed("%+v2hd?\n", "short2"), ContainsSubstring(R"("%+d,%+d\077\012", (short)a0.s0, (short)a0.s1)"));
  CHECK_THAT(printed("%v16d %v16d %lu", "int16, int16, ulong"), ContainsSubstring(R"(printf("%llu", )"));
  CHECK_THAT(printed("%8F", "float"), ContainsSubstring(R"("%8f" : "%8E")"));
  CHECK(printed("%d %d", "int") == "printf: %d has no argument");
  CHECK(printed("%v4hlf", "float2") == "printf: %v4hlf cannot print float2");
  CHECK(printed("%s", "int") == "printf: %s cannot print int");
  CHECK(printed("%n", "global int*") == "printf: %n is not a conversion of OpenCL C");
  CHECK(printed("50%", "") == "printf: % is not a conversion of OpenCL C");
}

TEST_CASE("an OpenCL driver is given only the functions that it lacks and the source calls") {
  using gputools::detail::OpenClDriver;
  const auto text = [](const std::vector<std::string_view>& names, const OpenClDriver& driver) {
    return gputools::detail::opencl_supplement(names, driver);
  };
  const OpenClDriver basic{.extensions = "cl_khr_subgroups", .version = 300};
  CHECK(text({"sin", "atomic_fetch_add"}, {.version = 200}).empty());
  CHECK(text({"sub_group_reduce_add"}, basic).empty());
  CHECK(text({"sub_group_shuffle", "intel_sub_group_shuffle"}, basic).empty());
  CHECK(text({"atomic_float", "atomic_fetch_add"}, {.extensions = "cl_ext_float_atomics", .version = 300}).empty());
  CHECK_THAT(text({"sub_group_shuffle", "get_sub_group_size"}, basic),
             ContainsSubstring("#define get_sub_group_size ") && !ContainsSubstring("reduce") &&
                 !ContainsSubstring("#define cl_khr") && !ContainsSubstring("shfl"));
  CHECK_THAT(text({"sub_group_shuffle"}, {.is_nvidia = true}),
             ContainsSubstring("#define cl_khr_subgroup_shuffle 1") && ContainsSubstring("shfl.sync.idx"));
}

TEST_CASE("NVRTC accepts every built-in for every scalar type") {
  Prelude prelude({.fast_math = true});
  for (const builtins::Function& function : builtins::declarations()) {
    if (function.stem == "printf") continue;
    // The other widths, roundings and results come from the same text.
    builtins::Loop loop = function.loop;
    for (builtins::Set* values : {&loop.n, &loop.m, &loop.roundings}) *values &= ~*values + 1;
    if (function.stem == "as_") loop.dests = builtins::set_of(Scalar::i32);
    for (const builtins::Binding& binding : builtins::bindings_of(loop)) prelude.define(call_of(function, binding));
  }
  require_cuda_build(prelude.text() + "__global__ void empty() {}", {.language = gputools::Language::cuda_cpp});
}

}  // namespace prelude_test
