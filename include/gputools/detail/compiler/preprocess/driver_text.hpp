#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_DRIVER_TEXT_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_DRIVER_TEXT_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/builtins/opencl_supplement.hpp>
#include <gputools/detail/compiler/preprocess/flatten.hpp>
#include <gputools/detail/compiler/preprocess/forecast.hpp>
#include <gputools/detail/compiler/preprocess/kernel_names.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail {

/// `flat` with its clashing kernels renamed. Where macros make such a name, or name the file of a `__has_include`, it
/// is the preprocessed tokens instead.
inline std::string text_for_driver(const FlatText& flat, const Forecast& forecast) {
  const List<std::size_t> written = find_clashing_kernels(flat.tokens, flat.markers);
  // The driver's own macros may get it past what stopped the forecast; if not, it reports that.
  if (!forecast.complete) return with_prefixes(flat, written);
  NameSet renamed;
  for (const std::size_t at : written) renamed.insert(flat.tokens[at].text);
  const List<std::size_t> expanded = find_clashing_kernels(forecast.stream.tokens, flat.markers);
  bool needs_expansion = flat.has_computed_query && forecast.query_found_file;
  for (const std::size_t at : expanded) {
    needs_expansion = needs_expansion || !renamed.contains(forecast.stream.tokens[at].text);
  }
  return needs_expansion ? with_prefixes(forecast.stream, expanded) : with_prefixes(flat, written);
}

/// What `opencl_supplement` asks about: the names that stand before a parenthesis only inside functions, and so are
/// called but not declared, and the atomic floating-point types.
inline List<std::string_view> undeclared_calls(const List<Token>& tokens) {
  NameSet seen;
  List<std::string_view> names;
  int depth = 0;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (text == "{" || text == "}") depth += text == "{" ? 1 : -1;
    const bool is_type = text == "atomic_float" || text == "atomic_double";
    if (!is_type && (tokens[at].kind != TokenKind::identifier || tokens[at + 1].text != "(")) continue;
    if (seen.insert(text) && (depth > 0 || is_type)) names.push_back(text);
  }
  return names;
}

/// One self-contained text for an OpenCL driver, which then needs no `-D` or `-I`: drivers mishandle spaces and quotes
/// in those, and their own caches miss an edited header. A kernel named like a built-in gains `abi::kernel_prefix`, and
/// the built-ins that the driver lacks come first.
inline std::string flatten_for_opencl(const backend::Source& source, Includes& includes,
                                      std::string_view device_extensions, bool is_nvidia = false) {
  const OpenClDriver driver{is_nvidia, device_extensions, language_version(source.options)};
  const std::string extensions = concat({device_extensions, ' ', supplied_extensions(driver)});
  const Forecast forecast(source, includes, extensions);
  const FlatText flat = Flattener(includes, forecast).run();
  List<std::string_view> names = undeclared_calls(forecast.stream.tokens);
  // Atomics often stand behind a feature's macro, which only the driver knows. Supplying them in vain does no harm.
  for (const std::string_view name : undeclared_calls(flat.tokens)) {
    if (name.starts_with("atomic_")) names.push_back(name);
  }
  return opencl_supplement(names, driver) + text_for_driver(flat, forecast);
}

/// The name of a typedef, and the type that it stands for.
struct TypeAlias {
  std::string name;
  std::string type;
};

/// `text` with each of `aliases` spelt out wherever it is the type of a declaration.
inline std::string without_aliases(std::string_view text, const List<TypeAlias>& aliases) {
  const LexedFile file(text, "");
  std::string out;
  std::size_t copied = 0;
  for (const Part& part : file.parts) {
    // A definition starts with the macro's own name.
    for (std::size_t at = part.first + (part.directive == Directive::define ? 1 : 0); at + 1 < part.last; ++at) {
      if (file.tokens[at + 1].kind != TokenKind::identifier) continue;
      for (const TypeAlias& alias : aliases) {
        if (file.tokens[at].text != alias.name || file.offsets[at] < copied) continue;
        append(out, {text.substr(copied, file.offsets[at] - copied), alias.type});
        copied = file.offsets[at] + alias.name.size();
      }
    }
  }
  out += text.substr(copied);
  return out;
}

}  // namespace gputools::detail

#endif
