#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_KERNEL_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_KERNEL_NAMES_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexer.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// Whether `name` is a built-in of OpenCL C that is called for its effect.
inline bool is_opencl_procedure(std::string_view name) {
  if (name.starts_with("atomic_") || name.starts_with("atom_")) {
    return is_listed(name.substr(name.find('_') + 1), "add sub xchg inc dec cmpxchg min max and or xor");
  }
  return name.starts_with("vstore") || name.starts_with("write_image") ||
         is_listed(name,
                   "barrier mem_fence read_mem_fence write_mem_fence async_work_group_copy "
                   "async_work_group_strided_copy wait_group_events prefetch printf sincos fract modf frexp remquo");
}

/// Whether a driver may declare a function called `name`.
inline bool is_opencl_builtin(std::string_view name) {
  if (is_opencl_procedure(name) || name.starts_with("vload") || name.starts_with("read_image") ||
      name.starts_with("get_image_")) {
    return true;
  }
  if (name.starts_with("convert_") || name.starts_with("as_")) {
    const std::string_view type = name.substr(name.find('_') + 1);
    return is_listed(type.substr(0, type.find_first_of("_123468")),
                     "char uchar short ushort int uint long ulong half float double");
  }
  if (name.starts_with("half_") || name.starts_with("native_") || name.starts_with("fast_")) {
    name.remove_prefix(name.find('_') + 1);
    if (name == "divide" || name == "recip") return true;
  }
  return is_listed(
      name,
      "get_work_dim get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id "
      "get_global_offset acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos "
      "cosh cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma lgamma_r "
      "log log2 log10 log1p logb mad maxmag minmag nan nextafter pow pown powr remainder rint rootn round rsqrt sin "
      "sinh sinpi sqrt tan tanh tanpi tgamma trunc abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max "
      "min mul_hi rotate sub_sat upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross dot "
      "distance length normalize isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater "
      "isfinite isinf isnan isnormal isordered isunordered signbit any all bitselect select shuffle shuffle2");
}

/// The index after the bracket that closes the one at `at`, or of the `end`. Counts the commas directly inside.
inline std::size_t past_group(const Token* tokens, std::size_t at, std::size_t& commas) {
  for (std::size_t depth = 0; tokens[at].kind != TokenKind::end;) {
    const char symbol = tokens[at].kind == TokenKind::punctuator ? tokens[at].text[0] : '\0';
    ++at;
    if (symbol == '(' || symbol == '{') ++depth;
    if (symbol == ',' && depth == 1) ++commas;
    if ((symbol == ')' || symbol == '}') && --depth == 0) break;
  }
  return at;
}

/// The indices of the tokens that name a kernel called like a built-in: where it is declared, and where another
/// function calls it as a statement with its number of arguments. `markers` are the words that mean `kernel`.
/// `tokens` runs up to an `end`.
inline List<std::size_t> find_clashing_kernels(const Token* tokens, const NameIndex& markers) {
  List<std::size_t> found;
  NameIndex kernels;
  List<std::size_t> commas_of;
  bool in_head = false;
  for (std::size_t at = 0; tokens[at].kind != TokenKind::end; ++at) {
    const std::string_view text = tokens[at].text;
    in_head = (in_head && text != "{" && text != ";") || markers.contains(text);
    if (tokens[at].kind != TokenKind::identifier || tokens[at + 1].text != "(") continue;
    if (in_head ? !is_opencl_builtin(text) : !kernels.contains(text)) continue;
    std::size_t commas = 0;
    const std::size_t after = past_group(tokens, at + 1, commas);
    if (in_head) {
      found.push_back(at);
      if (kernels.add(text) == commas_of.size()) commas_of.push_back(commas);
    } else if (is_listed(tokens[at - 1].text, "; { } else") && tokens[after].text == ";" &&
               commas == commas_of[kernels.find(text)] && !is_opencl_procedure(text)) {
      found.push_back(at);
    }
    at = after - 1;
  }
  return found;
}

/// A text's tokens outside its directives, with nothing expanded.
struct WrittenTokens {
  explicit WrittenTokens(const backend::Source& source) {
    markers.add("kernel");
    markers.add("__kernel");
    markers.add("kernel_exec");
    markers.add("__kernel_exec");
    Lexer lexer(source.text, source.name, store);
    do {
      if (lexer.take_hash()) {
        if (lexer.next().text == "define") note_macro(lexer);
        continue;
      }
      for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
        if (macros.contains(token.text)) token.kind = TokenKind::other;
        tokens.push_back(token);
        offsets.push_back(lexer.token_start());
      }
    } while (lexer.next_line());
    tokens.push_back({});
  }

  void note_macro(Lexer& lexer) {
    const std::string_view name = lexer.next().text;
    macros.add(name);
    bool marks = false;
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      marks = (marks && token.text != "{" && token.text != ";") || markers.contains(token.text);
    }
    if (marks && !name.empty()) markers.add(name);
  }

  TextStore store;
  NameIndex markers;
  NameIndex macros;
  List<Token> tokens;
  List<std::size_t> offsets;
};

/// Preprocessed tokens as text that keeps their places, with the prefix on those listed in `renamed`.
inline std::string print_for_driver(const TokenStream& stream, const List<std::size_t>& renamed) {
  std::string out;
  Token before{.kind = TokenKind::pragma};
  std::size_t next = 0;
  for (std::size_t at = 0; stream.tokens[at].kind != TokenKind::end; before = stream.tokens[at++]) {
    const Token& token = stream.tokens[at];
    const bool pragma = token.kind == TokenKind::pragma;
    if (pragma || before.kind == TokenKind::pragma || token.file != before.file || token.line != before.line) {
      append(out, {"\n#line ", token.line, ' ', string_literal(stream.files[token.file]), '\n'});
    }
    const bool rename = next < renamed.size() && renamed[next] == at;
    next += rename ? 1 : 0;
    append(out, {pragma ? "#pragma " : " ", rename ? abi::kernel_prefix : "", token.text});
  }
  out += '\n';
  return out;
}

/// Puts `abi::kernel_prefix` before each kernel of a self-contained text that is named like a built-in: NVIDIA's driver
/// refuses such a name, and PoCL changes it. Where macros make the name, the text is handed over preprocessed.
inline std::string rename_clashing_kernels(const backend::Source& flat, std::string_view device_extensions) {
  const WrittenTokens written(flat);
  const List<std::size_t> places = find_clashing_kernels(written.tokens.begin(), written.markers);
  NameIndex renamed;
  std::string out;
  std::size_t copied = 0;
  for (const std::size_t at : places) {
    renamed.add(written.tokens[at].text);
    append(out, {std::string_view(flat.text).substr(copied, written.offsets[at] - copied), abi::kernel_prefix});
    copied = written.offsets[at];
  }
  out.append(flat.text, copied);
  if (written.macros.size() == 0) return out;

  try {
    Includes none(flat, Includes::Reach::memory);
    Preprocessor preprocessor(flat, none, device_extensions, true);
    const TokenStream stream = preprocessor.run();
    if (preprocessor.passed_error()) return out;
    const List<std::size_t> expanded = find_clashing_kernels(stream.tokens.data(), written.markers);
    for (const std::size_t at : expanded) {
      if (!renamed.contains(stream.tokens[at].text)) return print_for_driver(stream, expanded);
    }
  } catch (const LimitError&) {
    throw;
  } catch (const BuildError&) {
    return out;  // The driver's own macros may get it past this fault; if not, it reports it.
  }
  return out;
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
