#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_INCLUDES_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_INCLUDES_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/text.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/hash.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/read_file.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace gputools::detail {

inline constexpr std::size_t max_include_depth = 200;
inline constexpr std::size_t max_inclusions = std::size_t{1} << 16;
inline constexpr std::size_t max_included_bytes = 2 * max_source_bytes;  ///< A file counts each time it is included.

/// A source or a header. Its text belongs to the Source or to the Includes that found it.
struct SourceFile {
  std::string_view name{};    ///< What messages call it.
  std::string_view folder{};  ///< Where its own `#include "x"` looks.
  std::string_view text{};
  std::size_t id = 0;      ///< A small number, the same for every path to one file.
  bool in_memory = false;  ///< One of `BuildOptions::headers`.
  bool found = false;
  bool recoded = false;  ///< Its bytes on disk are not this text, as with a byte order mark.
};

inline std::string missing_header_message(const HeaderName& header) {
  return concat({"cannot find the included file ", header.name, " in headers",
                 header.quoted ? ", beside the including file" : "", " or in include_dirs"});
}

/// Holds one pass over a program's includes to the limits above.
class InclusionBudget {
 public:
  /// Counts `header`, included `depth` files deep at `file:line`.
  void spend(const SourceFile& header, std::size_t depth, std::string_view file, std::size_t line) {
    bytes_ += header.text.size();
    if (depth > max_include_depth) {
      fail_limit(file, line,
                 {"#include is nested deeper than the limit of ", max_include_depth, "; is ", header.name,
                  " part of a circular include with no guard?"});
    }
    if (++count_ > max_inclusions || bytes_ > max_included_bytes) {
      fail_limit(file, line,
                 {"#include is past the limit of ", max_inclusions, " files or ", max_included_bytes, " bytes in all"});
    }
  }

 private:
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

/// Finds a program's included files, reads and lexes each once, and records what a cached build of it depends on.
class Includes {
 public:
  /// `memory` keeps to `options.headers`, and opens no file.
  enum class Reach : unsigned char { memory, disk };

  /// `source` must outlive this.
  explicit Includes(const backend::Source& source, Reach reach = Reach::disk) : source_(&source), reach_(reach) {
    headers_.resize(source.options.headers.size());
    id_of(source.folder.empty() ? "" : identity_of(concat({source.folder, '/', file_name_of(source.name)})));
    for (const auto& header : source.options.headers) header_names_.push_back(tidy(header.first));
    defines_ = store_.keep(define_lines(source.options));
  }

  /// The source itself.
  [[nodiscard]] SourceFile root() const { return {source_->name, source_->folder, source_->text, 0, false, true}; }

  /// `options.defines`, as a file of `#define` lines to read before the source.
  [[nodiscard]] SourceFile defines() const { return {"<defines>", {}, defines_}; }

  /// Valid for the life of this. Throws a BuildError for an unclosed comment.
  const LexedFile& lexed(const SourceFile& file) { return lexed_.get_or_add(file.text, file.text, file.name); }

  /// Looks in `options.headers`, then beside `from` if the name is quoted, then in `options.include_dirs`.
  /// Throws a BuildError if the file is there but cannot be used.
  SourceFile find(const HeaderName& header, const SourceFile& from) {
    SourceFile file;
    const bool beside = header.quoted && !from.folder.empty();
    if (beside && from.in_memory) file = find_in_memory(concat({from.folder, '/', header.name}));
    if (!file.found) file = find_in_memory(header.name);
    if (file.found || reach_ == Reach::memory) return file;
    if (std::filesystem::path(header.name).is_absolute()) return find_on_disk(std::string(header.name));
    if (beside && !from.in_memory) file = find_on_disk(concat({from.folder, '/', header.name}));
    for (const std::filesystem::path& folder : source_->options.include_dirs) {
      if (!file.found) file = find_on_disk(concat({folder.string(), '/', header.name}));
    }
    return file;
  }

  /// Each file that was read, and each place where one was sought and not found.
  [[nodiscard]] const std::vector<backend::Dependency>& dependencies() const noexcept { return dependencies_; }

 private:
  static std::string_view file_name_of(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

  static std::string_view folder_of(std::string_view path) {
    const std::size_t slash = path.find_last_of("/\\");
    return slash == std::string_view::npos ? "" : path.substr(0, slash == 0 ? 1 : slash);
  }

  std::string_view tidy(std::string_view name) {
    return store_.keep(std::filesystem::path(name).lexically_normal().generic_string());
  }

  std::string_view identity_of(const std::string& path) {
    std::error_code error;
    const std::string real = std::filesystem::canonical(path, error).string();
    return store_.keep(error ? path : real);
  }

  std::size_t id_of(std::string_view identity) { return ids_.get_or_add(identity, ids_.size()); }

  SourceFile find_in_memory(std::string_view sought) {
    if (headers_.empty()) return {};
    const std::string_view name = tidy(sought);
    for (std::size_t i = 0; i < headers_.size(); ++i) {
      if (header_names_[i] != name) continue;
      if (!headers_[i].found) {
        const std::string_view text = store_.keep(clean_source(source_->options.headers[i].second, name));
        headers_[i] = {name, folder_of(name), text, id_of(name), true, true};
      }
      return headers_[i];
    }
    return {};
  }

  SourceFile find_on_disk(const std::string& path) {
    if (const SourceFile* known = files_.find(path)) return *known;
    // Only a regular file counts: reading a pipe or a terminal could wait for ever.
    std::error_code ignored;
    std::string bytes;
    const int error = std::filesystem::is_regular_file(path, ignored) ? read_file(path, bytes) : ENOENT;
    dependencies_.push_back({path, error == 0, error == 0 ? checksum(bytes) : 0});
    if (error == EFBIG) fail_in_source(path, 1, {"the file is larger than the limit of ", max_source_bytes, " bytes"});
    if (error != 0 && error != ENOENT) {
      fail_in_source(path, 1, {"cannot read the file: ", std::generic_category().message(error)});
    }
    const std::string_view name = store_.keep(path);
    SourceFile file;
    if (error == 0) {
      file = {name, folder_of(name), store_.keep(clean_source(bytes, name)), id_of(identity_of(path)), false, true};
      file.recoded = !file.text.starts_with(bytes);
    }
    return files_[name] = file;
  }

  const backend::Source* source_;
  Reach reach_;
  TextStore store_;
  std::string_view defines_;
  Table<std::string_view, std::size_t> ids_;
  List<std::string_view> header_names_;
  List<SourceFile> headers_;                   // Each is cleaned on first use.
  Table<std::string_view, SourceFile> files_;  // By path.
  Table<std::string_view, LexedFile> lexed_;   // By text.
  std::vector<backend::Dependency> dependencies_;
};

}  // namespace gputools::detail

#endif
