#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>
#include <thread>

#include "targets.hpp"

namespace suite {

static_assert(sizeof(Vector<float, 3>) == 16 && alignof(Vector<float, 3>) == 16 && alignof(Vector<double, 16>) == 128);
static_assert(std::is_aggregate_v<Vector<int, 2>> && !std::is_copy_constructible_v<Buffer<int>>);
static_assert(std::is_convertible_v<const Buffer<int>&, const Slice<int>&>);

TEST_CASE("identifiers read and print the forms of nvidia-smi and lspci") {
  const std::string uuid = "GPU-46abccd6-022e-b783-572d-833f7104d05f";
  CHECK(Uuid::parse(uuid).to_string() == uuid);
  CHECK(Uuid::parse("46ABCCD6-022E-B783-572D-833F7104D05F") == Uuid::parse(uuid));
  CHECK(PciId::parse("00000000:E3:00.0").to_string() == "0000:e3:00.0");
  CHECK(PciId::parse("e3:00") == PciId::parse("0000:e3:00.0"));
  CHECK(PciId::parse("10001:e3:1f.7").to_string() == "10001:e3:1f.7");
  CHECK(UniqueId::parse(uuid).uuid() == Uuid::parse(uuid));
  CHECK(UniqueId::parse("e3:00.1").to_string() == "0000:e3:00.1");
  for (const char* bad : {"", "e3", "e3:", ":e3:00", "e3:20", "e3:00.8", "1:2:3:4", "GPU-46abccd6", "zz:00"}) {
    CHECK_ERROR(UniqueId::parse(bad), "invalid_argument: expected a UUID or a PCI address");
  }
}

TEST_CASE("every half survives float, and a float goes to the nearest half with ties to even") {
  std::size_t wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const float low = Half::from_bits(bits);
    const float middle = (low + Half::from_bits(static_cast<std::uint16_t>(bits + 1))) / 2;
    wrong += Half(low).bits() != bits || Half(-low).bits() != (bits | 0x8000) ||
             Half(middle).bits() != bits + (bits & 1) || Half(std::nextafter(middle, 0.F)).bits() != bits ||
             Half(std::nextafter(middle, 1e9F)).bits() != bits + 1;
  }
  CHECK(wrong == 0);
  CHECK(Half(1).bits() == 0x3C00);
  CHECK(float{Half::from_bits(1)} == 0x1p-24F);
  CHECK(std::isinf(float{Half(65520.F)}));
  CHECK(std::isnan(float{Half(std::numeric_limits<float>::quiet_NaN())}));
}

TEST_CASE("data makes the round trip at sizes on both sides of each threshold") {
  ON_EVERY_PROGRAM;
  for (const std::size_t count : {0U, 1U, 63U, 64U, 65U, 65'536U, 65'537U, 600'001U, 3'000'003U}) {
    Words data = iota(count, 7);
    const bool same = program.run([&](Scope& gpu) {
      const auto buffer = gpu.create_buffer_from_slice(data);
      std::fill(data.begin(), data.end(), 0U);
      return buffer.size() == count && gpu.read_buffer(buffer) == iota(count, 7);
    });
    CHECK(same);
  }
}

TEST_CASE("more buffers than a CPU shares with the host can be alive at once") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    std::vector<Buffer<std::uint32_t>> buffers;
    for (std::uint32_t i = 0; i < 1100; ++i) buffers.push_back(gpu.create_buffer_from_slice(iota(3, i)));
    gpu.create_kernel("add", cover(3)).run(3, buffers[1], buffers[1099], buffers[0]);
    CHECK(gpu.read_buffer(buffers[0]) == Words{1100, 1102, 1104});
    CHECK(gpu.read_buffer(buffers[1098]) == iota(3, 1098));
  });
  program.device().trim();
}

TEST_CASE("lengths and offsets count elements, and what does not fit is refused") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer<double>(10, 1.5);
    gpu.write_from_buffer(buffer, std::array{2.0, 3.0}, 8);
    std::array<double, 3> out{};
    gpu.read_into_buffer(buffer, std::span(out), 7);
    CHECK(out == std::array{1.5, 2.0, 3.0});
    CHECK(gpu.read_buffer(buffer.slice(7, 3).slice(1, 1)) == std::vector{2.0});
    CHECK(buffer.as<std::byte>().size() == 80);
    CHECK_ERROR(gpu.write_from_buffer(buffer, std::vector<double>(8), 4),
                "out_of_range: write_from_buffer: 8 elements at offset 4 do not fit in a buffer of 10");
    CHECK_ERROR(gpu.read_into_buffer(buffer, out, SIZE_MAX - 1), "out_of_range");
    CHECK_ERROR(buffer.slice(11, 0), "out_of_range");
    CHECK_ERROR((buffer.as<std::array<char, 3>>()), "invalid_argument: as: 80 bytes");
    CHECK_ERROR(gpu.create_buffer<double>(SIZE_MAX / 4), "out_of_memory: create_buffer");
    CHECK_ERROR(gpu.create_buffer<char>(std::size_t{1} << 44), "out_of_memory: create_buffer: cannot allocate");
    CHECK(gpu.read_buffer(gpu.create_buffer<bool>(2, true)) == std::vector{true, true});
  });
}

namespace {

template <std::size_t Size>
void check_fill(Scope& gpu) {
  using Element = std::array<std::uint8_t, Size>;
  Element value{};
  std::iota(value.begin(), value.end(), 1);
  for (const std::size_t start : {0U, 1U, 4U}) {
    const auto bytes = gpu.create_buffer<std::uint8_t>(start + 37 * Size + 3, 0xEE);
    gpu.fill(bytes.slice(start, 37 * Size).template as<Element>(), value);
    std::vector<std::uint8_t> expected(bytes.size(), 0xEE);
    for (std::size_t i = 0; i < 37 * Size; ++i) expected[start + i] = value[i % Size];
    CHECK(gpu.read_buffer(bytes) == expected);
  }
}

}  // namespace

TEST_CASE("fill takes elements of any size at any place") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    check_fill<2>(gpu);
    check_fill<3>(gpu);
    check_fill<8>(gpu);
    check_fill<12>(gpu);
    check_fill<256>(gpu);
  });
}

TEST_CASE("a copy's ends have one size and do not overlap") {
  ON_EVERY_PROGRAM;
  program.run([](Scope& gpu) {
    const auto buffer = gpu.create_buffer_from_slice(iota(6));
    gpu.copy(buffer.slice(0, 3), buffer.slice(3, 3));
    CHECK(gpu.read_buffer(buffer) == Words{0, 1, 2, 0, 1, 2});
    CHECK_ERROR(gpu.copy(buffer.slice(0, 3), buffer.slice(2, 3)), "invalid_argument: copy: the source and the");
    CHECK_ERROR(gpu.copy(buffer, buffer.slice(0, 2)), "the source has 6 elements and the destination 2");
  });
}

TEST_CASE("a buffer outlives its run and its program, and a slice outlives its buffer") {
  ON_EVERY_PROGRAM;
  auto buffer = Program::from_binary(program.device(), program.binary()).run([](Scope& gpu) {
    return gpu.create_buffer_from_slice(iota(4));
  });
  const Slice<std::uint32_t> tail = buffer.slice(2, 2);
  std::thread([gone = std::move(buffer)] {}).join();
  program.run([&](Scope& gpu) {
    const auto other = gpu.create_buffer<std::uint32_t>(4, 9);
    CHECK(gpu.read_buffer(tail) == Words{2, 3});
  });
}

TEST_CASE("unset, moved-from and foreign handles are refused by name") {
  ON_EVERY_PROGRAM;
  const Program& other = programs()[program.device() == programs()[0].device() ? 1 : 0];
  const auto foreign = other.run([](Scope& gpu) { return gpu.create_buffer<std::uint32_t>(1); });
  program.run([&](Scope& gpu) {
    auto moved = gpu.create_buffer<std::uint32_t>(1);
    const auto owner = std::move(moved);
    // NOLINTBEGIN(bugprone-use-after-move)
    CHECK(moved.empty());
    CHECK_ERROR(gpu.read_buffer(moved), "invalid_argument: read_buffer: the buffer is unset or has been moved from");
    CHECK_ERROR(gpu.create_kernel("scale", cover(1)).run(1, moved, 2), "argument 1 (data): the buffer is unset");
    // NOLINTEND(bugprone-use-after-move)
    CHECK_ERROR(gpu.create_kernel("scale", cover(1)).run(1, foreign, 2), "belongs to another device");
    CHECK_ERROR(gpu.copy(foreign, foreign), "invalid_argument: copy: the source belongs to another device");
    CHECK_ERROR(gpu.fill(foreign, 1), "belongs to another device");
    CHECK_ERROR(gpu.write_async(owner, HostBuffer<std::uint32_t>(other.device(), 1)), "belongs to another device");
    CHECK_ERROR(gpu.write_async(owner, HostBuffer<std::uint32_t>()), "the host buffer is unset");
    CHECK_ERROR(gpu.replay(Graph()), "the graph is unset");
    CHECK_ERROR(gpu.read_image(Image<float>()), "the image is unset");
  });
  CHECK_ERROR(Device().name(), "invalid_argument: name: the device is unset");
  CHECK_ERROR(Program::from_source(Device(), ""), "the device is unset");
  CHECK_ERROR(Program().run([](Scope&) {}), "the program is unset");
  CHECK_ERROR(Scope().wait(), "the scope is unset");
  CHECK_ERROR(Kernel().run(), "the kernel is unset");
  CHECK_ERROR(Future<int>().get(), "invalid_argument");
}

TEST_CASE("images move to and from the host, buffers and each other") {
  ON_EVERY_PROGRAM;
  using Pixel = Vector<Normalized<std::uint8_t>, 4>;
  program.run([](Scope& gpu) {
    if (gpu.device().backend_name().ends_with("host")) {
      CHECK_ERROR(gpu.create_image<float>({2, 2}), "unsupported");
      return;
    }
    for (const Extent size : {Extent{15, 4}, Extent{5, 4, 3}}) {
      const auto first = gpu.create_image<Pixel>(size);
      const auto second = gpu.create_image<Pixel>(size);
      CHECK((first.width() == size[0] && first.height() == 4 && first.depth() == size[2]));
      std::vector<std::uint8_t> channels(240);
      std::iota(channels.begin(), channels.end(), 0);
      gpu.write_image(first, channels);
      gpu.copy(first, second);
      CHECK(gpu.read_image(second)[59] == Pixel{{{236}, {237}, {238}, {239}}});
      const auto buffer = gpu.create_buffer<std::uint8_t>(244);
      gpu.copy(second, buffer.slice(4, 240));
      CHECK(gpu.read_buffer(buffer.slice(4, 240)) == channels);
      CHECK_ERROR(gpu.copy(buffer, first), "the image has 240 elements and the data 244");
    }
    CHECK_ERROR(gpu.create_image_array<float>({2, 2, 2}, 2), "expected 1-D or 2-D layers");
    CHECK_ERROR(gpu.create_image<float>({0, 1}), "invalid_argument: create_image: expected a width of 1 to");
    CHECK_ERROR(gpu.create_image<float>({1, 1 << 30}), "expected a height of 1 to");
  });
}

TEST_CASE("a 5 GiB buffer makes the round trip, and a program recovers after out_of_memory", "[.large]") {
  std::vector<Program> large;
  std::copy_if(programs().begin(), programs().end(), std::back_inserter(large), [](const Program& one) {
    return one.device().is_gpu() && one.device().memory() >= std::size_t{12} << 30;
  });
  if (large.empty()) SKIP_TEST("no GPU has 12 GiB");
  const Program program = GENERATE_COPY(from_range(large));
  const Device device = program.device();
  INFO(device.backend_name());
  constexpr std::uint32_t count = 5U << 28;
  program.run([&](Scope& gpu) {
    const HostBuffer<std::uint32_t> probe(device, 1);
    auto big = gpu.create_buffer<std::uint32_t>(count, 3);
    gpu.create_kernel("scale", cover(count)).run(count, big, 2);
    Words data = gpu.read_buffer(big);
    CHECK(std::count(data.begin(), data.end(), 7U) == count);
    data.back() = 11;
    gpu.write_from_buffer(big, data);
    gpu.read_async(big.slice(count - 1, 1), probe);
    gpu.wait();
    CHECK(probe[0] == 11);

    std::vector<Buffer<char>> all;
    CHECK_THAT(error_of([&] {
                 for (;;) all.push_back(gpu.create_buffer<char>(device.memory() / 7));
               }),
               ContainsSubstring("out_of_memory: create_buffer: cannot allocate"));
    all.clear();
    CHECK(gpu.read_buffer(gpu.create_buffer<int>(device.memory() / 8, 4).slice(9, 1)) == std::vector{4});
  });
  device.trim();
}

}  // namespace suite
