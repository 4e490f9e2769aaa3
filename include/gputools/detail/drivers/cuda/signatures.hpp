#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_SIGNATURES_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_SIGNATURES_HPP

// The signatures of CUDA C++ kernels. PTX gives only the parameters' sizes, and the symbol of an `extern "C"` kernel
// holds no types. So NVRTC reads the source a second time, with a probe at its end that makes it name the types in
// warnings, and stops before it makes any code.

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/drivers/cuda/program.hpp>
#include <gputools/detail/drivers/cuda/unit.hpp>
#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::cu {

/// Defines `gputools_report(gputools_describe<N>(kernel))`, whose warning holds `F=<N, code, code...>`. A parameter's
/// code is its `Scalar`, plus 16 times its components, plus 256 for a pointer, plus 512 for a pointer to const.
inline constexpr std::string_view type_probe = R"cu(
#pragma nv_diag_warning 1215
struct __half;
struct __half2;
template <class gputools_T, bool = __is_enum(gputools_T)> struct gputools_number { static const int gputools_code = 0; };
template <class gputools_T> struct gputools_number<gputools_T, true> : gputools_number<__underlying_type(gputools_T)> {};
#define GPUTOOLS_NUMBER(type, code) template <> struct gputools_number<type> { static const int gputools_code = code; };
#define GPUTOOLS_NUMBERS(type, vector, scalar) GPUTOOLS_NUMBER(type, scalar + 16) \
  GPUTOOLS_NUMBER(::vector##2, scalar + 32) GPUTOOLS_NUMBER(::vector##3, scalar + 48) GPUTOOLS_NUMBER(::vector##4, scalar + 64)
GPUTOOLS_NUMBER(char, (char(-1) < 0 ? 1 : 2) + 16) GPUTOOLS_NUMBER(bool, 2 + 16)
GPUTOOLS_NUMBERS(signed char, char, 1) GPUTOOLS_NUMBERS(unsigned char, uchar, 2)
GPUTOOLS_NUMBERS(short, short, 3) GPUTOOLS_NUMBERS(unsigned short, ushort, 4)
GPUTOOLS_NUMBERS(int, int, 5) GPUTOOLS_NUMBERS(unsigned, uint, 6)
GPUTOOLS_NUMBERS(long, long, (sizeof(long) == 8 ? 7 : 5)) GPUTOOLS_NUMBERS(unsigned long, ulong, (sizeof(long) == 8 ? 8 : 6))
GPUTOOLS_NUMBERS(long long, longlong, 7) GPUTOOLS_NUMBERS(unsigned long long, ulonglong, 8)
GPUTOOLS_NUMBER(__half, 9 + 16) GPUTOOLS_NUMBER(__half2, 9 + 32)
GPUTOOLS_NUMBERS(float, float, 10) GPUTOOLS_NUMBERS(double, double, 11)
template <class gputools_T> struct gputools_parameter : gputools_number<gputools_T> {};
#define GPUTOOLS_POINTER(qualifiers, code) template <class gputools_T> struct gputools_parameter<qualifiers gputools_T*> { \
  static const int gputools_code = gputools_number<gputools_T>::gputools_code + code; };
GPUTOOLS_POINTER(, 256) GPUTOOLS_POINTER(volatile, 256) GPUTOOLS_POINTER(const, 768) GPUTOOLS_POINTER(const volatile, 768)
template <int...> struct gputools_codes {};
template <int gputools_N, class... gputools_T>
gputools_codes<gputools_N, gputools_parameter<gputools_T>::gputools_code...> gputools_describe(void (*)(gputools_T...));
template <int... gputools_F> [[deprecated]] int gputools_report(gputools_codes<gputools_F...>);
)cu";

/// Fills a parameter from its code, unless that contradicts its size.
inline void decode_parameter(std::size_t code, backend::Parameter& parameter) {
  const auto scalar = static_cast<backend::Scalar>(code % 16);
  const std::size_t components = std::max<std::size_t>(code / 16 % 16, 1);
  const bool pointer = (code & 256) != 0;
  if (scalar > backend::Scalar::f64 || parameter.size != (pointer ? 8 : backend::size_of(scalar) * components)) return;
  parameter.scalar = scalar;
  parameter.lanes = static_cast<std::uint8_t>(components);
  parameter.pointer = pointer;
  parameter.read_only = (code & 512) != 0;
  parameter.alignment = std::clamp<std::size_t>(backend::size_of(scalar) * (components == 3 ? 1 : components), 1, 16);
  parameter.type = scalar == backend::Scalar::none
                       ? "a pointer"
                       : concat({parameter.read_only ? "const " : "", backend::name_of(scalar),
                                 components == 1 ? "" : concat({components}), pointer ? "*" : ""});
}

/// Reads the probe's warnings in `log`.
inline void read_reports(std::string_view log, std::vector<backend::KernelSignature>& kernels) {
  constexpr std::string_view label = "gputools_F=<";
  for (std::size_t at = log.find(label); at != std::string_view::npos; at = log.find(label, at)) {
    const std::size_t end = log.find('>', at);
    List<std::size_t> numbers;
    for (at += label.size(); at < end && at < log.size(); at = std::min(log.find(' ', at), end - 1) + 1) {
      numbers.push_back(leading_number(log.substr(at)));
    }
    if (numbers.empty() || numbers[0] >= kernels.size()) continue;
    std::vector<backend::Parameter>& parameters = kernels[numbers[0]].parameters;
    if (parameters.size() + 1 != numbers.size()) continue;
    for (std::size_t i = 0; i < parameters.size(); ++i) decode_parameter(numbers[i + 1], parameters[i]);
  }
}

/// Adds their types to the parameters of the kernels that were built from `unit`. A kernel that no name singles out,
/// such as one of several overloads, keeps what its PTX tells.
inline void resolve_types(const Nvrtc& nvrtc, Unit unit, const backend::Source& source,
                          std::vector<backend::KernelSignature>& kernels) {
  const std::vector<std::string>& instances = source.options.instances;
  std::string reports;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (kernels[i].parameters.empty()) continue;
    const bool is_instance = std::find(instances.begin(), instances.end(), kernels[i].name) != instances.end();
    append(reports,
           {"typedef decltype(gputools_report(gputools_describe<", i, ">(",
            is_instance ? kernels[i].name : qualified_name(kernels[i].symbol), "))) gputools_type_", i, ";\n"});
  }
  if (reports.empty()) return;
  append(unit.text, {'\n', type_probe, reports, "#error no code is needed\n"});
  std::erase_if(unit.flags, [](const std::string& flag) { return flag == "-w" || flag == "--disable-warnings"; });
  Compilation probe(nvrtc, unit, source);
  probe.run();
  read_reports(probe.log(), kernels);
}

/// Gives each kernel that is one of `instances` that text for its name.
inline void name_instances(const Compilation& built, const std::vector<std::string>& instances,
                           std::vector<backend::KernelSignature>& kernels) {
  const std::vector<backend::KernelSignature> found = kernels;
  for (const std::string& instance : instances) {
    const std::string symbol = built.symbol_of(instance);
    const auto kernel = std::find_if(found.begin(), found.end(), [&](const auto& one) { return one.symbol == symbol; });
    if (kernel == found.end()) fail(ErrorCode::invalid_argument, {"instances: ", instance, " is not a kernel"});
    std::erase_if(kernels, [&](const auto& one) {
      return one.name == instance || (one.symbol == symbol && one.name == kernel->name);
    });
    kernels.emplace_back(*kernel).name = instance;
  }
}

}  // namespace gputools::detail::cu

#endif
