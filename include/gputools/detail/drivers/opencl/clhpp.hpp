#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_CLHPP_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_CLHPP_HPP

// Reads Khronos' C++ bindings (CLHPP) as a private copy, in the namespace `gputools::detail::clhpp`.
//
// A plain #include would do two kinds of harm. CLHPP calls OpenCL directly, so every user would have to link it. And
// macros configure CLHPP, so our copy would clash with a user's own. So macros are changed while it is read,
// and then put back. The preprocessor has no loop, so scripts/clhpp_macros.py writes the three lists in clhpp/.

#include <gputools/detail/drivers/opencl/api.hpp>

#if GPUTOOLS_HAS_OPENCL

// What CLHPP includes must be read before `cl` is a macro.
#include <array>
#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

// 1. Put aside the user's settings, and each macro that CLHPP would leave behind.
#include <gputools/detail/drivers/opencl/clhpp/save_macros.inc>

// 2. Ask for OpenCL 1.2 and no exceptions, in a namespace of our own.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define cl gputools::detail::clhpp

// 3. Send each call that api.hpp lists, such as ::clFinish, through the table that is filled at run time.
#define GPUTOOLS_THROUGH_TABLE(name) gputools::detail::ocl::Entry<&gputools::detail::ocl::Api::name>::call
#include <gputools/detail/drivers/opencl/clhpp/redirect_calls.inc>

// 4. Read CLHPP.
#include <CL/opencl.hpp>

// 5. Put every macro back as it was.
#undef GPUTOOLS_THROUGH_TABLE
#include <gputools/detail/drivers/opencl/clhpp/restore_macros.inc>

#endif
#endif
