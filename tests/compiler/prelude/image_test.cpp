// Reads and writes of images against section 8 of the OpenCL specification, worked out on the host.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <embedded/images_cl.hpp>
#include <memory>
#include <random>

#include "checks.hpp"
#include "support/catch.hpp"

namespace prelude_test {
namespace {

using gputools::Addressing;
using gputools::Filter;
using gputools::Half;
using gputools::Normalized;
using gputools::Sampler;
using gputools::Scope;
using gputools::Vector;
using Texel = std::array<float, 4>;
using Size = std::array<int, 3>;

/// What the kernels call `kind`: which of read_imagef, read_imagei and read_imageui suits the image.
enum ChannelKind : int { real, integer, natural };

/// One of OpenCL C's image types, and the size that it is tried at.
struct Layout {
  std::string name;  // In the kernels' names.
  Size size;
  std::size_t dimensions;  // With the layers of an array.
  bool is_array = false;
};

const std::array<Layout, 6> layouts{{{"2d", {5, 3, 1}, 2},
                                     {"3d", {3, 4, 5}, 3},
                                     {"1d", {7, 1, 1}, 1},
                                     {"1d_buffer", {9, 1, 1}, 1},
                                     {"1d_array", {5, 3, 1}, 2, true},
                                     {"2d_array", {3, 4, 2}, 3, true}}};

template <class Pixel>
gputools::Image<Pixel> create_image(Scope& gpu, const Layout& layout) {
  const auto [x, y, z] = layout.size;
  if (layout.name == "1d") return gpu.create_image<Pixel>(x);
  if (layout.name == "1d_buffer") return gpu.create_buffer_image<Pixel>(static_cast<std::size_t>(x));
  if (layout.name == "1d_array") return gpu.create_image_array<Pixel>(x, static_cast<std::size_t>(y));
  if (layout.name == "2d_array") return gpu.create_image_array<Pixel>({x, y}, static_cast<std::size_t>(z));
  return layout.name == "2d" ? gpu.create_image<Pixel>({x, y}) : gpu.create_image<Pixel>({x, y, z});
}

/// An image of any pixel type, seen as the numbers that its channels store.
struct AnyImage {
  std::function<void(gputools::Kernel&)> pass;
  std::function<std::vector<float>()> read;
};

struct PixelFormat {
  const char* name;
  int code;  // The value of CLK_<name>.
  ChannelKind kind;
  float low, high;  // The range of the stored numbers.
  bool normalized;
  std::size_t channels;
  AnyImage (*create)(Scope&, const Layout&, const std::vector<float>&);
};

template <class Channel, class Stored, std::size_t channels>
AnyImage create(Scope& gpu, const Layout& layout, const std::vector<float>& numbers) {
  using Pixel = std::conditional_t<channels == 1, Channel, Vector<Channel, std::max<std::size_t>(channels, 2)>>;
  const auto image = std::make_shared<gputools::Image<Pixel>>(create_image<Pixel>(gpu, layout));
  std::vector<Stored> stored(numbers.size());
  for (std::size_t i = 0; i < stored.size(); ++i) stored[i] = static_cast<Stored>(numbers[i]);
  gpu.write_image(*image, stored);
  const auto read = [&gpu, image] {
    const auto buffer = gpu.create_buffer<Stored>(image->size() * channels);
    gpu.copy(*image, buffer);
    std::vector<float> result;
    for (const Stored& number : gpu.read_buffer(buffer)) result.push_back(static_cast<float>(number));
    return result;
  };
  return {[image](gputools::Kernel& kernel) { kernel.arg(*image); }, read};
}

template <class Channel, class Stored = Channel, std::size_t channels = 4>
constexpr PixelFormat format(const char* name, int code) {
  constexpr bool normalized = !std::same_as<Channel, Stored>;
  PixelFormat result{name, code, real, -2000, 2000, normalized, channels, create<Channel, Stored, channels>};
  if constexpr (std::integral<Stored>) {
    if (!normalized) result.kind = std::is_signed_v<Stored> ? integer : natural;
    result.high = sizeof(Stored) == 4 ? 1e7F : static_cast<float>(std::numeric_limits<Stored>::max());
    result.low = std::is_signed_v<Stored> ? -result.high - 1 : 0;
  }
  return result;
}

constexpr int half_code = 0x10DD;

constexpr std::array formats{
    format<float>("FLOAT", 0x10DE),
    format<float, float, 1>("FLOAT", 0x10DE),
    format<float, float, 2>("FLOAT", 0x10DE),
    format<Half>("HALF_FLOAT", half_code),
    format<Normalized<std::int8_t>, std::int8_t>("SNORM_INT8", 0x10D0),
    format<Normalized<std::int16_t>, std::int16_t>("SNORM_INT16", 0x10D1),
    format<Normalized<std::uint8_t>, std::uint8_t>("UNORM_INT8", 0x10D2),
    format<Normalized<std::uint16_t>, std::uint16_t, 1>("UNORM_INT16", 0x10D3),
    format<std::int8_t>("SIGNED_INT8", 0x10D7),
    format<std::int16_t, std::int16_t, 2>("SIGNED_INT16", 0x10D8),
    format<std::int32_t>("SIGNED_INT32", 0x10D9),
    format<std::uint8_t>("UNSIGNED_INT8", 0x10DA),
    format<std::uint16_t, std::uint16_t, 1>("UNSIGNED_INT16", 0x10DB),
    format<std::uint32_t>("UNSIGNED_INT32", 0x10DC),
};

/// The host's copy of an image.
struct Picture {
  PixelFormat format;
  Layout layout;
  Size size;
  std::vector<float> numbers{};
  bool is_opencl = false;
  bool is_pocl = false;
  bool is_writable = true;  // 3-D writes are an extension.

  Picture(const PixelFormat& pixel_format, const Layout& kind) : format(pixel_format), layout(kind), size(kind.size) {
    std::mt19937 random(7);
    numbers.resize(static_cast<std::size_t>(size[0] * size[1] * size[2]) * format.channels);
    for (float& number : numbers) {
      number = format.low + static_cast<float>(random() % static_cast<unsigned>(format.high - format.low));
    }
    numbers.front() = format.low;
    numbers.back() = format.high;
  }

  [[nodiscard]] std::size_t dimensions() const { return layout.dimensions; }
  [[nodiscard]] std::string kernel(const char* stem) const { return stem + layout.name; }

  [[nodiscard]] double channel(Size at, std::size_t index) const {
    if (index >= format.channels) return index == 3 ? 1 : 0;
    for (std::size_t d = 0; d < 3; ++d) {
      if (at[d] < 0 || at[d] >= size[d]) return 0;
    }
    const float number =
        numbers[static_cast<std::size_t>((at[2] * size[1] + at[1]) * size[0] + at[0]) * format.channels + index];
    return format.normalized ? std::max(-1.0F, number / format.high) : number;
  }
};

/// The two texels that a coordinate touches along one axis, and the weight of the second.
struct Span {
  std::array<int, 2> texels{};
  double weight = 0;
};

Span locate(Sampler sampler, float coordinate, int size) {
  if (sampler.addressing == Addressing::repeat) coordinate -= std::floor(coordinate);
  if (sampler.addressing == Addressing::mirrored_repeat) coordinate = std::abs(std::remainder(coordinate, 2.0F));
  if (sampler.normalized) coordinate *= static_cast<float>(size);
  if (sampler.filter == Filter::linear) coordinate -= 0.5F;
  const auto first = static_cast<int>(std::floor(coordinate));
  Span span{{first, first + 1}, sampler.filter == Filter::linear ? coordinate - std::floor(coordinate) : 0};
  for (int& texel : span.texels) {
    if (sampler.addressing == Addressing::repeat) texel = (texel + size) % size;
    if (sampler.addressing != Addressing::clamp) texel = std::clamp(texel, 0, size - 1);
  }
  return span;
}

// Hardware keeps 8 bits of each axis's weight, and filters at the precision of the channel's own type.
bool is_sample(const Picture& picture, Sampler sampler, const Texel& at, std::size_t channel, float actual) {
  // Where an image has no alpha, PoCL reads 0 for it on the border and in integer images.
  if (picture.is_opencl && channel == 3 && picture.format.channels < 4) return true;
  std::array<Span, 3> spans{};
  for (std::size_t d = 0; d < picture.dimensions(); ++d) spans[d] = locate(sampler, at[d], picture.size[d]);
  if (picture.layout.is_array) {
    const std::size_t last = picture.dimensions() - 1;
    const int layer = std::clamp(static_cast<int>(std::nearbyint(at[last])), 0, picture.size[last] - 1);
    spans[last] = {{layer, layer}};
  }
  double expected = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (std::size_t corner = 0; corner < 8; ++corner) {
    Size texel{};
    double weight = 1;
    for (std::size_t d = 0; d < 3; ++d) {
      texel[d] = spans[d].texels[corner >> d & 1];
      weight *= (corner >> d & 1) != 0 ? spans[d].weight : 1 - spans[d].weight;
    }
    const double value = picture.channel(texel, channel);
    expected += weight * value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  double tolerance = picture.format.normalized ? 2e-7 : 0;
  if (sampler.filter == Filter::linear) {
    tolerance = static_cast<double>(picture.dimensions()) * (highest - lowest) / 256 + 1e-4 + 1e-6 * std::abs(expected);
    if (picture.format.normalized) tolerance += 1 / picture.format.high;
    if (picture.format.code == half_code) tolerance += std::abs(expected) / 1024;
  }
  return std::abs(actual - expected) <= tolerance;
}

// Points up to two images away on each side. `Addressing::none` gets only those between the outer texels' centres.
std::vector<Texel> points(const Picture& picture, Sampler sampler) {
  std::mt19937 random(11);
  std::vector<Texel> result(100);
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t d = 0; d < picture.dimensions(); ++d) {
      const auto size = static_cast<float>(picture.size[d]);
      const float fraction = (static_cast<float>(random() % 1024) + 0.37F) / 1024;
      float texels = i % 2 == 0 ? (5 * fraction - 2) * size : fraction * (size + 2) - 1;
      if (sampler.addressing == Addressing::none) texels = 0.5F + fraction * (size - 1);
      if (!sampler.normalized && i % 8 == 1) texels = std::nextafter(std::ceil(texels) + 0.0F, -100.0F);
      if (sampler.addressing == Addressing::none) texels = std::clamp(texels, 0.5F, size - 0.5F);
      result[i][d] = sampler.normalized ? texels / size : std::abs(texels) < 1e-30F ? 0 : texels;
    }
  }
  return result;
}

void check_samples(const Picture& picture, Sampler sampler, const std::vector<Texel>& at,
                   const std::vector<Texel>& actual) {
  std::string first_fault;
  for (std::size_t i = 0; i < 4 * at.size() && first_fault.empty(); ++i) {
    const Texel& point = at[i / 4];
    if (is_sample(picture, sampler, point, i % 4, actual[i / 4][i % 4])) continue;
    first_fault = gputools::detail::concat(
        {sampler.normalized ? "normalised, " : "", sampler.filter == Filter::linear ? "linear, " : "", "addressing ",
         static_cast<int>(sampler.addressing), ": channel ", i % 4, " is ", std::to_string(actual[i / 4][i % 4]),
         " at ", std::to_string(point[0]), ", ", std::to_string(point[1]), ", ", std::to_string(point[2])});
  }
  CHECK(first_fault == "");  // NOLINT(readability-container-size-empty): a failure shows the text.
}

/// Calls `test` for every device, format and kind of image.
void for_each_image(const std::vector<gputools::Program>& programs,
                    const std::function<void(Scope&, const Picture&, const AnyImage&)>& test) {
  for (const gputools::Program& program : programs) {
    for (const PixelFormat& pixel_format : formats) {
      for (const Layout& layout : layouts) {
        Picture picture(pixel_format, layout);
        picture.is_opencl = !is_cuda(program);
        picture.is_pocl = where(program).starts_with("pthread") || where(program).starts_with("cpu");
        picture.is_writable = std::ranges::count(program.kernel_names(), picture.kernel("store")) != 0;
        INFO(where(program) << ", " << pixel_format.channels << " of " << pixel_format.name << ", " << layout.name);
        program.run([&](Scope& gpu) {
          AnyImage image;
          try {
            image = pixel_format.create(gpu, layout, picture.numbers);
          } catch (const gputools::Error& error) {
            // OpenCL requires only the formats of four channels, and two drivers each lack one kind of image.
            const bool may_lack = pixel_format.channels != 4 || (picture.is_pocl && layout.name == "1d_buffer") ||
                                  (program.device().vendor() == gputools::Vendor::nvidia && layout.name == "1d_array");
            if (error.code() != gputools::ErrorCode::unsupported || is_cuda(program) || !may_lack) throw;
            return;
          }
          test(gpu, picture, image);
        });
      }
    }
  }
}

const std::vector<gputools::Program>& image_programs() {
  static const std::vector<gputools::Program> built = build_everywhere(std::string(embedded::images_cl.text));
  return built;
}

/// The coordinates of each texel, in order.
std::vector<Texel> corners(const Picture& picture) {
  std::vector<Texel> all;
  for (int i = 0; i < picture.size[0] * picture.size[1] * picture.size[2]; ++i) {
    const Size at{i % picture.size[0], i / picture.size[0] % picture.size[1], i / picture.size[0] / picture.size[1]};
    all.push_back({static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])});
  }
  return all;
}

}  // namespace

TEST_CASE("every sampler reads what the specification says") {
  for_each_image(image_programs(), [](Scope& gpu, const Picture& picture, const AnyImage& image) {
    for (int mode = 0; mode < 20 && picture.layout.name != "1d_buffer"; ++mode) {
      const Sampler sampler{.normalized = mode % 2 == 1,
                            .addressing = static_cast<Addressing>(mode / 4),
                            .filter = mode % 4 < 2 ? Filter::nearest : Filter::linear};
      if (!sampler.normalized && sampler.addressing >= Addressing::repeat) continue;
      if (sampler.filter == Filter::linear && picture.format.kind != real) continue;
      if (sampler.normalized && picture.layout.is_array && picture.is_pocl) continue;  // It scales the layer too.
      const std::vector<Texel> at = points(picture, sampler);
      const auto out = gpu.create_buffer<Texel>(at.size());
      auto kernel = gpu.create_kernel(picture.kernel("sample"), at.size(), 1).arg(picture.format.kind);
      image.pass(kernel);
      kernel.run(sampler, gpu.create_buffer_from_slice(at).as<float>(), out.as<float>());
      check_samples(picture, sampler, at, gpu.read_buffer(out));
    }
  });
}

TEST_CASE("integer coordinates read a texel or the border, and an image describes itself") {
  for_each_image(image_programs(), [](Scope& gpu, const Picture& picture, const AnyImage& image) {
    const Sampler border{.normalized = false, .addressing = Addressing::clamp, .filter = Filter::nearest};
    std::vector<Texel> at = picture.layout.name == "1d_buffer" ? corners(picture) : points(picture, border);
    for (Texel& point : at) std::ranges::transform(point, point.begin(), [](float x) { return std::floor(x); });
    if (picture.is_opencl && picture.layout.is_array) {
      // NVIDIA's OpenCL reads the border for a layer that does not exist, where the specification takes the nearest.
      const std::size_t last = picture.dimensions() - 1;
      for (Texel& point : at) point[last] = std::clamp(point[last], 0.0F, static_cast<float>(picture.size[last] - 1));
    }
    const auto out = gpu.create_buffer<Texel>(at.size());
    const auto about = gpu.create_buffer<int>(4);
    auto kernel = gpu.create_kernel(picture.kernel("fetch"), at.size(), 1).arg(picture.format.kind);
    image.pass(kernel);
    kernel.run(gpu.create_buffer_from_slice(at).as<float>(), out.as<float>(), about);
    check_samples(picture, border, at, gpu.read_buffer(out));
    constexpr std::array orders{0, 0x10B0, 0x10B2, 0, 0x10B5};
    CHECK(gpu.read_buffer(about) == std::vector{picture.size[0], picture.size[1] * picture.size[2],
                                                orders[picture.format.channels], picture.format.code});
  });
}

TEST_CASE("writes round and saturate to the image's channel type") {
  for_each_image(image_programs(), [](Scope& gpu, const Picture& picture, const AnyImage& image) {
    if (!picture.is_writable) return;
    const PixelFormat& pixel_format = picture.format;
    const bool saturates = pixel_format.code < 0x10DC && pixel_format.code != 0x10D9;
    std::vector<float> texels(picture.numbers.size() / pixel_format.channels * 4);
    std::vector<float> expected;
    for (std::size_t i = 0; i < picture.numbers.size(); ++i) {
      const float number = picture.numbers[picture.numbers.size() - 1 - i] * (saturates && i % 3 == 1 ? 2.0F : 1.0F);
      texels[i / pixel_format.channels * 4 + i % pixel_format.channels] =
          pixel_format.normalized ? (number + (i % 2 == 0 ? 0.3F : -0.3F)) / pixel_format.high : number;
      expected.push_back(std::clamp(number, pixel_format.low, pixel_format.high));
    }
    auto kernel =
        gpu.create_kernel(picture.kernel("store"), {picture.size[0], picture.size[1], picture.size[2]}, {1, 1, 1});
    image.pass(kernel.arg(pixel_format.kind));
    kernel.run(gpu.create_buffer_from_slice(texels));
    std::vector<float> actual = image.read();
    // The two lowest signed numbers both mean -1. NVIDIA's OpenCL saturates to the higher.
    for (std::size_t i = 0; picture.is_opencl && pixel_format.normalized && i < actual.size(); ++i) {
      if (expected[i] == pixel_format.low && actual[i] == -pixel_format.high) actual[i] = expected[i];
    }
    CHECK(actual == expected);
  });
}

TEST_CASE("a kernel reads from a read_write image what it has just written") {
  const Needs needs{.macro = "__opencl_c_read_write_images", .version = "CL3.0", .gpu = true};
  const auto on_gpus = build_everywhere("#define READ_WRITE\n" + std::string(embedded::images_cl.text), needs);
  if (on_gpus.empty()) SKIP_WITHOUT_GPU("there is no GPU");
  for_each_image(on_gpus, [](Scope& gpu, const Picture& picture, const AnyImage& image) {
    const Sampler nearest{.addressing = Addressing::none};
    const std::vector<Texel> at = corners(picture);
    const auto before = gpu.create_buffer<Texel>(at.size());
    const auto after = gpu.create_buffer<Texel>(at.size());
    auto kernel = gpu.create_kernel(picture.kernel("rewrite"), at.size(), 1).arg(picture.format.kind);
    image.pass(kernel);
    kernel.run(gpu.create_buffer_from_slice(at).as<float>(), before.as<float>(), after.as<float>());
    check_samples(picture, nearest, at, gpu.read_buffer(before));
    Picture ones = picture;
    std::ranges::fill(ones.numbers, picture.format.normalized ? picture.format.high : 1);
    check_samples(ones, nearest, at, gpu.read_buffer(after));
  });
}

}  // namespace prelude_test
