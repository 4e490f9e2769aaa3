#include "nifti.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace interpolate {
namespace {

constexpr std::size_t header_size = 348;
constexpr std::size_t chunk_size = std::size_t{1} << 16;

// zlib passes a file that is not gzipped through as it is.
class Input {
 public:
  explicit Input(const std::string& path) : file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) throw std::runtime_error(std::generic_category().message(errno));
  }

  // The next `size` bytes, or fewer at the end of the file. They last until the next call.
  std::span<const char> read(std::size_t size) {
    bytes_.resize(size);
    const int count = gzread(file_.get(), bytes_.data(), static_cast<unsigned>(size));
    const int cause = errno;
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) throw std::runtime_error(std::generic_category().message(cause));
    if (status == Z_BUF_ERROR) throw std::runtime_error("its gzip data is cut short");
    if (count < 0 || status != Z_OK) throw std::runtime_error("its gzip data is damaged");
    return {bytes_.data(), static_cast<std::size_t>(count)};
  }

  // Returns whether the file had that many bytes.
  bool skip(std::uint64_t size) {
    while (size > 0) {
      const std::size_t count = read(std::min<std::uint64_t>(size, chunk_size)).size();
      if (count == 0) return false;
      size -= count;
    }
    return true;
  }

 private:
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::vector<char> bytes_;
};

template <typename T>
T decode(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (swapped) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

class Header {
 public:
  explicit Header(std::span<const char> bytes) : bytes_(bytes.begin(), bytes.end()) {
    if (bytes_.size() < header_size) {
      throw std::runtime_error("not a NIfTI file: a header takes 348 bytes, and it has " +
                               std::to_string(bytes_.size()));
    }
    // The first field is the header's own size, which gives the byte order away.
    constexpr std::int32_t nifti1 = header_size;
    constexpr std::int32_t nifti2 = 540;
    const auto native = decode<std::int32_t>(bytes_.data(), false);
    swapped_ = native != nifti1 && native != nifti2;
    if (field<std::int32_t>(0) == nifti2) throw std::runtime_error("NIfTI-2 is not supported; save it as NIfTI-1");
    if (field<std::int32_t>(0) != nifti1) throw std::runtime_error("not a NIfTI file: it has no NIfTI header");
    const std::string_view magic(&bytes_[344], 3);
    if (magic == "ni1") throw std::runtime_error("a .hdr and .img pair is not supported; save it as one .nii file");
    if (magic != "n+1") throw std::runtime_error("no NIfTI magic: Analyze 7.5 is not supported; save it as .nii");
  }

  [[nodiscard]] bool swapped() const { return swapped_; }
  [[nodiscard]] int dim(std::size_t i) const { return field<std::int16_t>(40 + 2 * i); }
  [[nodiscard]] int datatype() const { return field<std::int16_t>(70); }
  [[nodiscard]] double pixdim(std::size_t i) const { return field<float>(76 + 4 * i); }
  [[nodiscard]] double vox_offset() const { return field<float>(108); }
  [[nodiscard]] double scl_slope() const { return field<float>(112); }
  [[nodiscard]] double scl_inter() const { return field<float>(116); }

 private:
  template <typename T>
  [[nodiscard]] T field(std::size_t offset) const {
    return decode<T>(&bytes_[offset], swapped_);
  }

  std::vector<char> bytes_;
  bool swapped_ = false;
};

// The file lists its axes fastest first.
Volume read_axes(const Header& header) {
  if (header.dim(0) < 1 || header.dim(0) > 7) {
    throw std::runtime_error("dim[0] is " + std::to_string(header.dim(0)) + ", and must be 1 to 7");
  }
  Volume volume;
  for (auto i = static_cast<std::size_t>(header.dim(0)); i > 0; --i) {
    const int length = header.dim(i);
    const std::string field = "dim[" + std::to_string(i) + "] is " + std::to_string(length);
    if (length < 1) throw std::runtime_error(field + ", and must be positive");
    if (i > 3 && length > 1) throw std::runtime_error(field + ", and only 1 to 3 dimensions are supported");
    if (i > 3) continue;
    volume.shape.push_back(static_cast<std::size_t>(length));
    volume.spacing.push_back(std::isnormal(header.pixdim(i)) ? std::abs(header.pixdim(i)) : 1);
  }
  return volume;
}

void skip_to_samples(Input& input, const Header& header) {
  const double offset = header.vox_offset();
  if (!(offset >= 0 && offset < 0x1p40)) throw std::runtime_error("vox_offset is not a position in the file");
  // The format takes any smaller offset to mean 352.
  const auto start = std::max<std::uint64_t>(static_cast<std::uint64_t>(offset), 352);
  if (!input.skip(start - header_size)) {
    throw std::runtime_error("it ends before its vox_offset of " + std::to_string(start));
  }
}

// The vector grows as data arrives, so a header that promises too much costs nothing.
template <typename T>
std::vector<float> read_samples_of(Input& input, const Header& header, std::size_t count) {
  // Writers leave the slope zero or NaN to say that there is no scaling.
  const bool scaled = std::isnormal(header.scl_slope());
  const double slope = scaled ? header.scl_slope() : 1;
  const double intercept = scaled && std::isfinite(header.scl_inter()) ? header.scl_inter() : 0;
  std::vector<float> samples;
  while (samples.size() < count) {
    const std::span<const char> bytes = input.read(std::min(count - samples.size(), chunk_size) * sizeof(T));
    if (bytes.size() < sizeof(T)) {
      throw std::runtime_error("it ends after " + std::to_string(samples.size()) + " of its " + std::to_string(count) +
                               " samples");
    }
    for (std::size_t i = 0; i + sizeof(T) <= bytes.size(); i += sizeof(T)) {
      const auto stored = static_cast<double>(decode<T>(&bytes[i], header.swapped()));
      samples.push_back(static_cast<float>(slope * stored + intercept));
    }
  }
  return samples;
}

std::vector<float> read_samples(Input& input, const Header& header, std::size_t count) {
  std::string name = std::to_string(header.datatype());
  switch (header.datatype()) {
    case 2: return read_samples_of<std::uint8_t>(input, header, count);
    case 4: return read_samples_of<std::int16_t>(input, header, count);
    case 8: return read_samples_of<std::int32_t>(input, header, count);
    case 16: return read_samples_of<float>(input, header, count);
    case 64: return read_samples_of<double>(input, header, count);
    case 256: return read_samples_of<std::int8_t>(input, header, count);
    case 512: return read_samples_of<std::uint16_t>(input, header, count);
    case 768: return read_samples_of<std::uint32_t>(input, header, count);
    case 1024: return read_samples_of<std::int64_t>(input, header, count);
    case 1280: return read_samples_of<std::uint64_t>(input, header, count);
    case 1: name = "binary"; break;
    case 32: name = "complex64"; break;
    case 128: name = "RGB24"; break;
    case 1536: name = "float128"; break;
    case 1792: name = "complex128"; break;
    case 2048: name = "complex256"; break;
    case 2304: name = "RGBA32"; break;
    default: break;
  }
  throw std::runtime_error("data type " + name + " is not supported; use integers, float32 or float64");
}

}  // namespace

Volume read_nifti(const std::string& path) {
  try {
    Input input(path);
    const Header header(input.read(header_size));
    Volume volume = read_axes(header);
    const std::size_t count = sample_count(volume.shape);
    skip_to_samples(input, header);
    volume.samples = read_samples(input, header, count);
    input.skip(chunk_size);  // gzip's checksum follows the data.
    return volume;
  } catch (const std::exception& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace interpolate
