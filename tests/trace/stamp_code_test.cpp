#include <gputools/detail/drivers/opencl/stamp_code.hpp>

#include "support/catch.hpp"

#include <string>

using gputools::detail::concat;
using namespace gputools::detail::ocl;

TEST_CASE("each kernel gets the stamps' parameters, and leaves by their code wherever it returns") {
  const std::string before = R"(.global .align 1 .b8 _$_str[2] = {120, 0};
    .global .align 4 .b8 __cudart_i2opi_f[2] = {65, 144};
    .func helper(.param .b32 x) { ld.global.u32 %r1, [%rd1]; ret; }  // .entry fake() { ret; }
    .entry one(.param .u64 .ptr .global .align 4 p)";
  CHECK(with_stamps(before + ") .reqntid 8, 1, 1 { @%p1 ret; { call helper, (a); } ret; } .entry none() { ret; }" +
                    "\n.metadata_section { }") ==
        concat({before, ", ", stamp_parameters, ") .reqntid 8, 1, 1 {", stamp_entry,
                " @%p1 bra $stamp_exit; { call helper, (a); } bra $stamp_exit; ", stamp_exit, "} .entry none(",
                stamp_parameters, ") {", stamp_entry, " bra $stamp_exit; ", stamp_exit, "}"}));
}

TEST_CASE("code that a stamped copy could not stand in for gets none") {
  CHECK(with_stamps(".global .u32 count; .global .b8 _$_str[1]; .entry k() { ret; }").empty());
  CHECK(with_stamps(".func stop() { exit; } .entry k() { call stop; ret; }").empty());
  CHECK(with_stamps("\177ELF").empty());
}
