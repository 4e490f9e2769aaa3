// Boost.Compute. It is given a kernel built ahead of time, which spares it the program lookup that `transform` makes.

#include "raw_opencl.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>

namespace bench {

void add_boost_cases(const Target& target) {
  namespace compute = boost::compute;
  add_sized_cases(target, "boost", [name = target.name](State& state, AddData& data) {
    const RawOpenCL& api = raw_opencl(name);
    const compute::context context(api.context);
    compute::command_queue queue(api.queue);
    compute::kernel kernel(api.kernel);
    time_add(state, data, data.sum, [&] {
      compute::vector<Word> x(data.n, context), y(data.n, context), z(data.n, context);
      compute::copy(data.a.begin(), data.a.end(), x.begin(), queue);
      compute::copy(data.b.begin(), data.b.end(), y.begin(), queue);
      kernel.set_args(data.n, x, y, z);
      queue.enqueue_1d_range_kernel(kernel, 0, data.n, group_size);
      compute::copy(z.begin(), z.end(), data.sum.begin(), queue);
    });
  });
}

}  // namespace bench
