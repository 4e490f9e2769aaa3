// A back end from outside, with every optional part. Its one kernel, `set`, writes a number. All work is done at once.

#include <gputools/gputools.hpp>
#ifdef GPUTOOLS_COMPILED  // That way to build came after the release, and asks for this header.
#include <gputools/backend/register.hpp>
#endif

#include "released.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace released {
namespace {

using namespace gputools;
using namespace gputools::backend;
using Bytes = std::vector<std::byte>;

static_assert(size_of(Scalar::u16) == 2 && is_signed(Scalar::i8) && is_floating(Scalar::f16));
static_assert(ImageShape{{2, 3, 1}, 2, Scalar::f32, 4, false}.bytes() == 96 && ImageShape{}.row_bytes() == 4);
static_assert(ImageShape{.extent = {}, .dimensions = 2, .scalar = Scalar::u8, .channels = 1, .normalized = true}
                  .channel_type() == 0x10D2);

ModuleInfo describe_module() {
  const Parameter out{"out", "global int*", ParameterKind::buffer, Scalar::i32, 1, false, 4, 4};
  const Parameter value{.name = "value",
                        .type = "int",
                        .kind = ParameterKind::value,
                        .scalar = Scalar::i32,
                        .lanes = 1,
                        .read_only = false,
                        .size = 4,
                        .alignment = 4};
  const KernelSignature set{"set", "set_symbol", {out, value}, {0, 0, 0}, true, true, false};
  EXPECT(set.symbol == "set_symbol" && set.required_group[0] == 0);
  EXPECT(set.parameters_known && set.opencl_c && !set.starts_early);
  ModuleInfo info{"own", {set}, "a log", {Dependency{.path = "absent", .found = false, .digest = 0}}, false};
  EXPECT(info.target == "own" && info.kernels.size() == info.dependencies.size() && !info.log.empty() &&
         !info.cacheable);
  return info;
}

struct Own {
  static constexpr std::string_view name = "own";

  struct Adapter {
    DeviceInfo info;
  };

  struct Memory {
    [[nodiscard]] std::byte* host_address() const { return bytes->data(); }
    [[nodiscard]] Location location() const {
      return {.space = reinterpret_cast<std::uintptr_t>(bytes.get()), .address = 0};
    }
    std::unique_ptr<Bytes> bytes;
  };
  using HostMemory = Bytes;

  struct Image {
    Memory pixels;
  };

  struct Function {
    static KernelLimits limits() { return {.max_group_size = 64, .local_bytes = 0}; }
  };

  struct Module {
    [[nodiscard]] const ModuleInfo& info() const { return description; }
    static std::string code() { return "own code"; }
    static Function function(const KernelSignature&) { return {}; }
    ModuleInfo description = describe_module();
  };

  struct Context {
    explicit Context(const Adapter&) {}
    static std::string toolchain() { return "own 1"; }
    static Module build(const Source& source) {
      EXPECT(source.text == "own text\n" && !source.name.empty() && source.folder.empty() &&
             source.options.flags.empty());
      return {};
    }
    static Module load(const Binary& binary) {
      EXPECT(binary.code == "own code" && (binary.terminated || binary.info != nullptr));
      return {};
    }
    static bool compiles(const Binary&) { return false; }
    static Memory allocate(std::size_t size) { return {std::make_unique<Bytes>(size)}; }
    static HostMemory allocate_host(std::size_t size) { return Bytes(size); }
    static Image create_image(const ImageShape& shape) { return {allocate(shape.bytes())}; }
    static void bind() {}
    static void unbind() {}
  };

  struct Event {
    explicit Event(Context&) {}
    static bool done() { return true; }
    static void wait() {}
  };

  struct Timer {};

  struct Queue {
    explicit Queue(Context&) {}
    static void write(const Memory& memory, std::size_t offset, std::span<const std::byte> data) {
      std::copy(data.begin(), data.end(), memory.host_address() + offset);
    }
    static void read(const Memory& memory, std::size_t offset, std::span<std::byte> out) {
      std::copy_n(memory.host_address() + offset, out.size(), out.begin());
    }
    static void write_async(const Memory& memory, std::size_t offset, std::span<const std::byte> data, Event*) {
      write(memory, offset, data);
    }
    static void read_async(const Memory& memory, std::size_t offset, std::span<std::byte> out, Event*) {
      read(memory, offset, out);
    }
    static void fill(const Memory& memory, std::size_t offset, std::size_t size, std::span<const std::byte> pattern) {
      for (std::size_t done = 0; done < size; done += pattern.size()) write(memory, offset + done, pattern);
    }
    static void copy(const Memory& from, std::size_t start, const Memory& to, std::size_t offset, std::size_t size) {
      write(to, offset, {from.host_address() + start, size});
    }
    static void copy_to_image(const Memory& memory, std::size_t offset, const Image& image, const ImageShape& shape) {
      copy(memory, offset, image.pixels, 0, shape.bytes());
    }
    static void copy_from_image(const Memory& memory, std::size_t offset, const Image& image, const ImageShape& shape) {
      copy(image.pixels, 0, memory, offset, shape.bytes());
    }
    static void launch(Function&, const Launch& launch) {
      EXPECT(launch.groups[0] * launch.group_size[0] == 1 && launch.global_offset[0] == 0);
      EXPECT(launch.dimensions == 1 && launch.local_bytes == 0 && launch.arguments.size() == 2);
      const Argument &out = launch.arguments[0], &value = launch.arguments[1];
      EXPECT(out.kind == ParameterKind::buffer);
      write(*static_cast<const Memory*>(out.data), out.offset, {static_cast<const std::byte*>(value.data), value.size});
    }
    static Timer start_timer() { return {}; }
    static double stop_timer(Timer&) { return 2.5; }
    static void signal(Event&) {}
    static void wait_for(const Event&) {}
    static void wait() {}
  };

  static std::vector<Adapter> adapters(std::string& /*problems*/) {
    return {{{.name = "Own device",
              .vendor = Vendor::other,
              .is_gpu = false,
              .memory = 1 << 28,
              .compute_units = 1,
              .compute_capability = {},
              .uuid = {},
              .pci_id = {},
              .limits = {64, 0, 1 << 28},
              .max_group_extent = {unlimited, unlimited, unlimited},
              .max_groups = {unlimited, unlimited, unlimited},
              .max_image2d = {16, 16},
              .max_image3d = {16, 16, 16},
              .argument_alignment = 1,
              .max_fill_pattern = 4,
              .shares_host_memory = true,
              .inline_upload = 0}}};
  }
};

/// Only declared: work that is done at once cannot be recorded.
struct WithGraphs {
  struct Graph {};
  struct Queue {
    void begin_capture();
    Graph end_capture();
    void launch(Graph&);
  };
};

static_assert(Backend<Own> && HasDevices<Own> && HasModules<Own> && HasQueues<Own> && !Backend<int>);
static_assert(HasHostMemory<Own> && HasSharedMemory<Own> && HasImages<Own> && HasTimers<Own> && HasBinding<Own> &&
              HasJit<Own> && HasGraphs<WithGraphs> && !HasGraphs<Own>);

}  // namespace

void use_own_backend() {
  std::string names;
  for (const Scalar scalar : {Scalar::none, Scalar::i8, Scalar::u8, Scalar::i16, Scalar::u16, Scalar::i32, Scalar::u32,
                              Scalar::i64, Scalar::u64, Scalar::f16, Scalar::f32, Scalar::f64}) {
    names += name_of(scalar) + std::string(" ");
  }
  EXPECT(names == " char uchar short ushort int uint long ulong half float double ");
  [[maybe_unused]] constexpr std::array kinds{ParameterKind::opaque, ParameterKind::local, ParameterKind::image2d,
                                              ParameterKind::image3d, ParameterKind::sampler};

  const BasicDevice<Own> own = BasicDevice<Own>::best();
  const Device device = own;
  EXPECT(BasicDevice<Own>::all().size() == 1 && device.backend_name() == "own" && device.as<Own>() == own);
  const Program built = Program::from_source(device, "own text");
  Program::from_binary(device, built.binary()).run([](Scope& gpu) {
    const auto x = gpu.create_buffer<int>(3, 5);
    EXPECT(gpu.time([&] { gpu.create_kernel("set", exactly(1)).run(x.slice(1, 1), 7); }).count() == 2.5);
    const auto image = gpu.create_image<int>({3, 1});
    gpu.copy(x, image);
    EXPECT(gpu.read_image(image) == std::vector{5, 7, 5});
  });
}

}  // namespace released
