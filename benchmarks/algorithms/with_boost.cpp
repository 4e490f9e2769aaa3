#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/lambda.hpp>

#include "tasks.hpp"

namespace compute = boost::compute;

Contender with_boost(Task task, const Memory& memory, void* queue) {
  if (task != Task::sum && task != Task::scan && task != Task::copy_if && task != Task::sort_32) return {};
  return [task, n = memory.n, in = compute::buffer(static_cast<cl_mem>(memory.in)),
          out = compute::buffer(static_cast<cl_mem>(memory.out)),
          own = compute::command_queue(static_cast<cl_command_queue>(queue))]() mutable {
    const auto at = [](const compute::buffer& buffer, std::size_t i) {
      return compute::make_buffer_iterator<cl_uint>(buffer, i);
    };
    cl_uint result = 0;
    if (task == Task::sum) {
      compute::reduce(at(in, 0), at(in, n), &result, own);
    } else if (task == Task::scan) {
      compute::inclusive_scan(at(in, 0), at(in, n), at(out, 0), own);
    } else if (task == Task::copy_if) {
      const auto end = compute::copy_if(at(in, 0), at(in, n), at(out, 0), compute::lambda::_1 % 2 == 1, own);
      result = static_cast<cl_uint>(end.get_index());
    } else {
      compute::sort(at(out, 0), at(out, n), own);
    }
    own.finish();
    return result;
  };
}
