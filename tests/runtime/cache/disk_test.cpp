// Whatever the disk and other processes do, a build succeeds with the right result.

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include "cache.hpp"

using namespace fakes;
using namespace gputools;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

struct Counters {
  std::atomic<int> ready;
  std::atomic<int> compiling;
  std::atomic<int> hits;
  std::array<std::atomic<pid_t>, 32> ids;
};

/// Less than the cache's patience with a lock, so that having waited for one is a failure.
constexpr auto deadline = 25s;

bool comes_true(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + deadline;
  while (!condition() && std::chrono::steady_clock::now() < end) std::this_thread::sleep_for(2ms);
  return condition();
}

bool has_lock_open(pid_t process) {
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator("/proc/" + std::to_string(process) + "/fd", gone)) {
    if (fs::read_symlink(file, gone).extension() == ".lock") return true;
  }
  return false;
}

void die_after_the_deadline() { alarm(static_cast<unsigned>(deadline.count())); }

/// Runs `body` in `count` processes, which start it together.
void all_at_once(const Cache& cache, int count, Counters& counters, const Body& body) {
  std::vector<pid_t> children;
  while (std::ssize(children) < count) {
    children.push_back(cache.start([&] {
      Device::best();
      counters.ids.at(children.size()) = getpid();
      ++counters.ready;
      REQUIRE(comes_true([&] { return counters.ready == count; }));
      body();
    }));
  }
  int failed = 0;
  for (const pid_t child : children) failed += wait_for(child) != 0 ? 1 : 0;
  REQUIRE(failed == 0);
}

/// Makes a system call of this process fail whenever its third argument is `least` or more. Returns false if it cannot.
bool refuse(unsigned call, unsigned error, unsigned least = 0) {
  std::array<sock_filter, 6> steps{
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
       BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
       BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, least, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{steps.size(), steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

enum class Ending { killed, finished, untraceable };

/// Builds in a process that is killed after its system call number `step`.
Ending kill_writer_at(const Cache& cache, int step) {
  const pid_t child = cache.start([] {
    const Device device = Device::best();
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && raise(SIGSTOP) == 0) {
      (void)Program::from_source(device, answer_source, answering(0));
    }
    _exit(0);
  });
  int status = 0;
  for (int stop = 0; stop <= 2 * step; ++stop) {
    REQUIRE(waitpid(child, &status, 0) == child);
    if (!WIFSTOPPED(status)) {
      REQUIRE(status == 0);
      return stop == 0 ? Ending::untraceable : Ending::finished;
    }
    if (stop < 2 * step) REQUIRE(ptrace(PTRACE_SYSCALL, child, nullptr, nullptr) == 0);
  }
  REQUIRE(kill(child, SIGKILL) == 0);
  REQUIRE(wait_for(child) == 128 + SIGKILL);
  return Ending::killed;
}

}  // namespace

TEST_CASE("32 processes that start cold at once compile once") {
  const Cache cache(GENERATE("cuda", "opencl"));
  const auto counters = shared<Counters>();
  all_at_once(cache, 32, *counters, [&] {
    machine().on_compile = [&] {
      ++counters->compiling;
      std::this_thread::sleep_for(200ms);
    };
    counters->hits += hits() ? 1 : 0;
  });
  REQUIRE(counters->compiling == 1);
  REQUIRE(counters->hits == 31);
  REQUIRE(cache.only_file().extension() == ".gputools");
}

TEST_CASE("processes whose entry cannot be stored do not take turns to compile it") {
  const Cache cache("opencl");
  const auto counters = shared<Counters>();
  all_at_once(cache, 3, *counters, [&] {
    machine().binaries = Binaries::none;
    // The two that waited for the first must be in the compiler together.
    machine().on_compile = [&] {
      if (++counters->compiling == 1) {
        REQUIRE(
            comes_true([&] { return std::all_of(counters->ids.begin(), counters->ids.begin() + 3, has_lock_open); }));
      } else {
        REQUIRE(comes_true([&] { return counters->compiling == 3; }));
      }
    };
    REQUIRE_FALSE(hits());
  });
}

TEST_CASE("after a writer is killed at any system call, the next build succeeds at once and is cached") {
  const Cache cache("opencl");
  std::set<std::string> left_behind;
  for (int step = 1;; ++step) {
    INFO("step " << step);
    fs::remove_all(cache.path());
    const Ending ending = kill_writer_at(cache, step);
    if (ending == Ending::untraceable) SKIP_TEST("this system does not let a process trace its child");
    if (ending == Ending::finished) break;
    for (const fs::path& file : cache.files()) left_behind.insert(file.extension());
    cache.process([] {
      die_after_the_deadline();
      hits();
      REQUIRE(hits());
    });
  }
  REQUIRE(left_behind == std::set<std::string>{".gputools", ".lock", ".tmp"});
}

TEST_CASE("a process that waits for a compiling one takes over when that is killed") {
  const Cache cache("opencl");
  const auto counters = shared<Counters>();
  const pid_t holder = cache.start([&] {
    machine().on_compile = [&] {
      ++counters->compiling;
      std::this_thread::sleep_for(2 * deadline);
    };
    hits();
  });
  REQUIRE(comes_true([&] { return counters->compiling == 1; }));
  const pid_t waiter = cache.start([] {
    die_after_the_deadline();
    REQUIRE_FALSE(hits());
    REQUIRE(hits());
  });
  REQUIRE(comes_true([&] { return has_lock_open(waiter); }));
  REQUIRE(kill(holder, SIGKILL) == 0);
  REQUIRE(wait_for(holder) == 128 + SIGKILL);
  REQUIRE(wait_for(waiter) == 0);
  REQUIRE(cache.only_file().extension() == ".gputools");
}

TEST_CASE("on a full disk a build succeeds and leaves nothing behind") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.process([&] {
    // Short writes must still work: UBSan makes them to probe memory.
    if (!refuse(SYS_write, ENOSPC, 128)) SKIP_TEST("this system has no seccomp");
    REQUIRE_FALSE((hits() || hits()));
    REQUIRE(cache.files().empty());
    _exit(0);  // The leak checker cannot run under the filter.
  });
}

TEST_CASE("on a file system without locks the cache still works") {
  const Cache cache("opencl");
  cache.process([] {
    if (!refuse(SYS_flock, ENOLCK)) SKIP_TEST("this system has no seccomp");
    die_after_the_deadline();
    REQUIRE((!hits() && hits()));
  });
}

TEST_CASE("a limit on the size of files does not kill a build") {
  const Cache cache("opencl");
  cache.process([&] {
    rlimit limit{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    const rlimit small{100, limit.rlim_max};
    REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
    const bool hit = hits() || hits();
    REQUIRE(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    REQUIRE_FALSE(hit);
    REQUIRE(cache.files().empty());
  });
}

TEST_CASE("a read-only cache gives its hits, and other builds succeed") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.process([&] {
    hits(0);
    const fs::path entry = cache.only_file();
    for (const fs::path& path : {cache.folder().parent_path(), cache.folder(), cache.path(), entry}) {
      fs::permissions(path, path == cache.path() ? fs::perms(0555) : path == entry ? fs::perms(0444) : fs::perms(0755));
    }
    // Root may write anywhere. The other user must be able to see NVRTC's file, which is part of the key.
    const bool root = geteuid() == 0;
    constexpr uid_t nobody = 65534;
    const bool dropped = !root || seteuid(nobody) == 0;
    const bool usable = dropped && faccessat(AT_FDCWD, fake_nvrtc.c_str(), R_OK, AT_EACCESS) == 0;
    if (usable) REQUIRE((hits(0) && !hits(1) && !hits(1)));
    if (root && dropped) REQUIRE(seteuid(0) == 0);
    fs::permissions(cache.path(), fs::perms::owner_all);
    if (!usable) SKIP_TEST("no other user can read the build folder");
    REQUIRE(cache.only_file() == entry);
  });
}

TEST_CASE("a cache folder that is deleted meanwhile comes back, and a file in its place is left alone") {
  const Cache cache("opencl");
  cache.process([&] {
    machine().on_compile = [&] { fs::remove_all(cache.path()); };
    REQUIRE((!hits() && hits()));
    machine().on_compile = {};
    fs::remove_all(cache.path());
    REQUIRE((!hits() && hits()));
    fs::remove_all(cache.path());
    cache.write(cache.path(), std::string("mine"));
    REQUIRE_FALSE((hits() || hits()));
    REQUIRE(cache.read(cache.path()) == "mine");
  });
}
