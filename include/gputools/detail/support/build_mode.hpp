#ifndef GPUTOOLS_DETAIL_SUPPORT_BUILD_MODE_HPP
#define GPUTOOLS_DETAIL_SUPPORT_BUILD_MODE_HPP

// A file uses the library in one of three ways:
//
//   with no macro            it compiles whatever it uses;
//   GPUTOOLS_COMPILED        it compiles the front end alone, and the linker finds the rest;
//   GPUTOOLS_IMPLEMENTATION  it compiles that rest, for the files of the second kind.

#if defined(GPUTOOLS_COMPILED) && !defined(GPUTOOLS_IMPLEMENTATION)
#define GPUTOOLS_DETAIL_HAS_DRIVERS 0
#else
#define GPUTOOLS_DETAIL_HAS_DRIVERS 1
#endif

// Stands before the definition of a function that a file of the second kind only declares.
#ifdef GPUTOOLS_IMPLEMENTATION
#define GPUTOOLS_DETAIL_DEFINE
#else
#define GPUTOOLS_DETAIL_DEFINE inline
#endif

namespace gputools::detail {

#if defined(GPUTOOLS_COMPILED) || defined(GPUTOOLS_IMPLEMENTATION)
constexpr bool header_only = false;
#else
constexpr bool header_only = true;
#endif

}  // namespace gputools::detail

#endif
