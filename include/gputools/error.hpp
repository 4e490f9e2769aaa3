#ifndef GPUTOOLS_ERROR_HPP
#define GPUTOOLS_ERROR_HPP

#include <gputools/detail/support/message.hpp>

#include <stdexcept>
#include <string>

/// Runs one kernel source on CUDA or OpenCL.
namespace gputools {

/// The kind of failure that an Error reports.
enum class ErrorCode {
  no_device,         ///< No driver, or no device that matches.
  build_failed,      ///< The source does not compile.
  kernel_not_found,  ///< The program has no kernel of that name.
  invalid_argument,  ///< A call was given something it cannot use.
  out_of_range,      ///< A range does not fit in its buffer.
  out_of_memory,     ///< The device or the host has too little memory.
  invalid_binary,    ///< The bytes are damaged, or were built for another device.
  unsupported,       ///< This device or back end cannot do that.
  io,                ///< A file cannot be read.
  device_lost,       ///< The device cannot be used again in this process.
  driver,            ///< A driver call failed for another reason.
};

/// The enumerator's own name, such as `"out_of_range"`.
constexpr const char* to_string(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::no_device: return "no_device";
    case ErrorCode::build_failed: return "build_failed";
    case ErrorCode::kernel_not_found: return "kernel_not_found";
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::out_of_range: return "out_of_range";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::invalid_binary: return "invalid_binary";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::io: return "io";
    case ErrorCode::device_lost: return "device_lost";
    case ErrorCode::driver: break;
  }
  return "driver";
}

/// Every failure that the library reports.
class Error : public std::runtime_error {
 public:
  /// An error of kind `code`, whose `what()` is `message`.
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// The kind of failure.
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

/// A compiler refused a program. `what()` is a summary followed by the log.
class BuildError : public Error {
 public:
  /// An error with the compiler's `log`.
  BuildError(const std::string& summary, const std::string& log, ErrorCode code = ErrorCode::build_failed)
      : Error(code, log.empty() ? summary : summary + ":\n" + log), log_(log) {}

  /// The compiler's messages, which name the file and line.
  [[nodiscard]] std::string log() const { return log_.what(); }

 private:
  std::runtime_error log_;  // A string whose copy cannot throw.
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void fail(ErrorCode code, Pieces message) {
  throw Error(code, concat(message));
}

}  // namespace detail
}  // namespace gputools

#endif
