#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_PREPARE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_PREPARE_HPP

// Makes the Source that a back end compiles from what the user gave.

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/text.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/read_file.hpp>
#include <gputools/error.hpp>
#include <gputools/settings.hpp>

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace gputools::detail {

inline bool wants_quick_builds() { return current_settings().quick_builds.value_or(false); }

inline backend::Source source_from_text(std::string_view text, const BuildOptions& options) {
  return {clean_source(text, "<source>"), "<source>", {}, normalize(options), wants_quick_builds()};
}

inline backend::Source source_from_file(const std::filesystem::path& path, const BuildOptions& options) {
  const std::string name = path.string();
  std::string bytes;
  const int error = read_file(name, bytes);
  if (error == EFBIG) fail(ErrorCode::io, {name, " is larger than the limit of ", max_source_bytes, " bytes"});
  if (error != 0) fail(ErrorCode::io, {"cannot read ", name, ": ", std::generic_category().message(error)});
  std::error_code ignored;
  return {clean_source(bytes, name), name, std::filesystem::absolute(path, ignored).parent_path().string(),
          normalize(options), wants_quick_builds()};
}

}  // namespace gputools::detail

#endif
