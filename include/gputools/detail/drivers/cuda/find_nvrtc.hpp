#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_FIND_NVRTC_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_FIND_NVRTC_HPP

// Finds NVRTC's file without loading it, which would cost a cache hit 10 ms, or 300 ms from a cold disk.

#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/read_file.hpp>
#include <gputools/settings.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace gputools::detail::cu {

struct NvrtcRelease {
  int major;
  int oldest_architecture;
  const char* file;
};

#ifdef _WIN32
inline constexpr std::array<NvrtcRelease, 3> nvrtc_releases{
    {{13, 75, "nvrtc64_130_0.dll"}, {12, 50, "nvrtc64_120_0.dll"}, {11, 35, "nvrtc64_112_0.dll"}}};
#else
inline constexpr std::array<NvrtcRelease, 4> nvrtc_releases{
    {{14, 75, "libnvrtc.so.14"}, {13, 75, "libnvrtc.so.13"}, {12, 50, "libnvrtc.so.12"}, {11, 35, "libnvrtc.so.11.2"}}};
#endif

struct NvrtcFile {
  std::string path;     ///< Empty if there is none.
  std::string problem;  ///< Why there is none, or why this one will probably not do.
};

/// Where the dynamic loader would look, then where toolkits are usually put.
inline std::vector<std::string> nvrtc_folders() {
#ifdef _WIN32
  const std::string list = concat({environment("PATH").value_or(""), ';'});
#else
  const std::string list = concat({environment("LD_LIBRARY_PATH").value_or(""), ':'});
#endif
  std::vector<std::string> folders;
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = list.find(list.back(), start);
    if (end > start) folders.push_back(list.substr(start, end - start));
  }
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    const auto root = environment(variable);
    for (const char* below : {"/lib64", "/lib", "/bin", "/bin/x64"}) {
      if (root) folders.push_back(concat({*root, below}));
    }
  }
  // The loader's cache holds each library's whole path as a C string.
  std::string cache;
  if (read_file("/etc/ld.so.cache", cache) != 0) cache.clear();
  for (std::size_t at = cache.find("/libnvrtc.so."); at != std::string::npos;
       at = cache.find("/libnvrtc.so.", at + 1)) {
    const std::size_t start = cache.rfind('\0', at) + 1;
    folders.push_back(cache.substr(start, at - start));
  }
  for (const char* usual : {"/usr/local/cuda/lib64", "/opt/cuda/lib64", "/usr/lib64", "/usr/lib"}) {
    folders.emplace_back(usual);
  }
  return folders;
}

/// The newest NVRTC whose cubins suit a driver and a GPU, or else the newest. Zeros stand for any.
inline NvrtcFile find_nvrtc(int driver_version = 0, int architecture = 0) {
  static const auto* const usual_folders = new std::vector(nvrtc_folders());
  const auto chosen = current_settings().nvrtc;
  std::error_code ignored;
  if (chosen && std::filesystem::is_regular_file(*chosen, ignored)) {
    return {std::filesystem::absolute(*chosen, ignored).string(), {}};
  }
  const std::vector<std::string> folders = chosen ? std::vector{chosen->string()} : *usual_folders;
  NvrtcFile unsuited;
  for (const NvrtcRelease& release : nvrtc_releases) {
    for (const std::string& folder : folders) {
      std::string path = concat({folder, '/', release.file});
      if (!std::filesystem::is_regular_file(path, ignored)) continue;
      const bool old_driver = driver_version != 0 && driver_version / 1000 < release.major;
      if (!old_driver && (architecture == 0 || architecture >= release.oldest_architecture)) return {path, {}};
      if (!unsuited.path.empty()) continue;
      unsuited = {path, concat({"NVRTC ", release.major, " is too new for this ", old_driver ? "driver" : "GPU",
                                ". Install an older one, or set GPUTOOLS_NVRTC to its path"})};
    }
  }
  if (!unsuited.path.empty()) return unsuited;
  if (chosen) return {{}, concat({"there is no NVRTC at ", chosen->string(), ", which GPUTOOLS_NVRTC names"})};
  return {{},
          "NVRTC, which CUDA needs to build from source, was not found. Install libnvrtc from the CUDA toolkit, "
          "or set GPUTOOLS_NVRTC to its path"};
}

}  // namespace gputools::detail::cu

#endif
