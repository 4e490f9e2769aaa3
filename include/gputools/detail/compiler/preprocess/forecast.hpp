#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FORECAST_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FORECAST_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail {

/// What an OpenCL driver will probably make of a source, as the library's own preprocessor sees it. It is no more than
/// probable, since the driver has macros of its own.
class Forecast {
 public:
  /// Throws only for a source that is past a limit.
  Forecast(const backend::Source& source, Includes& includes, std::string_view extensions) {
    Preprocessor preprocessor(source, includes, extensions, true);
    try {
      stream = preprocessor.run();
      complete = !preprocessor.passed_error();
    } catch (const LimitError&) {
      throw;
    } catch (const BuildError& error) {
      fault = concat({"; ", error.log()});
    }
    query_found_file = preprocessor.query_found_file();
    inclusions_ = preprocessor.inclusions();
    for (const Inclusion& inclusion : inclusions_) {
      numbers_.get_or_add(place(inclusion.parent, inclusion.offset), numbers_.size() + 1);
    }
  }

  /// The file that was included at the end of `path`, if the preprocessor got there. The path holds the offset of an
  /// `#include` in the source, then of one in that file, and so on.
  [[nodiscard]] SourceFile file_at(const List<std::size_t>& path) const {
    std::size_t inclusion = 0;
    for (const std::size_t offset : path) {
      const std::size_t* found = numbers_.find(place(inclusion, offset));
      if (found == nullptr) return {};
      inclusion = *found;
    }
    return inclusions_[inclusion - 1].file;
  }

  TokenStream stream;             ///< OpenCL's own macros are left in it.
  bool complete = false;          ///< Whether it met no fault, `#error` or missing file.
  bool query_found_file = false;  ///< Whether a `__has_include` was true.
  std::string fault;              ///< What stopped it, after a semicolon; or empty.

 private:
  static std::uint64_t place(std::uint64_t parent, std::size_t offset) {
    return parent * (max_source_bytes + 1) + offset;
  }

  List<Inclusion> inclusions_;
  Table<std::uint64_t, std::size_t> numbers_;  // By place.
};

}  // namespace gputools::detail

#endif
