#ifndef GPUTOOLS_DETAIL_RUNTIME_BINARY_PTX_HPP
#define GPUTOOLS_DETAIL_RUNTIME_BINARY_PTX_HPP

// Reads the kernels' names and parameters from PTX.

#include <gputools/backend/signature.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

/// Splits PTX into words and single marks, without its comments and strings.
class PtxWords {
 public:
  explicit PtxWords(std::string_view text) noexcept : rest_(text) {}

  /// Empty at the end.
  std::string_view next() noexcept {
    for (;;) {
      drop(rest_.find_first_not_of(" \t\r\n"));
      if (rest_.starts_with("//")) {
        drop_through("\n", 2);
      } else if (rest_.starts_with("/*")) {
        drop_through("*/", 2);
      } else if (rest_.starts_with('"')) {
        drop_through("\"", 1);
      } else {
        break;
      }
    }
    std::size_t size = rest_.empty() ? 0 : 1;
    if (size != 0 && (rest_[0] == '.' || in_word(rest_[0]))) {
      while (size < rest_.size() && in_word(rest_[size])) ++size;
    }
    const std::string_view word = rest_.substr(0, size);
    drop(size);
    return word;
  }

 private:
  static bool in_word(char c) noexcept {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
  }
  void drop(std::size_t size) noexcept { rest_.remove_prefix(std::min(size, rest_.size())); }
  void drop_through(std::string_view end, std::size_t from) noexcept {
    drop(rest_.find(end, from));
    drop(end.size());
  }

  std::string_view rest_;
};

/// The number that `text` starts with, or 0.
[[gnu::noinline]] inline std::size_t leading_number(std::string_view text) noexcept {
  std::size_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// The qualified name in a mangled symbol: `ns::add` for `_ZN2ns3addEPj`. Other symbols are their own name.
inline std::string qualified_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  std::string_view rest = symbol.substr(2);
  std::string name;
  const bool nested = rest.starts_with('N');
  if (nested) rest.remove_prefix(1);
  do {
    if (rest.starts_with('L')) rest.remove_prefix(1);
    const std::size_t size = leading_number(rest);
    const std::size_t start = rest.find_first_not_of("0123456789");
    if (size == 0 || start == std::string_view::npos || size > rest.size() - start) break;
    const std::string_view part = rest.substr(start, size);
    // The compiler's own namespaces, for what is static or in one with no name.
    if (!part.starts_with("_INTERNAL") && !part.starts_with("_GLOBAL__N"))
      append(name, {name.empty() ? "" : "::", part});
    rest.remove_prefix(start + size);
  } while (nested);
  return name.empty() ? std::string(symbol) : name;
}

/// The last part of the qualified name.
inline std::string plain_name(std::string_view symbol) {
  const std::string name = qualified_name(symbol);
  return name.substr(name.rfind(':') + 1);
}

/// Gives untranslated kernels their plain names. Overloads keep their symbols, since nothing else tells them apart.
inline void name_by_symbol(std::vector<backend::KernelSignature>& kernels) {
  std::vector<std::string> names;
  names.reserve(kernels.size());
  for (const backend::KernelSignature& kernel : kernels) names.push_back(plain_name(kernel.symbol));
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernels[i].name = std::count(names.begin(), names.end(), names[i]) == 1 ? names[i] : kernels[i].symbol;
  }
}

/// Notes one word of a `.param` declaration. Only OpenCL's PTX marks its pointers reliably.
inline void read_ptx_parameter(backend::Parameter& parameter, std::string_view word, PtxWords& words, bool opencl) {
  using backend::ParameterKind;
  if (word == "[") {
    parameter = {.kind = parameter.kind, .size = parameter.size * leading_number(words.next())};
  } else if (word.size() > 2 && word[0] == '.' && leading_number(word.substr(2)) != 0) {
    parameter.size = leading_number(word.substr(2)) / 8;
    if (word == ".f32" || word == ".f64") {
      parameter.scalar = word == ".f32" ? backend::Scalar::f32 : backend::Scalar::f64;
      parameter.type = backend::name_of(parameter.scalar);
    }
  } else if (opencl && (word == ".global" || word == ".const" || word == ".shared")) {
    parameter.kind = word == ".shared" ? ParameterKind::local : ParameterKind::buffer;
    parameter.type = word == ".shared" ? "a local buffer" : "a buffer";
    parameter.read_only = word == ".const";
  } else if (word.starts_with('.') && word.ends_with("ref")) {
    parameter.kind = ParameterKind::opaque;
    parameter.size = 0;
  }
}

/// Every `.entry` of `ptx`.
inline std::vector<backend::KernelSignature> ptx_kernels(std::string_view ptx, bool opencl) {
  std::vector<backend::KernelSignature> kernels;
  PtxWords words(ptx);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (word != ".entry") continue;
    backend::KernelSignature& kernel = kernels.emplace_back();
    kernel.symbol = words.next();
    kernel.opencl_c = opencl;
    bool in_list = true;
    for (word = words.next(); !word.empty() && word != "{" && word != ";"; word = words.next()) {
      if (word == ".param") {
        kernel.parameters.push_back({.kind = opencl ? backend::ParameterKind::value : backend::ParameterKind::opaque});
      } else if (word == ")") {
        in_list = false;
      } else if (word == ".pragma") {
        words.next();
      } else if (in_list && !kernel.parameters.empty()) {
        read_ptx_parameter(kernel.parameters.back(), word, words, opencl);
      }
    }
    if (word != "{") kernels.pop_back();  // Only a declaration.
  }
  name_by_symbol(kernels);
  return kernels;
}

}  // namespace gputools::detail

#endif
