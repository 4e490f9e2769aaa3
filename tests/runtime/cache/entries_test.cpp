// When an entry is a hit, when it is a miss, and when it goes.

#include <gputools/cuda/backend.hpp>
#include <gputools/detail/drivers/cuda/api.hpp>
#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/runtime/cache/store.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "cache.hpp"

using namespace fakes;
using namespace gputools;
namespace fs = std::filesystem;

namespace {

void set_age(const fs::path& file, std::chrono::minutes age) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - age);
}

std::string defining(unsigned number) { return "#define ANSWER " + std::to_string(first_answer + number) + '\n'; }

}  // namespace

TEST_CASE("a second process hits, never calls the compiler, and still checks arguments") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.process([] { REQUIRE_FALSE(hits()); });
  cache.process([] {
    REQUIRE(hits());
    Program::from_source(Device::best(), answer_source, answering(0)).run([](Scope& gpu) {
      const auto floats = gpu.create_buffer<float>(1);
      REQUIRE_THAT(error_of(ErrorCode::invalid_argument, [&] { gpu.create_kernel("answer", 1, 1).run(floats); }),
                   ContainsSubstring("expected global uint*"));
    });
    REQUIRE(machine().compilations == 0);
    REQUIRE_FALSE(is_loaded(fake_nvrtc));
  });
}

TEST_CASE("what the driver makes of PTX is cached too") {
  const Cache cache("cuda");
  for (const bool second : {false, true}) {
    cache.process([&] {
      for (const std::uint32_t answer : {first_answer, first_answer + 1}) {
        const Program program =
            Program::from_binary(Device::best(), ".version 7.0\n.target sm_75\n.entry answer(.param .u64 out) { " +
                                                     std::to_string(answer) + " }");
        REQUIRE(answer_of(program) == answer);
        REQUIRE(program.from_cache() == second);
      }
      REQUIRE(machine().compilations == (second ? 0 : 2));
    });
  }
}

TEST_CASE("a new driver or another model of device is a miss") {
  const Cache cache(GENERATE("cuda", "opencl"));
  const std::vector<Body> changes{[] {},
                                  [] {
                                    machine().cuda_version += 10;
                                    machine().opencl_driver_version = "590.2";
                                  },
                                  [] {
                                    machine().cuda_gpus[0] = {.name = "Fake A100", .architecture = 80};
                                    machine().platforms[0].devices = machine().cuda_gpus;
                                  }};
  for (const Body& change : changes) {
    cache.process([&] {
      change();
      REQUIRE_FALSE(hits());
      REQUIRE(hits());
    });
  }
  REQUIRE(cache.files().size() == changes.size());
}

TEST_CASE("a replaced NVRTC is a miss, and another link to the same one is a hit") {
  const Cache cache("cuda");
  const fs::path copy = cache.folder() / "libnvrtc.so.13.0";
  fs::copy_file(fake_nvrtc, copy);
  fs::create_symlink(copy, cache.folder() / "link.so");
  const auto expect = [&](const fs::path& nvrtc, bool hit) {
    cache.process([&] {
      set("GPUTOOLS_NVRTC", nvrtc);
      REQUIRE(hits() == hit);
    });
  };
  expect(fake_nvrtc, false);
  expect(copy, false);
  expect(cache.folder() / "link.so", true);
  set_age(copy, std::chrono::minutes(5));
  expect(copy, false);
}

TEST_CASE("a change to the source or to any option is a miss") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.process([&] {
    std::string text = answer_source;
    BuildOptions options = answering(0);
    const std::vector<Body> changes{[] {},
                                    [&] { text += "// more\n"; },
                                    [&] { options.defines = answering(1).defines; },
                                    [&] { options.defines.emplace_back("A", "B"); },
                                    [&] {
                                      options.defines.back() = {"AB", ""};
                                    },
                                    [&] { options.include_dirs = {cache.folder()}; },
                                    [&] {
                                      options.headers = {{"a.h", "// one"}};
                                    },
                                    [&] {
                                      options.headers = {{"a.h", "// two"}};
                                    },
                                    [&] { options.flags = {"-cl-mad-enable"}; },
                                    [&] { options.language = Language::native; },
                                    [] { set("GPUTOOLS_QUICK_BUILDS", "1"); }};
    for (const Body& change : changes) {
      INFO("change " << &change - changes.data());
      change();
      REQUIRE_FALSE(Program::from_source(Device::best(), text, options).from_cache());
      REQUIRE(Program::from_source(Device::best(), text, options).from_cache());
    }
  });
}

TEST_CASE("an included file that is edited, shadowed or removed is a miss, and one that is only touched is a hit") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.write("kernel.cl", std::string("#include \"outer.h\"\n") + answer_source);
  cache.write("outer.h", std::string("#include <answer.h>\n"));
  cache.write("far away/answer.h", defining(1));
  cache.process([&] {
    const auto build = [&] {
      return Program::from_file(Device::best(), cache.folder() / "kernel.cl",
                                {.include_dirs = {cache.folder() / "near", cache.folder() / "far away"}});
    };
    const auto expect = [&](unsigned number, bool hit) {
      const Program program = build();
      REQUIRE(answer_of(program) == first_answer + number);
      REQUIRE(program.from_cache() == hit);
    };
    const fs::path header = cache.folder() / "far away/answer.h";
    expect(1, false);
    set_age(header, std::chrono::minutes(5));
    expect(1, true);
    const auto time = fs::last_write_time(header);
    cache.write(header, defining(2));
    fs::last_write_time(header, time);
    expect(2, false);
    cache.write("near/answer.h", defining(3));
    expect(3, false);
    expect(3, true);
    fs::remove_all(cache.folder() / "near");
    expect(2, false);
  });
}

TEST_CASE("untranslated CUDA misses after a header is edited, and is not cached if a macro names the header") {
  const Cache cache("cuda");
  cache.write("a.h", std::string("#include \"b.h\"\n"));
  cache.write("b.h", defining(1));
  cache.process([&] {
    const auto from_cache = [&](const char* text) {
      const BuildOptions options{.language = Language::cuda_cpp, .include_dirs = {cache.folder()}};
      return Program::from_source(Device::best(), text, options).from_cache();
    };
    const char* plain = "#include <a.h>\n";
    REQUIRE((!from_cache(plain) && from_cache(plain)));
    cache.write("b.h", defining(2));
    REQUIRE((!from_cache(plain) && from_cache(plain)));
    const char* computed = "#define NAME <a.h>\n#include NAME\n";
    REQUIRE_FALSE((from_cache(computed) || from_cache(computed)));
  });
}

TEST_CASE("a file that a flag names is followed, or turns the cache off") {
  const Cache cache("cuda");
  cache.process([&] {
    const auto from_cache = [&](std::vector<std::string> flags) {
      const BuildOptions options{.language = Language::cuda_cpp, .flags = std::move(flags)};
      return Program::from_source(Device::best(), "#include <a.h>\n", options).from_cache();
    };
    const std::string folder = cache.folder();
    unsigned edits = 0;
    for (const std::string& flag : {"--include-path=" + folder, "--include-path " + folder, "-I" + folder}) {
      cache.write("a.h", defining(++edits));
      REQUIRE((!from_cache({flag, "--use_fast_math"}) && from_cache({flag, "--use_fast_math"})));
    }
    for (const char* flag :
         {"--pre-include=a.h", "-include a.h", "--use-pch=a", "--no-source-include", "-Xptxas=-optf=a"}) {
      REQUIRE_FALSE((from_cache({flag}) || from_cache({flag})));
    }
  });
}

TEST_CASE("the driver gets a program's flags again when it loads its binary") {
  const Cache cache("opencl");
  cache.process([] {
    const BuildOptions options{.defines = answering(0).defines, .flags = {"-cl-denorms-are-zero"}};
    const auto binary = Program::from_source(Device::best(), answer_source, options).binary();
    machine().opencl_flags.clear();
    REQUIRE(Program::from_source(Device::best(), answer_source, options).from_cache());
    REQUIRE_THAT(std::exchange(machine().opencl_flags, ""), ContainsSubstring("-cl-denorms-are-zero"));
    (void)Program::from_binary(Device::best(), binary);
    REQUIRE_THAT(machine().opencl_flags, ContainsSubstring("-cl-denorms-are-zero"));
  });
}

TEST_CASE("the flags that PTX does not hold reach the driver's compiler") {
  with_fakes([] {
    const BuildOptions options{.defines = answering(0).defines, .flags = {"-cl-nv-maxrregcount=40 -cl-opt-disable"}};
    (void)Program::from_binary(Device::best(), Cuda::compile(answer_source, "compute_75", options));
    REQUIRE(machine().jit_options.at(detail::cu::jit_max_registers) == 40);
    REQUIRE(machine().jit_options.at(detail::cu::jit_optimization_level) == 0);
  });
}

TEST_CASE("a quick build turns OpenCL's optimiser off, unless inline PTX uses the carry flag") {
  const Cache cache("opencl");
  cache.process([] {
    configure({.quick_builds = true});
    hits();
    REQUIRE_THAT(machine().opencl_flags, ContainsSubstring("-cl-opt-disable"));
    (void)Program::from_source(Device::best(), std::string(answer_source) + "#define ADD \"add.cc.u32\"\n",
                               answering(0));
    REQUIRE_THAT(machine().opencl_flags, !ContainsSubstring("-cl-opt-disable"));
  });
}

TEST_CASE("PoCL is not asked for a binary to cache, unless its own cache is off") {
  const Cache cache("opencl");
  cache.process([] {
    machine().platforms[0].name = "Portable Computing Language";
    machine().binaries = Binaries::none;
    set("POCL_KERNEL_CACHE", "");
    REQUIRE((!hits() && hits()));
    set("POCL_KERNEL_CACHE", "0");
    REQUIRE_FALSE((hits(1) || hits(1)));
  });
}

TEST_CASE("a store looks at no more files as the cache grows, and the room left outlasts the wait for a sweep") {
  constexpr std::size_t size = 1000;
  constexpr std::size_t stores = 50'000;
  for (const std::size_t entries : {std::size_t{1000}, std::size_t{10'000}, std::size_t{100'000}}) {
    std::size_t files_seen = 0;
    std::size_t last_sweep = 0;
    std::size_t longest_wait = 0;
    for (std::size_t store = 1; store <= stores; ++store) {
      if (!detail::is_sweep_due(detail::Hash().add(store).hex(), size, entries * size)) continue;
      files_seen += entries;
      longest_wait = std::max(longest_wait, store - std::exchange(last_sweep, store));
    }
    CHECK(files_seen / stores == Approx(detail::sweeps_per_filling).epsilon(0.3));
    CHECK(longest_wait < entries / 16);
  }
}

TEST_CASE("NVRTC and the toolkit's headers are found where pip puts them, and new headers are a miss") {
  const Cache cache("cuda");
  const std::string site = "venv/lib/python3.12/site-packages/nvidia/";
  cache.write(site + "cuda_nvrtc/lib/libnvrtc.so.12", cache.read(fake_nvrtc));
  cache.write(site + "cuda_runtime/include/cuda_runtime_api.h", std::string("12.4"));
  cache.process([&] {
    set("VIRTUAL_ENV", cache.folder() / "venv");
    const std::string found = detail::cu::newest_nvrtc(detail::cu::pip_folders(), 12040, 90).path;
    REQUIRE(found == cache.folder() / site / "cuda_nvrtc/lib/libnvrtc.so.12");
    REQUIRE(detail::cu::toolkit_include_dirs(found) ==
            std::vector<std::string>{fs::canonical(cache.folder() / site / "cuda_runtime/include")});
    set("GPUTOOLS_NVRTC", found);
    REQUIRE((!hits() && hits()));
    cache.write(site + "cuda_runtime/include/cuda_runtime_api.h", std::string("12.4.1"));
    REQUIRE_FALSE(hits());
  });
}

TEST_CASE("an entry cut short or with a bit flipped anywhere is rebuilt") {
  const Cache cache(GENERATE("cuda", "opencl"));
  cache.write("answer.h", defining(0));
  cache.process([&] {
    const auto from_cache = [&] {
      const Program program = Program::from_source(Device::best(), std::string("#include <answer.h>\n") + answer_source,
                                                   {.include_dirs = {cache.folder()}});
      REQUIRE(answer_of(program) == first_answer);
      return program.from_cache();
    };
    REQUIRE_FALSE(from_cache());
    const fs::path entry = cache.only_file();
    const std::string whole = cache.read(entry);
    for_each_damage(whole, 5, [&](const std::string& damaged) {
      cache.write(entry, damaged);
      REQUIRE_FALSE(from_cache());
      REQUIRE(cache.read(entry) == whole);
    });
    REQUIRE(from_cache());
  });
}

TEST_CASE("an entry under another key's name is a miss") {
  const Cache cache("opencl");
  cache.process([&] {
    hits(1);
    const fs::path first = cache.only_file();
    const std::string bytes = cache.read(first);
    fs::remove(first);
    hits(2);
    cache.write(cache.only_file(), bytes);
    REQUIRE_FALSE(hits(2));
  });
}

TEST_CASE("the least recently used entries go first, and other people's files stay") {
  using std::chrono::minutes;
  const Cache cache("opencl");
  cache.process([&] {
    std::vector<fs::path> entries;
    for (unsigned number = 0; number < 3; ++number) {
      hits(number);
      for (const fs::path& file : cache.files()) {
        if (std::count(entries.begin(), entries.end(), file) == 0) entries.push_back(file);
      }
      set_age(entries.back(), minutes(30 - number));
    }
    const std::string key(32, 'a');
    const std::vector<std::string> others{"notes.txt", "x.gputools", key, key + ".gputools.bak",
                                          key + ".gputools/inner"};
    const std::vector<std::string> leftovers{key + ".gputools.1.tmp", key + ".gputools.lock"};
    for (const auto& names : {others, leftovers}) {
      for (const std::string& name : names) {
        cache.write(cache.path() / name, std::string(10'000, 'x'));
        set_age(cache.path() / name, minutes(1000));
      }
    }
    cache.write(cache.path() / (key + ".gputools.2.tmp"), std::string("being written"));
    configure({.cache_size = 3 * fs::file_size(entries[0])});
    REQUIRE(hits(0));
    REQUIRE_FALSE(hits(3));
    REQUIRE_FALSE(fs::exists(entries[1]));
    REQUIRE((hits(0) && hits(2) && hits(3)));
    for (const std::string& name : others) REQUIRE(fs::exists(cache.path() / name));
    for (const std::string& name : leftovers) REQUIRE_FALSE(fs::exists(cache.path() / name));
    REQUIRE(fs::exists(cache.path() / (key + ".gputools.2.tmp")));
  });
}

TEST_CASE("a size of 0 turns the cache off, and an entry larger than the cache is not kept") {
  const Cache cache("opencl");
  cache.process([&] {
    set("GPUTOOLS_CACHE_SIZE", "0");
    REQUIRE_FALSE((hits() || hits()));
    REQUIRE_FALSE(fs::exists(cache.path()));
    set("GPUTOOLS_CACHE_SIZE", "100");
    REQUIRE_FALSE((hits() || hits()));
    REQUIRE(cache.files().empty());
    set("GPUTOOLS_CACHE_SIZE", "1M");
    hits();
    set("GPUTOOLS_CACHE_SIZE", "0");
    REQUIRE_FALSE(hits());
    set("GPUTOOLS_CACHE_SIZE", "lots");
    REQUIRE_THAT(error_of(ErrorCode::invalid_argument, [] { hits(); }), ContainsSubstring("512M"));
  });
}

TEST_CASE("the cache is private whatever the umask, and an entry that others could have written is a miss") {
  const Cache cache("opencl");
  cache.process([&] {
    umask(0);
    hits();
    const fs::path entry = cache.only_file();
    REQUIRE(fs::status(cache.path()).permissions() == fs::perms::owner_all);
    REQUIRE(fs::status(entry).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
    REQUIRE_FALSE(hits());
    const fs::path elsewhere = cache.folder() / "elsewhere";
    fs::rename(entry, elsewhere);
    fs::create_symlink(elsewhere, entry);
    REQUIRE_FALSE(hits());
    fs::remove(entry);
    REQUIRE(mkfifo(entry.c_str(), 0600) == 0);
    REQUIRE_FALSE(hits());
    REQUIRE(hits());
    if (chown(entry.c_str(), geteuid() + 1, getegid()) != 0) SKIP_TEST("only root can give a file to another user");
    REQUIRE_FALSE(hits());
  });
}

TEST_CASE("the default folder is under XDG_CACHE_HOME or HOME, and with neither there is no cache") {
  const Cache cache("opencl");
  cache.process([&] {
    fs::current_path(cache.folder());
    set("TMPDIR", cache.folder());
    for (const char* name : {"GPUTOOLS_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) set(name, "");
    REQUIRE_FALSE((hits() || hits()));
    set("HOME", "relative");
    REQUIRE_FALSE((hits() || hits()));
    REQUIRE(fs::is_empty(cache.folder()));
    set("HOME", cache.folder() / "home");
    REQUIRE((!hits() && hits() && fs::exists("home/.cache/gputools")));
    set("XDG_CACHE_HOME", cache.folder() / "xdg");
    REQUIRE((!hits() && hits() && fs::exists("xdg/gputools")));
  });
}
