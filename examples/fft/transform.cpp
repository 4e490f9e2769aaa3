#include "transform.hpp"

#include <embedded/fft_cl.hpp>
#include <stdexcept>
#include <utility>

#include "../common/sha256.hpp"

#ifdef FFT_HAS_FATBIN
#include <embedded/fft_fatbin.hpp>
#endif

namespace fft {
namespace {

void append_powers(std::vector<Element>& table, const Element& base, std::size_t count) {
  table.push_back(Element::from({1}));
  for (std::size_t i = 1; i < count; ++i) table.push_back(table.back() * base);
}

}  // namespace

gputools::Program program_from_source(const gputools::Device& device) {
  return gputools::Program::from_source(
      device, embedded::fft_cl.text, {.language = gputools::Language::native, .headers = embedded::fft_cl.headers()});
}

std::span<const std::byte> fatbin() {
#ifdef FFT_HAS_FATBIN
  return embedded::fft_fatbin.bytes();
#else
  return {};
#endif
}

Plan::Plan(std::uint32_t log_size) : log_n(log_size), max_degree(std::min(log_size, 8U)) {
  if (log_n < 1 || log_n > max_log_size) {
    throw std::invalid_argument("expected a log size of 1 to " + std::to_string(max_log_size) + ", got " +
                                std::to_string(log_n));
  }
  append_powers(twiddles, Element::root_of_unity(max_degree), std::size_t{1} << (max_degree - 1));
  const std::size_t low = std::size_t{1} << ((log_n + 1) / 2);
  const Element w = Element::root_of_unity(log_n);
  append_powers(powers, w, low);
  append_powers(powers, w.power(low), size() / low);
}

void transform(const gputools::Program& program, const Plan& plan, std::span<Element> x) {
  if (x.size() != plan.size()) {
    throw std::invalid_argument("expected " + std::to_string(plan.size()) + " elements, got " +
                                std::to_string(x.size()));
  }
  program.run([&](gputools::Scope& gpu) {
    const auto twiddles = gpu.create_buffer_from_slice(plan.twiddles);
    const auto powers = gpu.create_buffer_from_slice(plan.powers);
    auto source = gpu.create_buffer_from_slice(x);
    auto destination = gpu.create_buffer<Element>(x.size());
    for (std::uint32_t done = 0; done < plan.log_n; done += plan.max_degree) {
      // A fatbin tells only the sizes of its parameters, so the numbers have exactly the kernel's type.
      const std::uint32_t degree = plan.degree_after(done);
      const std::size_t length = std::size_t{1} << degree;
      gpu.create_kernel("fft_pass", x.size() / length, length / 2)
          .run(source, destination, twiddles, powers, gputools::LocalBuffer<Element>(length), plan.log_n, done, degree,
               plan.max_degree);
      std::swap(source, destination);
    }
    gpu.read_into_buffer(source, x);
  });
}

std::vector<Element> sample_input(std::size_t size) {
  const Element one = Element::from({1});
  std::vector<Element> x(size, Element::from({3}));
  for (std::size_t j = 1; j < size; ++j) x[j] = x[j - 1] * x[j - 1] + one;
  return x;
}

std::string digest(std::span<const Element> elements) {
  std::vector<Integer> values(elements.size());
  std::ranges::transform(elements, values.begin(), &Element::value);
  return examples::sha256_hex(values);
}

}  // namespace fft
