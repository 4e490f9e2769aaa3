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

/// Lowers `cpus` to the quota of the cgroup at `path` and its ancestors. `unified` says that they are of version 2.
inline unsigned within_cgroup(unsigned cpus, std::string_view root, std::string_view path, bool unified) {
  for (;; path = path.substr(0, path.rfind('/'))) {
    std::string quota;
    std::string period;
    if (unified) {
      read_file(concat({root, path, "/cpu.max"}), quota);
    } else {
      read_file(concat({root, "/cpu", path, "/cpu.cfs_quota_us"}), quota);
      read_file(concat({root, "/cpu", path, "/cpu.cfs_period_us"}), period);
    }
    cpus = within_quota(cpus, quota += period);
    if (path.empty()) return cpus;
  }
}

/// The same for each cgroup that `memberships` lists, of version 1 or 2, mounted at `root`.
inline unsigned within_cgroups(unsigned cpus, std::string_view root, std::string_view memberships) {
  while (!memberships.empty()) {
    const std::string_view line = memberships.substr(0, memberships.find('\n'));
    memberships.remove_prefix(std::min(line.size() + 1, memberships.size()));
    const std::size_t slash = line.find('/');
    if (slash == std::string_view::npos) continue;
    const std::string_view kinds = line.substr(0, slash);
    const bool unified = line.starts_with("0::");
    if (unified || kinds.find("cpuacct") != std::string_view::npos || kinds.find(":cpu:") != std::string_view::npos) {
      cpus = within_cgroup(cpus, root, line.substr(slash), unified);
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
