#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_SCAN_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_SCAN_HPP

// NVRTC preprocesses CUDA C++ itself, so the cache must find out another way which files a source depends on.

#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <string_view>

namespace gputools::detail {

/// A file that a source of CUDA C++ may reach.
struct ScannedFile {
  /// An `#include` in it, and the file that this finds.
  struct Link {
    const Part* part;
    SourceFile header;
  };

  SourceFile file;
  const LexedFile* lexed = nullptr;  ///< Null if C's lexer cannot be trusted with it.
  List<Link> links{};
};

/// Follows every `#include` whatever the conditionals say, and so fills `includes.dependencies()`.
class IncludeScan {
 public:
  explicit IncludeScan(Includes& includes) : includes_(&includes), waiting_{includes.root()} {
    Table<std::size_t> seen;
    while (!waiting_.empty()) {
      const SourceFile file = waiting_.back();
      waiting_.pop_back();
      if (!file.found || !seen.insert(file.id)) continue;
      files.push_back({file});
      try {
        scan(files.back());
      } catch (const BuildError&) {
        complete = false;  // The compiler may never reach the fault, and reports it if it does.
      }
    }
    if (includes.defines().text.find("__has_") != std::string_view::npos) complete = false;
  }

  List<ScannedFile> files;  ///< Each file once, the source first.
  bool complete = true;     ///< False if the compiler may reach others too, as through a computed include.

 private:
  void scan(ScannedFile& scanned) {
    const LexedFile& lexed = includes_->lexed(scanned.file);
    bool lost = false;
    for (const Part& part : lexed.parts) {
      if (is_listed(part.word.text, "include_next import embed")) complete = false;
      if (part.directive == Directive::include) {
        const SourceFile header = follow(part.header, scanned.file);
        if (header.found && !lost) scanned.links.push_back({&part, header});
      }
      if (part.directive != Directive::text) follow_queries(lexed.tokens_of(part), scanned.file);
      lost = lost || has_raw_string(lexed.tokens_of(part));
    }
    complete = complete && !lost;
    scanned.lexed = lost ? nullptr : &lexed;
  }

  SourceFile follow(const HeaderName& header, const SourceFile& from) {
    if (header.name.empty()) complete = false;
    return waiting_.emplace_back(header.name.empty() ? SourceFile() : includes_->find(header, from));
  }

  void follow_queries(Tokens tokens, const SourceFile& from) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].text == "__has_include_next" || tokens[i].text == "__has_embed") complete = false;
      const Tokens operand = has_include_operand(tokens.subspan(i));
      if (!operand.empty()) follow(spelled_header_name(operand, store_), from);
    }
  }

  /// C's lexer can lose its place in a raw string of C++.
  static bool has_raw_string(Tokens tokens) {
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      if (tokens[i].text[0] == '"' && is_listed(tokens[i - 1].text, "R LR uR UR u8R")) return true;
    }
    return false;
  }

  Includes* includes_;
  List<SourceFile> waiting_;
  TextStore store_;
};

}  // namespace gputools::detail

#endif
