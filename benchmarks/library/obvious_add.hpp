#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_OBVIOUS_ADD_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_OBVIOUS_ADD_HPP

#include <gputools/core.hpp>

#include "add_data.hpp"

namespace bench {

/// The add job, written as the README writes it.
inline void obvious_add(const gputools::Program& program, AddData& data) {
  program.run([&](gputools::Scope& gpu) {
    auto x = gpu.create_buffer_from_slice(data.a);
    auto y = gpu.create_buffer_from_slice(data.b);
    auto z = gpu.create_buffer<Word>(data.a.size());
    gpu.create_kernel("add", gputools::cover(data.a.size())).run(data.a.size(), x, y, z);
    gpu.read_into_buffer(z, data.sum);
  });
}

}  // namespace bench

#endif
