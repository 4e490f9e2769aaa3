#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_CPU_COUNT_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_CPU_COUNT_HPP

#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/read_file.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace gputools::detail {

/// Lowers `cpus` to the whole CPUs in a cgroup's "quota period". "max" and -1 mean that there is no quota.
inline unsigned within_quota(unsigned cpus, const std::string& text) {
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return cpus;
  return static_cast<unsigned>(std::clamp<long long>(quota / period, 1, cpus));
}

/// Lowers `cpus` to the quota of this process's cgroups and their ancestors, of version 1 or 2, mounted at `root`.
inline unsigned within_cgroups(unsigned cpus, const std::string& root, std::string_view memberships) {
  const auto contents = [](const std::string& path) {
    std::string text;
    return read_file(path, text) == 0 ? text : std::string();
  };
  while (!memberships.empty()) {
    const std::string_view line = memberships.substr(0, memberships.find('\n'));
    memberships.remove_prefix(std::min(line.size() + 1, memberships.size()));
    const std::size_t slash = line.find('/');
    if (slash == std::string_view::npos) continue;
    const bool unified = line.starts_with("0::");
    if (!unified && line.substr(0, slash).find("cpuacct") == std::string_view::npos &&
        line.substr(0, slash).find(":cpu:") == std::string_view::npos) {
      continue;
    }
    for (std::string_view group = line.substr(slash);; group = group.substr(0, group.rfind('/'))) {
      const std::string folder = concat({root, unified ? "" : "/cpu", group, "/cpu."});
      cpus = within_quota(cpus, unified ? contents(folder + "max")
                                        : contents(folder + "cfs_quota_us") + contents(folder + "cfs_period_us"));
      if (group.empty()) break;
    }
  }
  return cpus;
}

/// How many CPUs the process may keep busy, under its affinity and its quota.
inline unsigned usable_cpus() {
  unsigned cpus = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t allowed{};
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) cpus = static_cast<unsigned>(CPU_COUNT(&allowed));
  std::string memberships;
  if (read_file("/proc/self/cgroup", memberships) == 0) cpus = within_cgroups(cpus, "/sys/fs/cgroup", memberships);
#endif
  return cpus;
}

}  // namespace gputools::detail

#endif
