#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_RELATIONAL_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_RELATIONAL_HPP

#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Comparisons, and choices between values.
inline constexpr std::string_view relational = R"cuda(
for scalar in float double:
  int isequal(scalar x, scalar y) { return x == y; }
  int isnotequal(scalar x, scalar y) { return x != y; }
  int isgreater(scalar x, scalar y) { return x > y; }
  int isgreaterequal(scalar x, scalar y) { return x >= y; }
  int isless(scalar x, scalar y) { return x < y; }
  int islessequal(scalar x, scalar y) { return x <= y; }
  int islessgreater(scalar x, scalar y) { return x < y || x > y; }
  int isordered(scalar x, scalar y) { return x == x && y == y; }
  int isunordered(scalar x, scalar y) { return x != x || y != y; }
  int {isfinite, isinf, isnan, signbit}(scalar x) { return ${name}(x) ? 1 : 0; }
  int isnormal(scalar x) { return isfinite(x) && cuda::fabs(x) >= (scalar)(SCALAR_BITS == 32 ? 0x1p-126 : 0x1p-1022); }
for scalar in char short int long, n in 1..16:
  int any(gentype x) { return (or_of_components(x[i])) < 0; }
  int all(gentype x) { return (and_of_components(x[i])) < 0; }

for scalar in integers:
  scalar bitselect(scalar x, scalar y, scalar mask) { return (x & ~mask) | (y & mask); }
for scalar in float:
  float bitselect(float x, float y, float mask) {
    return __int_as_float(cl::bitselect<int>(__float_as_int(x), __float_as_int(y), __float_as_int(mask)));
  }
for scalar in double:
  double bitselect(double x, double y, double mask) {
    return __longlong_as_double(
        cl::bitselect<long>(__double_as_longlong(x), __double_as_longlong(y), __double_as_longlong(mask)));
  }

// Choosing between values, never between members, keeps the vectors out of local memory.
for scalar in integers half float double:
  scalar select(scalar x, scalar y, iscalar condition) { return condition ? y : x; }
  scalar select(scalar x, scalar y, uscalar condition) { return condition ? y : x; }
for scalar in integers half float double, n in 2..16:
  gentype select(gentype x, gentype y, igentype condition) {
    return {each_component(cl::select<scalar>(x[i], y[i], condition[i] < 0))};
  }
  gentype select(gentype x, gentype y, ugentype condition) {
    return {each_component(cl::select<scalar>(x[i], y[i], (iscalar)condition[i] < 0))};
  }
for scalar in integers half float double, n in 2 4 8 16:
  scalar _component(gentype x, uint index) {
    scalar r = x.s0;
    for_each_component(r = cl::select<scalar>(r, x[i], index % n == i));
    return r;
  }
for scalar in integers half float double, n in 2 4 8 16, m in 2 4 8 16:
  gentype shuffle(gentypem x, ugentype mask) { return {each_component(cl::_component<gentypem>(x, mask[i]))}; }
  gentype shuffle2(gentypem x, gentypem y, ugentype mask) {
    return {each_component(cl::select<scalar>(cl::_component<gentypem>(x, mask[i]),
                                              cl::_component<gentypem>(y, mask[i]), (mask[i] & m) != 0))};
  }
)cuda";

}  // namespace gputools::detail::builtins::cuda

#endif
