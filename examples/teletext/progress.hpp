#ifndef GPUTOOLS_EXAMPLES_TELETEXT_PROGRESS_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_PROGRESS_HPP

#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>

namespace teletext {

/// Counts and times the lines decoded. If standard error is a terminal, it draws a bar there.
class Progress {
 public:
  explicit Progress(std::optional<std::uint64_t> total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void advance(std::size_t lines) {
    done_ += lines;
    if (!on_terminal_ || Clock::now() < next_drawing_) return;
    next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
    std::string bar;
    if (total_) {
      constexpr std::size_t width = 20;
      const std::size_t filled = done_ * width / *total_;
      bar = '[' + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
            std::to_string(done_ * 100 / *total_) + "%  ";
    }
    std::cerr << '\r' + bar + figures() + erase_to_end;
    drawn_ = true;
  }

  /// Removes the bar, and returns the count and the rate as text.
  std::string finish() {
    erase();
    return figures();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr const char* erase_to_end = "\x1b[K";

  static std::string with_commas(std::uint64_t n) {
    std::string text = std::to_string(n);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
  }

  [[nodiscard]] std::string figures() const {
    const std::chrono::duration<double> elapsed = Clock::now() - start_ + Clock::duration(1);
    const auto rate = static_cast<std::uint64_t>(static_cast<double>(done_) / elapsed.count());
    return with_commas(done_) + (done_ == 1 ? " line, " : " lines, ") + with_commas(rate) + " lines a second";
  }

  void erase() {
    if (drawn_) std::cerr << '\r' << erase_to_end;
    drawn_ = false;
  }

  std::optional<std::uint64_t> total_;
  std::uint64_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_ = start_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool drawn_ = false;
};

}  // namespace teletext

#endif
