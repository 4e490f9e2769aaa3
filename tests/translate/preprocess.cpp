// Prints what the preprocessor makes of a file, for compare_with_clang.

#include <gputools/source/flatten.hpp>
#include <gputools/translate/preprocessor.hpp>

#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>

namespace detail = gputools::detail;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: preprocess --tokens|--flatten FILE\n";
    return 2;
  }
  const std::string_view mode = argv[1];
  const std::filesystem::path path = std::filesystem::absolute(argv[2]);
  std::string bytes;
  if (detail::read_file(path.string(), bytes) != 0) throw std::runtime_error("cannot read " + path.string());
  const gputools::backend::Source source{detail::clean_source(bytes, path.string()),
                                         path.string(),
                                         path.parent_path().string(),
                                         {.include_dirs = {path.parent_path()}}};
  detail::Includes includes(source);
  if (mode == "--flatten") {
    std::cout << detail::flatten_for_opencl(source, includes, detail::translated_extensions);
    return 0;
  }
  for (const detail::Token& token : detail::preprocess(source, includes).tokens) {
    if (token.kind != detail::TokenKind::pragma) std::cout << token.text << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
