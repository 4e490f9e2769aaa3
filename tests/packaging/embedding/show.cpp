// Prints the embedded file or header that its argument names.

#include <embedded/file_2_caf_cl.hpp>
#include <embedded/file_empty.hpp>
#include <my/binaries/generated_bin.hpp>

#include <cstdint>
#include <iostream>
#include <map>
#include <string>

int main(int, char** argv) {
  const auto bytes = my::binaries::generated_bin.bytes();
  const char* const start = reinterpret_cast<const char*>(bytes.data());
  if (reinterpret_cast<std::uintptr_t>(start) % 16 != 0 || start[bytes.size()] != '\0') return 1;

  const auto headers = embedded::file_2_caf_cl.headers();
  std::map<std::string, std::string> files(headers.begin(), headers.end());
  files.emplace(embedded::file_2_caf_cl.name, embedded::file_2_caf_cl.text);
  files.emplace(embedded::file_empty.name, embedded::file_empty.text);
  files.emplace(my::binaries::generated_bin.name, std::string(start, bytes.size()));
  std::cout << files.at(argv[1]);
}
