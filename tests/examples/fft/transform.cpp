#include "fft/transform.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/splitmix64.hpp"
#include "reference.hpp"
#include "support/devices.hpp"

namespace {

using fft::Element;
using fft::Integer;

struct Answer {
  std::uint32_t log_n;
  const char* digest;
};

constexpr std::array<Answer, 5> answers{{{4, "695ae951369aea5a5232e27e667c69eca9bb83892b88b555ed6989f05a8f3043"},
                                         {9, "29d76496f627a72024070d344597ab73e7bebf8af0bd8143a9532ccb979cd426"},
                                         {10, "a32b7befeceff79e27a4a64a7c07dec6896c4850711392bc0720d979092f8e56"},
                                         {16, "0b9412eb96e246963ca7419323b904b22aa22ff0e30048b1dc766f54cb6e89e2"},
                                         {20, "79abf94400d02f72533520ccf34984457673c43302427c652e7ed63acb78b4d2"}}};

std::vector<Element> transformed(const gputools::Program& program, std::uint32_t log_n, std::vector<Element> x) {
  fft::transform(program, fft::Plan(log_n), x);
  return x;
}

// The first program's result is hashed, and the others must equal it.
void check_known_answers(const std::vector<gputools::Program>& programs) {
  for (const auto& [log_n, digest] : answers) {
    CAPTURE(log_n);
    const std::vector<Element> input = fft::sample_input(std::size_t{1} << log_n);
    std::vector<Element> first;
    for (const gputools::Program& program : programs) {
      INFO(support::describe(program.device()));
      if (first.empty()) {
        first = transformed(program, log_n, input);
        CHECK(fft::digest(first) == digest);
      } else {
        CHECK((transformed(program, log_n, input) == first));
      }
    }
  }
}

std::vector<gputools::Program> programs_from_source() {
  std::vector<gputools::Program> programs;
  for (const gputools::Device& device : support::every_device()) programs.push_back(fft::program_from_source(device));
  return programs;
}

// Limbs of all zeros and all ones, and values next to the modulus, are where a carry gets lost.
std::vector<Element> awkward_elements(std::size_t count) {
  examples::SplitMix64 random(3);
  std::vector<Element> elements;
  while (elements.size() < count) {
    Integer limbs{};
    for (std::size_t i = 0; i < limbs.size(); ++i) {
      const std::array<std::uint64_t, 6> choices{0, 1, ~0ULL, 0xffffffff, Element::modulus.at(i), random()};
      limbs.at(i) = choices.at(random() % choices.size());
    }
    if (std::lexicographical_compare(limbs.rbegin(), limbs.rend(), Element::modulus.rbegin(),
                                     Element::modulus.rend())) {
      elements.push_back(std::bit_cast<Element>(limbs));
    }
  }
  return elements;
}

}  // namespace

TEST_CASE("The host's field has the known Montgomery form and roots of unity") {
  const Element one = Element::from({1});
  CHECK(std::bit_cast<Integer>(one) ==
        Integer{0x00000001fffffffe, 0x5884b7fa00034802, 0x998c4fefecbc4ff5, 0x1824b159acc5056f});
  CHECK(std::bit_cast<Integer>(Element::root_of_unity(32)) ==
        Integer{0xb9b58d8c5f0e466a, 0x5b1b4c801819d7ec, 0x0af53ae352a31e64, 0x5bf3adda19e9b27b});
  CHECK(Element::root_of_unity(32).power(1U << 31) == Element() - one);
}

TEST_CASE("The threaded CPU transform gives the known digest") {
  std::vector<Element> x = fft::sample_input(1U << 16);
  fft::CpuTransform{16}(x);
  CHECK(fft::digest(x) == answers[3].digest);
}

TEST_CASE("Every device gives the known digests from source") { check_known_answers(programs_from_source()); }

TEST_CASE("CUDA gives the known digests from the embedded fatbin") {
  if (fft::fatbin().empty()) SKIP_TEST("built without nvcc");
  std::vector<gputools::Program> programs;
  for (const gputools::Device& device : support::every_device()) {
    if (device.backend_name() == "cuda") programs.push_back(gputools::Program::from_binary(device, fft::fatbin()));
  }
  if (programs.empty()) SKIP_WITHOUT_GPU("no CUDA device");
  check_known_answers(programs);
}

TEST_CASE("The transform of 3 and 10 is 13 and -7") {
  for (const gputools::Program& program : programs_from_source()) {
    INFO(support::describe(program.device()));
    const std::vector<Element> x = transformed(program, 1, fft::sample_input(2));
    CHECK(x[0].value() == Integer{13});
    CHECK(x[1].value() == Integer{0xfffffffefffffffa, Element::modulus[1], Element::modulus[2], Element::modulus[3]});
  }
}

TEST_CASE("Carries run through every limb on every device") {
  for (const std::uint32_t log_n : {4U, 12U}) {
    const std::vector<Element> input = awkward_elements(std::size_t{1} << log_n);
    std::vector<Element> expected = input;
    fft::CpuTransform{log_n}(expected);
    for (const gputools::Program& program : programs_from_source()) {
      INFO(support::describe(program.device()));
      CHECK((transformed(program, log_n, input) == expected));
    }
  }
}

TEST_CASE("A size that the transform cannot have is refused") {
  CHECK_THROWS_WITH(fft::Plan(0), "expected a log size of 1 to 30, got 0");
  CHECK_THROWS_WITH(fft::Plan(31), "expected a log size of 1 to 30, got 31");
  CHECK_THROWS_WITH(transformed({}, 4, fft::sample_input(15)), "expected 16 elements, got 15");
}
