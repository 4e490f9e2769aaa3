#ifndef GPUTOOLS_EXAMPLES_FFT_TRANSFORM_HPP
#define GPUTOOLS_EXAMPLES_FFT_TRANSFORM_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <gputools/core.hpp>
#include <span>
#include <string>
#include <vector>

#include "field.hpp"

namespace fft {

/// The kernel indexes with 32 bits.
inline constexpr std::uint32_t max_log_size = 30;

/// Compiles fft.cl with the back end's own compiler.
gputools::Program program_from_source(const gputools::Device& device);

/// What nvcc made of fft.cl when this program was built, or nothing if there was no nvcc.
std::span<const std::byte> fatbin();

/// What the host prepares for transforms of one size. fft.cl describes the tables.
struct Plan {
  /// Throws `std::invalid_argument` unless `log_size` is 1 to `max_log_size`.
  explicit Plan(std::uint32_t log_size);

  [[nodiscard]] std::size_t size() const { return std::size_t{1} << log_n; }

  /// The degree of the pass that follows passes whose degrees add up to `done`.
  [[nodiscard]] std::uint32_t degree_after(std::uint32_t done) const { return std::min(max_degree, log_n - done); }

  std::uint32_t log_n;
  std::uint32_t max_degree;
  std::vector<Element> twiddles;
  std::vector<Element> powers;
};

/// Replaces `x` with `X[k] = sum over j of x[j] * w^(j * k)`, in natural order and unscaled.
/// Throws `std::invalid_argument` unless `x` has the plan's size.
void transform(const gputools::Program& program, const Plan& plan, std::span<Element> x);

/// The example's input: `x[0] = 3`, `x[j + 1] = x[j]^2 + 1`.
std::vector<Element> sample_input(std::size_t size);

/// The SHA-256 of the elements' values, each as 32 little-endian bytes.
std::string digest(std::span<const Element> elements);

}  // namespace fft

#endif
