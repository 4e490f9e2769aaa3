// Builds a kernel file for a CUDA architecture on a machine that need not have a GPU, or shows its CUDA C++.

#include <gputools/gputools.hpp>

#include <embedded/saxpy_cl.hpp>
#include "common/arguments.hpp"
#include "common/output_file.hpp"

#include <array>
#include <cstddef>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace {

examples::Usage usage() {
  using enum examples::Option::Use;
  return {"compile",
          "Builds FILE for a CUDA architecture, with NVRTC and no GPU. Program::from_binary loads the result.",
          {{"FILE", "", "the source; without one, a sample is shown as CUDA C++"},
           {"--arch", "NAME", "such as sm_90; sm_80 by default"},
           {"--language", "NAME", "opencl_c (the default), cuda_cpp or native"},
           {"--print", "", "write the CUDA C++ instead of building it, which needs no NVRTC"},
           {"-o", "OUTPUT", "where to write; without it a build is only checked"},
           {"-D", "NAME[=VALUE]", "define a macro; may be repeated", repeated},
           {"-I", "DIR", "look for included files in DIR too; may be repeated", repeated},
           {"--flag", "FLAG", "pass on a flag such as -cl-fast-relaxed-math; may be repeated", passed_on}}};
}

gputools::BuildOptions build_options(const examples::Arguments& arguments) {
  using enum gputools::Language;
  const std::size_t language = arguments.choice("--language", {"opencl_c", "cuda_cpp", "native"}).value_or(0);
  gputools::BuildOptions options{.language = std::array{opencl_c, cuda_cpp, native}.at(language),
                                 .flags = arguments.all("--flag")};
  for (const std::string& dir : arguments.all("-I")) options.include_dirs.emplace_back(dir);
  for (const std::string& define : arguments.all("-D")) {
    const std::size_t equals = define.find('=');
    options.defines.emplace_back(define.substr(0, equals), equals == define.npos ? "1" : define.substr(equals + 1));
  }
  return options;
}

template <typename Bytes>
void save(const std::string& path, const Bytes& bytes) {
  examples::OutputFile output(path);
  output.write(bytes);
  output.commit();
}

void compile(const examples::Arguments& arguments) {
  using gputools::Cuda;
  const gputools::BuildOptions options = build_options(arguments);
  const std::optional<std::string> file = arguments.text("FILE");
  const std::optional<std::string> output = arguments.text("-o");
  if (std::error_code ignored; file && output && std::filesystem::equivalent(*file, *output, ignored)) {
    throw examples::UsageError("the output would replace the source, " + *file);
  }

  if (arguments.has("--print") || (!file && !output && !arguments.has("--arch"))) {
    save(output.value_or("-"),
         file ? Cuda::translate_file(*file, options) : Cuda::translate(embedded::saxpy_cl.text, options));
    return;
  }

  const std::string arch = arguments.text("--arch").value_or("sm_80");
  const std::vector<std::byte> binary =
      file ? Cuda::compile_file(*file, arch, options) : Cuda::compile(embedded::saxpy_cl.text, arch, options);
  if (output) save(*output, binary);
  if (output != "-") {
    std::cout << file.value_or("The sample") << " builds for " << arch << ": " << binary.size() << " bytes\n";
  }
}

}  // namespace

int main(int argc, char** argv) { return examples::run_main(argc, argv, usage(), compile); }
