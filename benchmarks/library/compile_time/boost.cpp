// What full.cpp does, with Boost.Compute.

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>

#include <vector>

std::vector<float> scale(const char* source, const std::vector<float>& values) {
  namespace compute = boost::compute;
  compute::command_queue queue = compute::system::default_queue();
  compute::kernel kernel(compute::program::build_with_source(source, queue.get_context()), "scale");
  compute::vector<float> buffer(values.begin(), values.end(), queue);
  kernel.set_args(buffer, 2.0F);
  queue.enqueue_1d_range_kernel(kernel, 0, values.size(), 0);
  std::vector<float> result(values.size());
  compute::copy(buffer.begin(), buffer.end(), result.begin(), queue);
  return result;
}
