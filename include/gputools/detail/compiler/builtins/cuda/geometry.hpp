#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_GEOMETRY_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_GEOMETRY_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// The common and the geometric functions.
inline constexpr std::string_view geometry = R"cuda(
for scalar in float double:
  scalar {min, max}(scalar x, scalar y) { return cuda::f${name}(x, y); }
  scalar clamp(scalar x, scalar low, scalar high) { return cuda::fmin(cuda::fmax(x, low), high); }
  scalar degrees(scalar angle) { return angle * 57.295779513082320877_scalar; }
  scalar radians(scalar angle) { return angle * 0.017453292519943295769_scalar; }
  scalar mix(scalar x, scalar y, scalar weight) { return x + (y - x) * weight; }
  scalar step(scalar edge, scalar x) { return x < edge ? 0.0_scalar : 1.0_scalar; }
  scalar smoothstep(scalar low, scalar high, scalar x) {
    const scalar t = cl::clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
  }
  scalar sign(scalar x) { return x != x ? 0.0_scalar : x == 0 ? x : cuda::copysign(1.0_scalar, x); }

for scalar in float double, n in 1..4:
  scalar dot(gentype p, gentype q) { return sum_of_components(p[i] * q[i]); }
  gentype _scale(gentype p, scalar factor) { return {each_component(p[i] * factor)}; }
  gentype _subtract(gentype p, gentype q) { return {each_component(p[i] - q[i])}; }
  scalar distance(gentype p, gentype q) { return cl::length(cl::_subtract(p, q)); }
for scalar in float double, n in 3 4:
  gentype cross(gentype p, gentype q) {
    return {p.s1 * q.s2 - p.s2 * q.s1, p.s2 * q.s0 - p.s0 * q.s2, p.s0 * q.s1 - p.s1 * q.s0, 0};
  }

for scalar in float double:
  scalar length(scalar x) { return cuda::fabs(x); }
  scalar normalize(scalar x) { return x == 0 || x != x ? x : cuda::copysign(1.0_scalar, x); }
  // Whether a sum of squares has overflowed or lost bits.
  int _is_extreme(scalar squares) {
    return squares < (scalar)(SCALAR_BITS == 32 ? 0x1p-100 : 0x1p-900) || isinf(squares);
  }
  // The power of two that brings the vector of such a sum into range.
  scalar _rescue(scalar squares) {
    return squares < 1 ? (scalar)(SCALAR_BITS == 32 ? 0x1p100 : 0x1p600)
                       : (scalar)(SCALAR_BITS == 32 ? 0x1p-66 : 0x1p-514);
  }
for scalar in float double, n in 2..4:
  scalar length(gentype p) {
    const scalar squares = cl::dot(p, p);
    if (!cl::_is_extreme<scalar>(squares)) return cuda::sqrt(squares);
    p = cl::_scale(p, cl::_rescue<scalar>(squares));
    return cuda::sqrt(cl::dot(p, p)) * (squares < 1 ? 1 / cl::_rescue<scalar>(0) : 1 / cl::_rescue<scalar>(1));
  }
  gentype normalize(gentype p) {
    scalar squares = cl::dot(p, p);
    if (cl::_is_extreme<scalar>(squares)) {
      if (or_of_components((int)isinf(p[i])))
        p = {each_component(cuda::copysign(isinf(p[i]) ? 1.0_scalar : 0.0_scalar, p[i]))};
      else
        p = cl::_scale(p, cl::_rescue<scalar>(squares));
      squares = cl::dot(p, p);
      if (squares == 0) return p;
    }
    return cl::_scale(p, cuda::rsqrt(squares));
  }

for scalar in float, n in 1..4:
  float fast_length(gentype p) { return cl::half_sqrt<float>(cl::dot(p, p)); }
  float fast_distance(gentype p, gentype q) { return cl::fast_length(cl::_subtract(p, q)); }
  gentype fast_normalize(gentype p) {
    const float squares = cl::dot(p, p);
    return cl::_scale(p, squares == 0 ? 1.0f : rsqrtf(squares));
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
