#include "nifti.hpp"

#include <nifti1_io.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <system_error>

// nifti_clib gives the header, its byte order and its data types. Its nifti_image_read is not used, because that turns
// NaN into 0, fills a short file with zeros, and tells why it failed only on stderr.

namespace interpolate {
namespace {

constexpr std::size_t chunk_size = std::size_t{1} << 16;

// zlib passes a file that is not gzipped through as it is.
class Input {
 public:
  explicit Input(const std::string& path) : file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) throw std::runtime_error(std::generic_category().message(errno));
  }

  // The next `size` bytes, or fewer at the end of the file. They last until the next call.
  std::span<char> read(std::size_t size) {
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

struct Header : nifti_1_header {
  bool swapped = false;
};

Header read_header(Input& input) {
  nifti_1_header fields{};
  const std::span<const char> bytes = input.read(sizeof fields);
  if (bytes.size() < sizeof fields) {
    throw std::runtime_error("not a NIfTI file: a header takes 348 bytes, and it has " + std::to_string(bytes.size()));
  }
  std::memcpy(&fields, bytes.data(), sizeof fields);
  // The first field is the header's own size, which gives the byte order away.
  const bool swapped = fields.sizeof_hdr != 348 && fields.sizeof_hdr != 540;
  if (swapped) swap_nifti_header(&fields, 1);
  if (fields.sizeof_hdr == 540) throw std::runtime_error("NIfTI-2 is not supported; save it as NIfTI-1");
  if (fields.sizeof_hdr != 348) throw std::runtime_error("not a NIfTI file: it has no NIfTI header");
  const std::string_view magic(&fields.magic[0], 3);
  if (magic == "ni1") throw std::runtime_error("a .hdr and .img pair is not supported; save it as one .nii file");
  if (magic != "n+1") throw std::runtime_error("no NIfTI magic: Analyze 7.5 is not supported; save it as .nii");
  return {fields, swapped};
}

// The file lists its axes fastest first.
Volume read_axes(const Header& header) {
  if (header.dim[0] < 1 || header.dim[0] > 7) {
    throw std::runtime_error("dim[0] is " + std::to_string(header.dim[0]) + ", and must be 1 to 7");
  }
  Volume volume;
  for (auto i = static_cast<std::size_t>(header.dim[0]); i > 0; --i) {
    const int length = header.dim[i];
    const std::string field = "dim[" + std::to_string(i) + "] is " + std::to_string(length);
    if (length < 1) throw std::runtime_error(field + ", and must be positive");
    if (i > 3 && length > 1) throw std::runtime_error(field + ", and only 1 to 3 dimensions are supported");
    if (i > 3) continue;
    volume.shape.push_back(static_cast<std::size_t>(length));
    volume.spacing.push_back(std::isnormal(header.pixdim[i]) ? std::abs(header.pixdim[i]) : 1);
  }
  return volume;
}

void skip_to_samples(Input& input, const Header& header) {
  const double offset = header.vox_offset;
  if (!(offset >= 0 && offset < 0x1p40)) throw std::runtime_error("vox_offset is not a position in the file");
  // The format takes any smaller offset to mean 352.
  const auto start = std::max<std::uint64_t>(static_cast<std::uint64_t>(offset), 352);
  if (!input.skip(start - sizeof(nifti_1_header))) {
    throw std::runtime_error("it ends before its vox_offset of " + std::to_string(start));
  }
}

// The vector grows as data arrives, so a header that promises too much costs nothing.
template <typename T>
std::vector<float> read_samples_of(Input& input, const Header& header, std::size_t count) {
  // Writers leave the slope zero or NaN to say that there is no scaling.
  const bool scaled = std::isnormal(header.scl_slope);
  const double slope = scaled ? header.scl_slope : 1;
  const double intercept = scaled && std::isfinite(header.scl_inter) ? header.scl_inter : 0;
  std::vector<float> samples;
  while (samples.size() < count) {
    const std::span<char> bytes = input.read(std::min(count - samples.size(), chunk_size) * sizeof(T));
    if (bytes.size() < sizeof(T)) {
      throw std::runtime_error("it ends after " + std::to_string(samples.size()) + " of its " + std::to_string(count) +
                               " samples");
    }
    if (header.swapped && sizeof(T) > 1) nifti_swap_Nbytes(bytes.size() / sizeof(T), sizeof(T), bytes.data());
    for (std::size_t i = 0; i + sizeof(T) <= bytes.size(); i += sizeof(T)) {
      T stored{};
      std::memcpy(&stored, &bytes[i], sizeof stored);
      samples.push_back(static_cast<float>(slope * static_cast<double>(stored) + intercept));
    }
  }
  return samples;
}

std::vector<float> read_samples(Input& input, const Header& header, std::size_t count) {
  switch (header.datatype) {
    case DT_UINT8: return read_samples_of<std::uint8_t>(input, header, count);
    case DT_INT16: return read_samples_of<std::int16_t>(input, header, count);
    case DT_INT32: return read_samples_of<std::int32_t>(input, header, count);
    case DT_FLOAT32: return read_samples_of<float>(input, header, count);
    case DT_FLOAT64: return read_samples_of<double>(input, header, count);
    case DT_INT8: return read_samples_of<std::int8_t>(input, header, count);
    case DT_UINT16: return read_samples_of<std::uint16_t>(input, header, count);
    case DT_UINT32: return read_samples_of<std::uint32_t>(input, header, count);
    case DT_INT64: return read_samples_of<std::int64_t>(input, header, count);
    case DT_UINT64: return read_samples_of<std::uint64_t>(input, header, count);
    default: break;
  }
  const std::string name = nifti_is_valid_datatype(header.datatype) != 0 ? nifti_datatype_string(header.datatype)
                                                                         : std::to_string(header.datatype);
  throw std::runtime_error("data type " + name + " is not supported; use integers, float32 or float64");
}

}  // namespace

Volume read_nifti(const std::string& path) {
  try {
    Input input(path);
    const Header header = read_header(input);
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
