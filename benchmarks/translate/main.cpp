// What translation costs: beside NVRTC alone, and as the source grows. It needs no GPU.
// GPUTOOLS_CORPUS names the corpus, if tests/compiler/conformance/run has not fetched it into .corpus/.

#include <gputools/detail/compiler/preprocess/driver_text.hpp>
#include <gputools/detail/compiler/translate.hpp>
#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/drivers/cuda/nvrtc.hpp>
#include <gputools/gputools.hpp>

#include <benchmark/benchmark.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

namespace detail = gputools::detail;

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Times two jobs in turn, so that a busy machine slows both, and reports the second over the first.
template <class First, class Second>
void compare(benchmark::State& state, const char* first_name, First first, const char* second_name, Second second) {
  first();
  second();
  double first_total = 0;
  double second_total = 0;
  for ([[maybe_unused]] const auto round : state) {
    first_total += milliseconds(first);
    second_total += milliseconds(second);
  }
  state.counters[first_name] = {first_total, benchmark::Counter::kAvgIterations};
  state.counters[second_name] = {second_total, benchmark::Counter::kAvgIterations};
  state.counters["ratio"] = second_total / first_total;
}

/// A name that no cache has seen, NVRTC's own included.
std::string new_name() { return "add" + std::to_string(std::chrono::system_clock::now().time_since_epoch().count()); }

void compile_with_nvrtc_alone(const detail::cu::Nvrtc& nvrtc) {
  const std::string text = "extern \"C\" __global__ void " + new_name() + R"(
    (unsigned n, const unsigned* a, const unsigned* b, unsigned* sum) {
      size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
      if (i < n) sum[i] = a[i] + b[i];
    })";
  const std::array flags{"--gpu-architecture=sm_90"};
  detail::cu::NvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.create(&program, text.c_str(), "add.cu", 0, nullptr, nullptr));
  nvrtc.check(nvrtc.compile(program, 1, flags.data()));
  std::size_t size = 0;
  nvrtc.check(nvrtc.cubin_size(program, &size));
  std::vector<char> cubin(size);
  nvrtc.check(nvrtc.cubin_bytes(program, cubin.data()));
  nvrtc.check(nvrtc.destroy(&program));
}

void compile_opencl_c() {
  const std::string text = "kernel void " + new_name() + R"(
    (uint n, global const uint* a, global const uint* b, global uint* sum) {
      size_t i = get_global_id(0);
      if (i < n) sum[i] = a[i] + b[i];
    })";
  benchmark::DoNotOptimize(gputools::Cuda::compile(text, "sm_90"));
}

void cold_build(benchmark::State& state) try {
  const detail::cu::NvrtcFile file = detail::cu::find_nvrtc();
  const auto& nvrtc = detail::cu::Nvrtc::get(file);
  compare(
      state, "nvrtc_ms", [&] { compile_with_nvrtc_alone(nvrtc); }, "gputools_ms", compile_opencl_c);
} catch (const std::exception& error) {
  state.SkipWithError(error.what());
}

/// The functions, constants, types and enumerators that a source declares.
std::set<std::string> declared_names(const gputools::backend::Source& source) {
  detail::Includes includes(source);
  const detail::TokenStream stream = detail::preprocess(source, includes);
  std::set<std::string> names;
  int depth = 0;
  bool in_enum = false;
  for (std::size_t i = 1; i + 1 < stream.tokens.size(); ++i) {
    const std::string_view text = stream.tokens[i].text;
    if (text == "(" || text == "{" || text == "[") ++depth;
    if (text == ")" || text == "}" || text == "]") --depth;
    if (depth == 0) in_enum = text == "enum" || (in_enum && text != "}" && text != ";");
    const bool declares = depth == 0 ? detail::is_listed(stream.tokens[i + 1].text, "( [ { = ;")
                                     : in_enum && detail::is_listed(stream.tokens[i - 1].text, "{ ,");
    const bool is_name = stream.tokens[i].kind == detail::TokenKind::identifier &&
                         !detail::is_listed(text, "enum struct union __attribute__");
    if (declares && is_name) names.emplace(text);
  }
  return names;
}

/// The source with its includes pasted in, `count` times over, each copy with names of its own.
gputools::backend::Source repeated(gputools::backend::Source source, int count) {
  detail::Includes includes(source);
  std::string body = detail::flatten_for_opencl(source, includes, detail::translated_extensions);
  std::istringstream words(body);
  for (std::string word; words >> word;) {
    if (word != "#define" || !(words >> word)) continue;
    const std::string name = word.substr(0, word.find('('));
    if (detail::predefined_macro(name, {}, "").empty()) detail::append(body, {"#undef ", name, '\n'});
  }
  const std::set<std::string> names = declared_names(source);
  source.text.clear();
  for (int copy = 0; copy < count; ++copy) {
    for (const std::string& name : names) {
      detail::append(source.text, {"#undef ", name, "\n#define ", name, ' ', name, "_copy", copy, '\n'});
    }
    source.text += body;
  }
  return source;
}

std::size_t translate(const gputools::backend::Source& source) {
  detail::Includes includes(source);
  return detail::translate_to_cuda(source, includes).kernels.size();
}

void ten_times_the_source(benchmark::State& state) try {
  const char* corpus = std::getenv("GPUTOOLS_CORPUS");
  gputools::backend::Source file{.name = "basic.cl"};
  file.folder = std::string(corpus != nullptr ? corpus : GPUTOOLS_SOURCE_DIR "/.corpus") +
                "/darktable/usr/share/darktable/kernels";
  if (detail::read_file(file.folder + "/basic.cl", file.text) != 0) {
    throw std::runtime_error("there is no corpus; tests/compiler/conformance/run fetches it");
  }
  const gputools::backend::Source tenfold = repeated(file, 10);
  const gputools::backend::Source once = repeated(file, 1);
  if (translate(tenfold) != 10 * translate(once)) throw std::runtime_error("the copies lost kernels");
  compare(
      state, "once_ms", [&] { translate(once); }, "tenfold_ms", [&] { translate(tenfold); });
} catch (const std::exception& error) {
  state.SkipWithError(error.what());
}

}  // namespace

BENCHMARK(cold_build)->Unit(benchmark::kMillisecond)->Iterations(30);
BENCHMARK(ten_times_the_source)->Unit(benchmark::kMillisecond)->Iterations(10);
