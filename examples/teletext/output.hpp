#ifndef GPUTOOLS_EXAMPLES_TELETEXT_OUTPUT_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_OUTPUT_HPP

#include <cstdint>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/output_file.hpp"
#include "teletext/format.hpp"
#include "teletext/page.hpp"
#include "teletext/progress.hpp"

namespace teletext {

/// Where packets go: into a file or, without one, onto the screen as a page.
class Output {
 public:
  /// Throws if the file cannot be written. An older one stays as it is until `finish`.
  explicit Output(const std::optional<std::string>& path) {
    if (path) file_.emplace(*path);
  }

  /// Starts the clock and the progress bar.
  void start(std::optional<std::uint64_t> lines) { progress_.emplace(lines); }

  void add(std::span<const std::uint8_t> packets) {
    if (file_) {
      file_->write(packets);
      file_->flush();
    } else {
      page_.add(packets);
    }
    progress_->advance(packets.size() / packet_bytes);
  }

  /// Completes the file or shows the page, and prints `report` and the speed.
  void finish(std::string_view report) {
    if (file_) file_->commit();
    const std::string speed = progress_->finish();
    if (!file_) std::cout << page_.text();
    (file_ ? std::cerr : std::cout) << report << speed << '\n';
  }

 private:
  std::optional<examples::OutputFile> file_;
  Page page_;
  std::optional<Progress> progress_;
};

}  // namespace teletext

#endif
