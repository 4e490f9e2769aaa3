// Calls best() with the front end alone, so some other file must supply the back ends.

#include <gputools/core.hpp>

#include <cstdio>

int main() { std::puts(gputools::Device::best().name().empty() ? "no name" : "found"); }
