#include <gputools/gputools.hpp>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>

#include "llvm_ptx/cuda_device.hpp"
#include "llvm_ptx/filter.hpp"
#include "llvm_ptx/llc.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

using llvm_ptx::filter;
using support::Shell;

constexpr auto no_llc = "install llvm, or name ready PTX of squares.ll in GPUTOOLS_TEST_PTX";

std::string read_file(const char* path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE(file);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string squares_ir() { return read_file(GPUTOOLS_SOURCE_DIR "/examples/llvm_ptx/squares.ll"); }

std::optional<std::string> compiled_squares() {
  try {
    return llvm_ptx::Llc().compile(squares_ir());
  } catch (const llvm_ptx::LlcMissing&) {
    return std::nullopt;
  }
}

// A machine with a GPU may have no LLVM.
std::optional<std::string> squares_ptx() {
  if (const char* ready = std::getenv("GPUTOOLS_TEST_PTX")) return read_file(ready);
  return compiled_squares();
}

std::optional<gputools::Device> cuda_device() {
  try {
    return llvm_ptx::cuda_device();
  } catch (const gputools::Error&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("more than a pipe holds passes through a filter, on both of its outputs") {
  const std::string text(1 << 20, 'x');
  const llvm_ptx::Filtered result = filter({"tee", "/dev/stderr"}, text);
  CHECK(result.status == 0);
  CHECK(result.output.size() == text.size());
  CHECK(result.errors.size() == text.size());
}

TEST_CASE("a filter that ends without reading its input gives its status, and no SIGPIPE") {
  CHECK(filter({"sh", "-c", "exit 3"}, std::string(1 << 20, 'x')).status == 3);
  CHECK(filter({"sh", "-c", "kill -9 $$"}, "").status == 128 + 9);
}

TEST_CASE("a missing llc is named, with what to install") {
  const auto result = Shell().run("llvm_ptx --llc no-such-llc");
  CHECK(result.status == 1);
  CHECK(result.err == "llvm_ptx: cannot find no-such-llc; install the package llvm\n");
}

TEST_CASE("a file that cannot be read, and options that exclude each other, are named") {
  const Shell shell;
  CHECK(shell.run("llvm_ptx --ptx .").err == "llvm_ptx: cannot read .\n");
  CHECK(shell.run("llvm_ptx missing.ll").err == "llvm_ptx: cannot read missing.ll\n");
  const auto both = shell.run("llvm_ptx --ptx a.ptx a.ll");
  CHECK(both.status == 2);
  CHECK_THAT(both.err, ContainsSubstring("--ptx cannot be combined with IR"));
}

TEST_CASE("llc's complaints reach the user") {
  if (!compiled_squares()) SKIP_TEST("install llvm");
  CHECK_THROWS_WITH(llvm_ptx::Llc().compile("\n\ndefine nonsense"), ContainsSubstring(":3:8: error"));
  CHECK_THROWS_WITH(llvm_ptx::Llc{.architecture = "sm_1"}.compile(squares_ir()),
                    ContainsSubstring("does not know the architecture sm_1"));
  const Shell shell;
  shell.write("unmarked.ll", squares_ir().substr(0, squares_ir().find("\n!nvvm.annotations")));
  CHECK_THAT(shell.run("llvm_ptx unmarked.ll").err, ContainsSubstring("the PTX has no kernel"));
}

TEST_CASE("without a CUDA device the example shows the PTX, says why it stops, and writes no file") {
  if (!compiled_squares()) SKIP_TEST("install llvm");
  const Shell shell;
  const auto result = shell.run("TMPDIR=. CUDA_VISIBLE_DEVICES= llvm_ptx");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, ContainsSubstring(".target sm_75") && ContainsSubstring(".entry squares("));
  CHECK_THAT(result.out, ContainsSubstring("Not run, because PTX needs a CUDA device: "));
  CHECK(std::filesystem::is_empty(shell.folder()));
}

TEST_CASE("LLVM's PTX squares the index of each thread") {
  const auto device = cuda_device();
  if (!device) SKIP_WITHOUT_GPU("no CUDA device");
  const auto ptx = squares_ptx();
  if (!ptx) SKIP_TEST(no_llc);
  const auto squares = gputools::Program::from_binary(*device, *ptx).run([](gputools::Scope& gpu) {
    const auto out = gpu.create_buffer<std::uint32_t>(1024);
    gpu.create_kernel("squares", 1, out.size()).run(out);
    return gpu.read_buffer(out);
  });
  for (std::uint32_t i = 0; i < 1024; ++i) REQUIRE(squares.at(i) == i * i);
}

TEST_CASE("a second process loads the driver's result from the cache") {
  if (!cuda_device()) SKIP_WITHOUT_GPU("no CUDA device");
  const auto ptx = squares_ptx();
  if (!ptx) SKIP_TEST(no_llc);
  const Shell shell;
  shell.write("squares.ptx", *ptx);
  for (const char* origin : {"compiled by the driver", "from the cache"}) {
    const auto result =
        shell.run("CUDA_CACHE_DISABLE=1 GPUTOOLS_CACHE_DIR=$PWD/cache llvm_ptx --ptx squares.ptx --threads 5");
    CHECK_THAT(result.out, ContainsSubstring(origin) && ContainsSubstring("\nsquares: 0 1 4 9 16\n"));
  }
}

TEST_CASE("an error of the driver's compiler carries its log") {
  const auto device = cuda_device();
  if (!device) SKIP_WITHOUT_GPU("no CUDA device");
  auto ptx = squares_ptx();
  if (!ptx) SKIP_TEST(no_llc);
  ptx->insert(ptx->find("ret;"), "no_such_instruction;\n");
  try {
    (void)gputools::Program::from_binary(*device, *ptx);
    FAIL("the PTX was accepted");
  } catch (const gputools::BuildError& error) {
    CHECK(error.code() == gputools::ErrorCode::invalid_binary);
    CHECK_THAT(error.log(), ContainsSubstring("no_such_instruction"));
  }
}
