#include "support/fakes/child.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <optional>

namespace fakes {

pid_t start_child(const Body& body) {
  std::cout.flush();
  std::fflush(nullptr);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child != 0) return child;
  for (const char* name : {"GPUTOOLS_BACKEND", "GPUTOOLS_DEVICE", "GPUTOOLS_CACHE_DIR"}) unsetenv(name);
  set("GPUTOOLS_CACHE_SIZE", "0");
  int status = EXIT_FAILURE;
  try {
    body();
    status = EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cout << "a child threw: " << error.what() << '\n';
  } catch (...) {  // An assertion, which Catch2 has reported.
  }
  std::exit(status);
}

int wait_for(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void in_child(const Body& body) { REQUIRE(wait_for(start_child(body)) == 0); }

void with_fakes(const Body& body) {
  in_child([&] {
    install();
    body();
  });
}

void install(const std::string& cuda) {
  // Asked for a soname, the loader gives a library that is in memory already, whatever drivers are installed.
  for (const std::string& file : {cuda + "/libcuda.so.1", std::string("current/libOpenCL.so.1")}) {
    REQUIRE(dlopen((GPUTOOLS_FAKES_DIR "/" + file).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr);
  }
  set("GPUTOOLS_NVRTC", fake_nvrtc);
  machine().cuda_gpus = {Hardware{}};
  machine().platforms = {{.devices = {Hardware{}}}};
}

void set(const char* name, const std::string& value) {
  REQUIRE((value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1)) == 0);
}

bool is_loaded(const std::string& library) { return dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr; }

std::shared_ptr<void> shared_bytes(std::size_t size) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(data != MAP_FAILED);
  return {data, [size](void* old) { munmap(old, size); }};
}

std::string error_of(gputools::ErrorCode code, const Body& body) {
  std::optional<gputools::Error> error;
  try {
    body();
  } catch (const gputools::Error& thrown) {
    error = thrown;
  }
  const std::string expected = to_string(code);
  INFO((error ? error->what() : "nothing was thrown"));
  REQUIRE((error ? to_string(error->code()) : "success") == expected);
  return error->what();
}

gputools::Device device_on(const std::string& backend) {
  set("GPUTOOLS_BACKEND", backend);
  const gputools::Device device = gputools::Device::best();
  set("GPUTOOLS_BACKEND", "");
  return device;
}

Words pattern(std::size_t count, std::uint32_t seed) {
  Words words(count);
  std::uint32_t* word = words.data();
  for (std::uint32_t i = 0; i < count; ++i) word[i] = (i + 1) * seed;
  return words;
}

bool adds(const gputools::Program& program, std::size_t count) {
  return pattern(count, 8) == program.run([count](gputools::Scope& gpu) {
    const auto sum = gpu.create_buffer<std::uint32_t>(count);
    gpu.create_kernel("add", gputools::cover(count))
        .run(static_cast<std::uint32_t>(count), gpu.create_buffer_from_slice(pattern(count, 3)),
             gpu.create_buffer_from_slice(pattern(count, 5)), sum);
    return gpu.read_buffer(sum);
  });
}

std::uint32_t answer_of(const gputools::Program& program) {
  return program.run([](gputools::Scope& gpu) {
    const auto out = gpu.create_buffer<std::uint32_t>(1);
    gpu.create_kernel("answer", 1, 1).run(out);
    return gpu.read_buffer(out)[0];
  });
}

}  // namespace fakes
