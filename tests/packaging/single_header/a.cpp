#include "gputools.hpp"

#include <iostream>
#include <vector>

std::vector<int> squares(const gputools::Device& device, const std::vector<int>& values);

int main() {
  const std::vector<int> result = squares(gputools::Device::best(), {1, 2, 3});
  std::cout << result[0] << ' ' << result[1] << ' ' << result[2] << '\n';
}
