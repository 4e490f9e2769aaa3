// LLVM IR, through llc, to PTX in memory, to the GPU. No file is written on the way.

#include <gputools/gputools.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <embedded/squares_ll.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/arguments.hpp"
#include "cuda_device.hpp"
#include "llc.hpp"

namespace {

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string make_ptx(const examples::Arguments& arguments) {
  if (const auto ready = arguments.text("--ptx")) {
    for (const std::string other : {"IR", "--llc", "--arch"}) {
      if (arguments.has(other)) throw examples::UsageError("--ptx cannot be combined with " + other);
    }
    return read_file(*ready);
  }
  llvm_ptx::Llc llc;
  llc.program = arguments.text("--llc").value_or(llc.program);
  llc.architecture = arguments.text("--arch").value_or(llc.architecture);
  const auto ir = arguments.text("IR");
  return llc.compile(ir ? read_file(*ir) : embedded::squares_ll.text);
}

void run_ptx(const gputools::Device& device, const std::string& ptx, const std::optional<std::string>& kernel,
             std::size_t threads) {
  // The first use of a device creates its context, which is no part of loading a program.
  const gputools::HostBuffer<std::byte> first_use(device, 1);

  // A std::string ends in the NUL that the driver wants, so the library passes it on without a copy.
  const auto start = std::chrono::steady_clock::now();
  const auto program = gputools::Program::from_binary(device, ptx);
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  std::cout << "Device: " << device.name() << "\nLoaded in " << elapsed.count() << " ms, "
            << (program.from_cache() ? "from the cache" : "compiled by the driver") << '\n';

  const std::string name = kernel.value_or(program.kernel_names().at(0));
  const std::vector<std::uint32_t> values = program.run([&](gputools::Scope& gpu) {
    const auto out = gpu.create_buffer<std::uint32_t>(threads, 0);
    gpu.create_kernel(name, 1, threads).run(out);
    return gpu.read_buffer(out);
  });
  std::cout << name << ':';
  for (const std::uint32_t value : values) std::cout << ' ' << value;
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const examples::Usage usage{
      "llvm_ptx",
      "Turns LLVM IR into PTX, shows it, and runs it on a CUDA device as one block of threads.\n"
      "The kernel takes one pointer, to a 32-bit integer for each thread. These are printed.",
      {{"IR", "", "A file of LLVM IR (default: a kernel that squares its thread's index)"},
       {"--ptx", "FILE", "Ready PTX, in place of IR and llc"},
       {"--llc", "PROGRAM", "The llc to run (default llc)"},
       {"--arch", "NAME", "The architecture that llc writes for (default sm_75)"},
       {"--kernel", "NAME", "The kernel to run (default: the first by name)"},
       {"--threads", "N", "The size of the block (default 16)"},
       {"--quiet", "", "Do not show the PTX"}}};
  return examples::run_main(argc, argv, usage, [](const examples::Arguments& arguments) {
    const std::size_t threads = arguments.number("--threads", 1, 1024).value_or(16);
    const std::string ptx = make_ptx(arguments);
    if (ptx.find(".entry") == std::string::npos) {
      throw std::runtime_error("the PTX has no kernel (.entry); in LLVM IR, mark one in !nvvm.annotations");
    }
    if (!arguments.has("--quiet")) std::cout << ptx << '\n';

    gputools::Device device;
    try {
      device = llvm_ptx::cuda_device();
    } catch (const gputools::Error& error) {
      if (error.code() != gputools::ErrorCode::no_device) throw;
      std::cout << "Not run, because PTX needs a CUDA device: " << error.what() << '\n';
      return;
    }
    run_ptx(device, ptx, arguments.text("--kernel"), threads);
  });
}
