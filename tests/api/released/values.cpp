// The types that need no device.

#include <gputools/settings.hpp>

#include "released.hpp"

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace released {
namespace {

using namespace gputools;
using namespace std::string_view_literals;

static_assert(std::array{GPUTOOLS_VERSION_MAJOR, GPUTOOLS_VERSION_MINOR, GPUTOOLS_VERSION_PATCH} !=
              std::array{0, 0, 0});
static_assert(!version.empty());
static_assert(std::is_same_v<Device, BasicDevice<AnyBackend>> && std::is_same_v<Program, BasicProgram<>> &&
              std::is_same_v<Scope, BasicScope<>> && std::is_same_v<Kernel, BasicKernel<>>);
static_assert(std::is_base_of_v<Slice<int, AnyBackend>, Buffer<int>> && !std::is_copy_constructible_v<Buffer<int>>);
static_assert(std::is_base_of_v<HostSlice<int>, HostBuffer<int>> && std::is_copy_constructible_v<HostSlice<int>>);
static_assert(std::is_same_v<Slice<int>::value_type, int> && std::is_same_v<HostSlice<char>::value_type, char> &&
              std::is_same_v<Image<float>::value_type, float>);

void use_errors() {
  std::string names;
  for (const ErrorCode code :
       {ErrorCode::no_device, ErrorCode::build_failed, ErrorCode::kernel_not_found, ErrorCode::invalid_argument,
        ErrorCode::out_of_range, ErrorCode::out_of_memory, ErrorCode::invalid_binary, ErrorCode::unsupported,
        ErrorCode::io, ErrorCode::device_lost, ErrorCode::driver}) {
    names += std::to_string(static_cast<int>(code)) + to_string(code) + ' ';
  }
  EXPECT(names ==
         "0no_device 1build_failed 2kernel_not_found 3invalid_argument 4out_of_range 5out_of_memory 6invalid_binary "
         "7unsupported 8io 9device_lost 10driver ");
  static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, BuildError>);
  EXPECT(Error(ErrorCode::io, "text").what() == "text"sv);
  EXPECT(BuildError("summary", "log").log() == "log" && BuildError("", "").code() == ErrorCode::build_failed);
  EXPECT(BuildError("summary", "log", ErrorCode::invalid_binary).code() == ErrorCode::invalid_binary);
}

void use_identities() {
  constexpr auto text = "GPU-10000000-0000-0000-0000-0000000000ff";
  const Uuid low = Uuid::parse(text), high = Uuid::parse("90000000-0000-0000-0000-000000000001");
  EXPECT(low.bytes[15] == 0xFF && low.to_string() == text && Uuid::try_parse(text) == low && !Uuid::try_parse("x"));
  EXPECT(low < high && high >= low && low != high && std::is_eq(low <=> Uuid{low.bytes}));

  const PciId address = PciId::parse("0001:e3:02.1");
  EXPECT(address == PciId{.domain = 1, .bus = 0xE3, .device = 2, .function = 1} && PciId{0, 0xFF, 0, 0} < address);
  EXPECT(address.to_string() == "0001:e3:02.1" && !PciId::try_parse("x"));

  EXPECT(UniqueId::parse(text).uuid() == low && UniqueId(address).pci_id() == address && !UniqueId::try_parse("x"));
  EXPECT(UniqueId(low).to_string() == text && UniqueId().to_string().empty() && UniqueId::parse(text) == low);
  EXPECT(UniqueId() < UniqueId(PciId{}) && UniqueId(PciId{}) < UniqueId(address));
  EXPECT(UniqueId(address) < UniqueId(low) && UniqueId(high) > UniqueId(low));
  EXPECT_ERROR(invalid_argument, UniqueId::parse("x"));

  std::string vendors;
  for (const Vendor vendor : {Vendor::nvidia, Vendor::amd, Vendor::intel, Vendor::apple, Vendor::other}) {
    vendors += to_string(vendor);
  }
  EXPECT(vendors == "NVIDIAAMDIntelAppleother");
  EXPECT(ComputeCapability{.major = 8, .minor = 6} < ComputeCapability{9, 0});
}

void use_elements() {
  static_assert(Half(1.5F).bits() == 0x3E00 && static_cast<float>(Half::from_bits(0xC000)) == -2.0F);
  static_assert(sizeof(Vector<float, 3>) == 16 && alignof(Vector<char, 16>) == 16 && sizeof(Vector<short, 8>) == 16);
  Vector<int, 2> pair{1, 2};
  pair[1] = 3;
  EXPECT(pair.lanes[1] == 3 && pair == Vector<int, 2>{{1, 3}});
  static_assert(Normalized<std::uint8_t>{7}.value == 7 && Normalized<short>{1} != Normalized<short>{2});
  static_assert(LocalBuffer<float>(8).size() == 8 && LocalBuffer<float>().size() == 0);
  static_assert(Extent(4, 5).dimensions() == 2 && Extent(4, 5)[1] == 5 && Extent(4)[2] == 1 && Extent() != Extent(1));
  EXPECT_ERROR(invalid_argument, Extent(-1));
}

/// Programs fill these by position too, so the order of their fields is a promise.
void use_aggregates() {
  const BuildOptions options{Language::native, {{"A"}, {"B", "text"}, {"C", 4}}, {"dir"}, {{"name", "text"}}, {"-w"}};
  EXPECT(options.language != Language::cuda_cpp && BuildOptions{}.language == Language::opencl_c);
  EXPECT(options.defines[0].value == "1" && options.defines[1].name == "B" && options.defines[2].value == "4");
  EXPECT(options.include_dirs[0] == "dir" && options.headers[0].second == "text" && options.flags[0] == "-w");

  const Settings settings{"opencl", "0", "folder", 1, 2, "library", true};
  EXPECT(settings.backend == "opencl" && settings.device == "0" && settings.cache_dir == "folder");
  EXPECT(settings.cache_size == 1U && settings.pool_size == 2U && settings.nvrtc == "library" && settings.log == true);

  const Limits limits{1, 2, 3};
  EXPECT(limits.max_group_size == 1 && limits.local_memory == 2 && limits.max_buffer_size == 3);
  const BackendStatus status{"cuda", true, "reason"};
  EXPECT(status.name == "cuda" && status.available && status.reason == "reason");

  for (const Addressing addressing : {Addressing::none, Addressing::clamp_to_edge, Addressing::clamp,
                                      Addressing::repeat, Addressing::mirrored_repeat}) {
    const Sampler sampler{true, addressing, Filter::linear};
    EXPECT(sampler.normalized && sampler.addressing == addressing && sampler.filter != Filter::nearest);
  }
}

void use_unset_handles() {
  EXPECT(!Program() && !Buffer<int>() && !Slice<int>() && !HostBuffer<int>() && !HostSlice<int>() && !Image<float>());
  EXPECT(!Graph() && !Future<int>() && Device() == Device());
  EXPECT_ERROR(invalid_argument, Device().name());
  EXPECT_ERROR(invalid_argument, Scope().wait());
  EXPECT_ERROR(invalid_argument, Kernel().run());
  [[maybe_unused]] constexpr std::array grids{Grid(), cover(1), exactly({1, 2}).in_groups_of({1, 1})};
}

}  // namespace

void use_values() {
  use_errors();
  use_identities();
  use_elements();
  use_aggregates();
  use_unset_handles();
}

}  // namespace released
