// The library's side of compare_with_clang.

#include <gputools/detail/compiler/preprocess/driver_text.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>

#include <exception>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

namespace detail = gputools::detail;

void print_predefined() {
  std::cout << detail::predefined_macros;
  std::istringstream extensions{std::string(detail::translated_extensions)};
  for (std::string name; extensions >> name;) std::cout << "#define " << name << " 1\n";
  std::cout << "#define __OPENCL_C_VERSION__ 120\n#define __OPENCL_VERSION__ 120\n";
}

/// The tokens of text that is preprocessed already, less its pragmas.
void print_lexed(const gputools::backend::Source& source) {
  const detail::LexedFile file(source.text, source.name);
  for (const detail::Part& part : file.parts) {
    if (part.directive != detail::Directive::text) continue;
    for (const detail::Token& token : file.tokens_of(part)) std::cout << token.text << '\n';
  }
}

void print(std::string_view mode, const std::filesystem::path& path) {
  std::string bytes;
  if (detail::read_file(path.string(), bytes) != 0) throw std::runtime_error("cannot read " + path.string());
  const gputools::backend::Source source{detail::clean_source(bytes, path.string()),
                                         path.string(),
                                         path.parent_path().string(),
                                         {.include_dirs = {path.parent_path()}}};
  detail::Includes includes(source);
  if (mode == "--lex") {
    print_lexed(source);
  } else if (mode == "--flatten") {
    std::cout << detail::flatten_for_opencl(source, includes, detail::translated_extensions);
  } else {
    for (const detail::Token& token : detail::preprocess(source, includes).tokens) {
      if (token.kind != detail::TokenKind::pragma) std::cout << token.text << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == "--predefined") {
    print_predefined();
  } else if (argc == 3 && detail::is_listed(argv[1], "--tokens --flatten --lex")) {
    print(argv[1], std::filesystem::absolute(argv[2]));
  } else {
    throw std::runtime_error("usage: preprocess --predefined, or preprocess --tokens|--flatten|--lex FILE");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
