#ifndef GPUTOOLS_EXAMPLES_INTERPOLATE_NIFTI_HPP
#define GPUTOOLS_EXAMPLES_INTERPOLATE_NIFTI_HPP

#include <string>
#include <vector>

#include "grid.hpp"

namespace interpolate {

/// Where Debian's and Ubuntu's package mricron-data puts an MRI of a head.
inline constexpr const char* packaged_mri = "/usr/share/mricron/templates/ch2.nii.gz";

/// An array of 1 to 3 dimensions.
struct Volume {
  Shape shape;
  std::vector<double> spacing;  ///< The distance between samples on each axis, slowest first.
  std::vector<float> samples;
};

/// Reads a NIfTI-1 file of integers or reals, in either byte order, gzipped or not, and applies its scaling.
/// Throws `std::runtime_error` with the file's name and the cause.
Volume read_nifti(const std::string& path);

}  // namespace interpolate

#endif
