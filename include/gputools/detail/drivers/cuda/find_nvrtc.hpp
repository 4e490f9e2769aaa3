#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_FIND_NVRTC_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_FIND_NVRTC_HPP

// Finds NVRTC's file without loading it, which would cost a cache hit 10 ms, or 300 ms from a cold disk.

#include <gputools/detail/runtime/unload.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/read_file.hpp>
#include <gputools/detail/support/shared_library.hpp>
#include <gputools/settings.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace gputools::detail::cu {

struct NvrtcRelease {
  int major;
  int oldest_architecture;
  const char* file;
};

#ifdef _WIN32
inline constexpr bool on_windows = true;
inline constexpr std::array<NvrtcRelease, 3> nvrtc_releases{
    {{13, 75, "nvrtc64_130_0.dll"}, {12, 50, "nvrtc64_120_0.dll"}, {11, 35, "nvrtc64_112_0.dll"}}};
#else
inline constexpr bool on_windows = false;
inline constexpr std::array<NvrtcRelease, 4> nvrtc_releases{
    {{14, 75, "libnvrtc.so.14"}, {13, 75, "libnvrtc.so.13"}, {12, 50, "libnvrtc.so.12"}, {11, 35, "libnvrtc.so.11.2"}}};
#endif

struct NvrtcFile {
  std::string path;     ///< Empty if there is none.
  std::string problem;  ///< Why there is none, or why this one will probably not do.
};

/// The folders that a variable such as `PATH` lists.
inline std::vector<std::string> folders_in(const char* variable) {
  const std::string list = concat({environment(variable).value_or(""), on_windows ? ';' : ':'});
  std::vector<std::string> folders;
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = list.find(list.back(), start);
    if (end > start) folders.push_back(list.substr(start, end - start));
  }
  return folders;
}

/// Where the dynamic loader would look, then where toolkits are usually put.
inline std::vector<std::string> toolkit_folders() {
  std::vector<std::string> folders = folders_in(on_windows ? "PATH" : "LD_LIBRARY_PATH");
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
    folders.push_back(usual);
  }
  return folders;
}

/// Where pip puts NVRTC: for the active environment, for each Python on the `PATH`, and for the user.
inline std::vector<std::string> pip_folders() {
  namespace fs = std::filesystem;
  std::vector<std::string> prefixes;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const auto prefix = environment(variable)) prefixes.push_back(*prefix);
  }
  for (const std::string& folder : folders_in("PATH")) prefixes.push_back(concat({folder, on_windows ? "" : "/.."}));
  if (const auto home = environment("HOME")) prefixes.push_back(concat({*home, "/.local"}));
  std::vector<std::string> sites = folders_in("PYTHONPATH");
  for (const std::string& prefix : prefixes) {
    if (on_windows) sites.push_back(concat({prefix, "/Lib/site-packages"}));
    std::error_code error;
    for (fs::directory_iterator entry(concat({prefix, "/lib"}), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (!entry->path().filename().string().starts_with("python3")) continue;
      for (const char* below : {"/site-packages", "/dist-packages"}) sites.push_back(entry->path().string() + below);
    }
  }
  std::vector<std::string> folders;
  for (const std::string& site : sites) {
    // From CUDA 13 on, the packages share one folder.
    for (const char* package : {"/nvidia/cu14", "/nvidia/cu13"}) {
      folders.push_back(concat({site, package, on_windows ? "/bin/x86_64" : "/lib"}));
    }
    folders.push_back(concat({site, "/nvidia/cuda_nvrtc", on_windows ? "/bin" : "/lib"}));
  }
  return folders;
}

/// The newest NVRTC in `folders` whose cubins suit a driver and a GPU, or else the newest.
inline NvrtcFile newest_nvrtc(const std::vector<std::string>& folders, int driver_version, int architecture) {
  std::error_code ignored;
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
  return unsuited;
}

/// The NVRTC for a driver and a GPU. Zeros stand for any.
inline NvrtcFile find_nvrtc(int driver_version = 0, int architecture = 0) {
  if (const auto chosen = current_settings().nvrtc) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(*chosen, ignored)) {
      return {std::filesystem::absolute(*chosen, ignored).string(), {}};
    }
    NvrtcFile file = newest_nvrtc({chosen->string()}, driver_version, architecture);
    if (file.path.empty())
      file.problem = concat({"there is no NVRTC at ", chosen->string(), ", which GPUTOOLS_NVRTC names"});
    return file;
  }
  static const auto* const toolkits = lasting(new std::vector(toolkit_folders()));
  NvrtcFile file = newest_nvrtc(*toolkits, driver_version, architecture);
  if (!file.path.empty() && file.problem.empty()) return file;
  static const auto* const packages = lasting(new std::vector(pip_folders()));
  NvrtcFile by_pip = newest_nvrtc(*packages, driver_version, architecture);
  if (!by_pip.path.empty() && (by_pip.problem.empty() || file.path.empty())) return by_pip;
  if (!file.path.empty()) return file;
  return {{},
          "NVRTC, which CUDA needs to build from source, was not found. Install libnvrtc from the CUDA toolkit "
          "or nvidia-cuda-nvrtc with pip, "
          "or set GPUTOOLS_NVRTC to its path"};
}

/// A file for each of the toolkit's folders of headers, which shows that the folder is one and changes with its
/// release.
inline constexpr std::array<std::string_view, 3> toolkit_landmarks{"/cuda_runtime_api.h", "/crt/host_config.h",
                                                                   "/cub/version.cuh"};

/// The folders of the toolkit's headers that belong to the NVRTC at `path`.
inline std::vector<std::string> toolkit_include_dirs(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::canonical(path, ignored).parent_path();
  std::vector<std::string> found;
  if (folder.empty()) return found;
  // A toolkit and conda; Debian and Windows; then pip's separate packages before CUDA 13.
  for (const char* relative : {"../include", "../include/cccl", "../../include", "../../include/cccl",
                               "../../cuda_runtime/include", "../../cuda_nvcc/include", "../../cuda_cccl/include"}) {
    const std::string candidate = (folder / relative).lexically_normal().string();
    for (const std::string_view landmark : toolkit_landmarks) {
      if (!std::filesystem::exists(concat({candidate, landmark}), ignored)) continue;
      found.push_back(candidate);
      break;
    }
  }
  return found;
}

/// Text that changes when the NVRTC at `path` or its toolkit's headers are replaced.
inline std::string toolkit_identity(const std::string& path) {
  std::string identity = file_identity(path);
  for (const std::string& folder : toolkit_include_dirs(path)) {
    for (const std::string_view landmark : toolkit_landmarks) identity += file_identity(concat({folder, landmark}));
  }
  return identity;
}

}  // namespace gputools::detail::cu

#endif
