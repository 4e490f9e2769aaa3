// Prints the best device's back end, or the error that stands in its place.

#include <gputools/gputools.hpp>

#include <cstdio>

int main() {
  try {
    std::puts(gputools::Device::best().backend_name().c_str());
  } catch (const gputools::Error& error) {
    std::printf("%s: %s\n", to_string(error.code()), error.what());
  }
}
