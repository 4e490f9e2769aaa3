// The only file of the suite that finds devices: the others show that core.hpp is enough for a Device in hand.

#include "targets.hpp"

#include <gputools/gputools.hpp>

#include <algorithm>
#include <embedded/suite_cl.hpp>
#include <sstream>
#include <unordered_set>

#include "host_backend.hpp"
#include "support/devices.hpp"

namespace suite {

static_assert(Backend<host::Plain> && Backend<host::Staged> && Backend<Cuda> && Backend<AnyBackend> && !Backend<int>);
static_assert(!backend::HasHostMemory<host::Plain> && backend::HasHostMemory<host::Staged>);

std::string_view suite_source() { return embedded::suite_cl.text; }

const std::vector<Device>& devices() {
  static const std::vector<Device> found = support::every_device();
  return found;
}

const Program& host_program() {
  static const Program program = Program::from_source(BasicDevice<host::Staged>::best(), embedded::suite_cl.text);
  return program;
}

const std::vector<Program>& programs() {
  static const std::vector<Program> built = [] {
    std::vector<Program> list{Program::from_source(BasicDevice<host::Plain>::best(), embedded::suite_cl.text),
                              host_program()};
    for (const Device& device : devices()) list.push_back(Program::from_source(device, embedded::suite_cl.text));
    return list;
  }();
  return built;
}

namespace {

template <class B>
Words add_without_virtual_calls(const BasicDevice<B>& device) {
  return BasicProgram<B>::from_source(device, embedded::suite_cl.text).run([](BasicScope<B>& gpu) {
    Buffer<std::uint32_t, B> a = gpu.create_buffer_from_slice(Words{1, 2});
    BasicKernel<B> kernel = gpu.create_kernel("add", cover(2));
    kernel.run(2, a, a, a);
    return gpu.read_buffer(a);
  });
}

/// Sets the pool's bound for one test.
struct PoolSize {
  explicit PoolSize(std::size_t bytes) {
    host_program().device().trim();
    configure({.pool_size = bytes});
  }
  PoolSize(const PoolSize&) = delete;
  ~PoolSize() { configure({}); }
};

}  // namespace

TEST_CASE("a GPU is there on both back ends where one is required") {
  for (const std::string name : {"cuda", "opencl"}) {
    if (std::ranges::none_of(devices(), [&](const Device& d) { return d.is_gpu() && d.backend_name() == name; })) {
      support::note_missing_gpu("no GPU on " + name);
    }
  }
  for (const BackendStatus& status : Device::backends()) CHECK((status.available || !status.reason.empty()));
}

TEST_CASE("a device describes itself and is found by each of its names") {
  ON_EVERY_DEVICE;
  CHECK(!device.name().empty());
  CHECK(device.memory() >= device.limits().max_buffer_size);
  CHECK(device.compute_units() > 0);
  CHECK(device.limits().local_memory >= 16384);
  CHECK(device.with_backend(device.backend_name()) == device);
  CHECK(Device::best() == Device::all().front());
  CHECK(!Device::by_vendor(device.vendor()).empty());
  CHECK(device.compute_capability().has_value() == (device.vendor() == Vendor::nvidia && device.is_gpu()));
  if (const auto id = device.unique_id()) {
    CHECK(Device::by_unique_id(UniqueId::parse(id->to_string()))->with_backend(device.backend_name()) == device);
  }
  if (const auto id = device.pci_id()) CHECK(Device::by_pci_id(*id)->pci_id() == id);
  CHECK(!Device::by_uuid(Uuid::parse("GPU-00000000-0000-0000-0000-000000000001")));
  CHECK_ERROR(device.with_backend("metal"), R"(unsupported: expected the back end "cuda" or "opencl")");
}

TEST_CASE("devices and their identities can be hashed and printed") {
  const Device device = host_program().device();
  const Uuid uuid = Uuid::parse("GPU-46abccd6-022e-b783-572d-833f7104d05f");
  const PciId address = PciId::parse("1:e3:00.0");
  std::ostringstream out;
  out << device << ", " << Device() << ", " << uuid << ", " << address << ", " << UniqueId(address);
  CHECK(out.str() == "Staged host (staged host), no device, " + uuid.to_string() + ", 0001:e3:00.0, 0001:e3:00.0");
  CHECK(std::unordered_set{device, programs()[0].device(), device}.size() == 2);
  CHECK(std::unordered_set<UniqueId>{uuid, address, uuid, Uuid{}, PciId{}, {}}.size() == 5);
  CHECK(std::hash<Uuid>()(uuid) != std::hash<Uuid>()({}));
  CHECK(std::hash<PciId>()(address) != std::hash<PciId>()(PciId::parse("e3:00.0")));
}

TEST_CASE("a device and its kernels say what they have") {
  ON_EVERY_DEVICE;
  const bool cuda = device.backend_name() == "cuda";
  const auto program = Program::from_source(device, R"(
    kernel void reverse(global int* data) {
      local int held[100];
      held[get_local_id(0)] = data[get_local_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      data[get_local_id(0)] = held[99 - get_local_id(0)];
    }
    #ifdef cl_khr_fp16
    kernel void has_half(int unused) {}
    #endif)");
  const KernelInfo info = program.kernel_info("reverse");
  CHECK((info.max_group_size >= 100 && info.max_group_size <= device.limits().max_group_size));
  if (device.is_gpu()) CHECK(info.local_memory / 100 == 4);  // PoCL 5 does not count it.
  CHECK((info.registers.value_or(0) > 0) == cuda);
  CHECK_ERROR(program.kernel_info("other"), "kernel_not_found");
  CHECK(device.supports("cl_khr_fp16") == (program.kernel_names().size() == 2));
  CHECK((device.supports("cl_khr_byte_addressable_store") && !device.supports("cl_khr") && !device.supports("")));
  CHECK(device.limits().sub_group_size >= (device.compute_capability() ? 32U : 1U));
  CHECK(device.free_memory().value_or(cuda ? 0 : 1) - 1 < device.memory());
}

TEST_CASE("a named back end leads to the same results, and converts back") {
  CHECK(add_without_virtual_calls(BasicDevice<host::Staged>::best()) == Words{2, 4});
  CHECK(Device(BasicDevice<host::Plain>::best()).as<host::Plain>() == BasicDevice<host::Plain>::best());
  CHECK_ERROR(host_program().device().as<Cuda>(), "unsupported");
  for (const Device& device : devices()) {
    if (device.backend_name() == "cuda") {
      CHECK(Device(device.as<Cuda>()) == device);
      CHECK(add_without_virtual_calls(device.as<Cuda>()) == Words{2, 4});
    } else {
      CHECK(Device(device.as<OpenCL>()) == device);
      CHECK(add_without_virtual_calls(device.as<OpenCL>()) == Words{2, 4});
    }
  }
}

TEST_CASE("a setting that makes no sense is an error that says what would") {
  CHECK_ERROR(configure({.backend = "vulkan"}), R"(invalid_argument: Settings::backend: expected "cuda" or "opencl")");
  for (const char* size : {"lots", "-1", "1.5G", "12X", "99999999999T"}) {
    setenv("GPUTOOLS_CACHE_SIZE", size, 1);
    CHECK_ERROR(Device::all(), "invalid_argument: GPUTOOLS_CACHE_SIZE: expected a whole number");
    configure({.cache_size = 0});
    CHECK_NOTHROW(Device::all());
    configure({});
  }
  for (const auto& [text, bytes] : {std::pair{"7", 7U}, {"2k", 2048U}, {"512M", 512U << 20}, {"1GiB", 1U << 30}}) {
    setenv("GPUTOOLS_CACHE_SIZE", text, 1);
    CHECK(detail::current_settings().cache_size == bytes);
  }
  unsetenv("GPUTOOLS_CACHE_SIZE");
}

TEST_CASE("the pool reuses a block at once on its own queue, and not on another before its work is done") {
  const PoolSize bound(1 << 20);
  const Program& program = host_program();
  const std::size_t before = host::allocations;
  auto busy = program.run_async([](Scope& gpu) {
    for (int i = 0; i < 10; ++i) static_cast<void>(gpu.create_buffer<int>(1000, i));
  });
  CHECK(host::allocations == before + 1);
  const std::size_t waits = host::waits;
  const auto other = program.run([](Scope& gpu) { return gpu.create_buffer<int>(1000); });
  CHECK(host::allocations == before + 2);
  CHECK(host::waits == waits);
  busy.get();
  program.run([](Scope& gpu) { static_cast<void>(gpu.create_buffer<int>(990)); });
  CHECK(host::allocations == before + 2);
}

TEST_CASE("the pool stays within its bound, can be trimmed, and is exact at size zero") {
  const std::size_t limit = GENERATE(0U, 100'000U);
  const PoolSize bound(limit);
  const Program& program = host_program();
  const std::size_t before = host::bytes_allocated;
  program.run([&](Scope& gpu) {
    const auto odd = gpu.create_buffer<char>(1001);
    CHECK(host::bytes_allocated - before == (limit == 0 ? 1001 : 1024));
    for (std::size_t size = 1; size < 300'000; size += size / 3 + 1)
      static_cast<void>(gpu.create_buffer<char>(size, 1));
  });
  CHECK(host::bytes_allocated - before <= limit);
  CHECK((host::bytes_allocated > before) == (limit > 0));
  program.device().trim();
  CHECK(host::bytes_allocated == before);
}

TEST_CASE("the pool gives everything back before memory runs out") {
  const PoolSize bound(std::size_t{1} << 30);
  host_program().run([](Scope& gpu) {
    const std::size_t memory = gpu.device().memory();
    gpu.fill(gpu.create_buffer<char>(memory / 8).slice(0, 1), 1);
    const auto most = gpu.create_buffer<char>(memory - memory / 16);
    CHECK_ERROR(gpu.create_buffer<char>(memory / 8), "out_of_memory: create_buffer: cannot allocate 67108864 bytes");
    CHECK(gpu.read_buffer(gpu.create_buffer<int>(1, 5)) == std::vector{5});
  });
}

TEST_CASE("a long run frees its temporaries as the device gets through them, with no wait") {
  const PoolSize bound(0);
  const bool in_graphs = GENERATE(false, true);
  host::steps_per_poll = SIZE_MAX;
  const std::size_t before = host::bytes_allocated;
  host_program().run([&](Scope& gpu) {
    const std::size_t waits = host::waits;
    const auto use_temporary = [&] { static_cast<void>(gpu.create_buffer<char>(1000, 1)); };
    for (int round = 0; round < 200; ++round) in_graphs ? gpu.replay(gpu.record(use_temporary)) : use_temporary();
    CHECK(host::bytes_allocated - before <= (in_graphs ? 16'000 : 3000));
    CHECK(host::waits == waits);
  });
  host::steps_per_poll = 1;
}

TEST_CASE("a back end from outside registers itself, and is then found like any other", "[.register]") {
  unsetenv("GPUTOOLS_BACKEND");
  configure({});
  const Device plain = BasicDevice<host::Plain>::best();
  CHECK(std::ranges::count(Device::all(), plain) == 0);
  CHECK_ERROR(configure({.backend = std::string(host::Plain::name)}), "invalid_argument");
  register_backend<host::Plain>();
  register_backend<host::Plain>();
  CHECK(std::ranges::count(Device::all(), plain) == 1);
  CHECK(std::ranges::count(Device::backends(), host::Plain::name, &BackendStatus::name) == 1);
  configure({.device = "Plain host"});
  CHECK(Device::best() == plain);
  configure({.backend = std::string(host::Plain::name)});
  CHECK(Device::all() == std::vector{plain});
  CHECK(Device::best() == plain);
  configure({});
}

TEST_CASE("a run waits only if it queued something since its last wait") {
  const std::size_t before = host::waits;
  host_program().run([](Scope& gpu) { static_cast<void>(gpu.create_buffer<int>(4)); });
  CHECK(host::waits == before);
  host_program().run([](Scope& gpu) { return gpu.read_buffer(gpu.create_buffer<int>(4, 0)); });
  CHECK(host::waits == before + 1);
}

TEST_CASE("threads respect a CPU quota") {
  CHECK(detail::within_quota(16, "max 100000") == 16);
  CHECK(detail::within_quota(16, "-1\n100000\n") == 16);
  CHECK(detail::within_quota(16, "250000 100000") == 2);
  CHECK(detail::within_quota(16, "5000 100000") == 1);
  CHECK(detail::within_quota(2, "800000 100000") == 2);
}

}  // namespace suite
