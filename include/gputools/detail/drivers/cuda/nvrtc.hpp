#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_NVRTC_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_NVRTC_HPP

// All that the library asks of NVRTC. A test compares it with nvrtc.h.

#include <gputools/detail/drivers/cuda/find_nvrtc.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/unload.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/shared_library.hpp>
#include <gputools/error.hpp>
#include <gputools/settings.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>

/// \cond
struct _nvrtcProgram;  // NOLINT(*-reserved-identifier,*-dcl37-c,*-dcl51-cpp,*-identifier-naming): NVRTC's own tag.
/// \endcond

namespace gputools::detail::cu {

using NvrtcProgram = _nvrtcProgram*;

#define GPUTOOLS_NVRTC_CALLS(REQUIRED)                                                             \
  REQUIRED(version, nvrtcVersion, (int*, int*))                                                    \
  REQUIRED(architecture_count, nvrtcGetNumSupportedArchs, (int*))                                  \
  REQUIRED(architecture_list, nvrtcGetSupportedArchs, (int*))                                      \
  REQUIRED(create, nvrtcCreateProgram,                                                             \
           (NvrtcProgram*, const char*, const char*, int, const char* const*, const char* const*)) \
  REQUIRED(destroy, nvrtcDestroyProgram, (NvrtcProgram*))                                          \
  REQUIRED(compile, nvrtcCompileProgram, (NvrtcProgram, int, const char* const*))                  \
  REQUIRED(log_size, nvrtcGetProgramLogSize, (NvrtcProgram, std::size_t*))                         \
  REQUIRED(log_text, nvrtcGetProgramLog, (NvrtcProgram, char*))                                    \
  REQUIRED(ptx_size, nvrtcGetPTXSize, (NvrtcProgram, std::size_t*))                                \
  REQUIRED(ptx_text, nvrtcGetPTX, (NvrtcProgram, char*))                                           \
  REQUIRED(cubin_size, nvrtcGetCUBINSize, (NvrtcProgram, std::size_t*))                            \
  REQUIRED(cubin_bytes, nvrtcGetCUBIN, (NvrtcProgram, char*))

/// One loaded NVRTC.
class Nvrtc : Immovable {
 public:
  /// Loads each file once. Throws `unsupported`.
  static const Nvrtc& get(const NvrtcFile& file) {
    struct Loaded {
      std::mutex mutex;
      List<std::unique_ptr<Nvrtc>> libraries;
    };
    static auto* const loaded = lasting(new Loaded);
    if (file.path.empty()) fail(ErrorCode::unsupported, {file.problem});
    const std::lock_guard lock(loaded->mutex);
    for (const auto& library : loaded->libraries) {
      if (library->path == file.path) return *library;
    }
    return *loaded->libraries.emplace_back(std::make_unique<Nvrtc>(file.path));
  }

  explicit Nvrtc(const std::string& file) : path(file) {
    SharedLibrary library(file);
#define GPUTOOLS_REQUIRE(member, symbol, parameters) library.require(member, #symbol);
    GPUTOOLS_NVRTC_CALLS(GPUTOOLS_REQUIRE)
#undef GPUTOOLS_REQUIRE
    library.require(error_string, "nvrtcGetErrorString");
    library.find(add_name, "nvrtcAddNameExpression");
    library.find(lowered_name, "nvrtcGetLoweredName");
    if (!library.error().empty()) fail(ErrorCode::unsupported, {"cannot use NVRTC at ", file, ": ", library.error()});
    int count = 0;
    check(version(&major, &minor));
    check(architecture_count(&count));
    architectures.resize(static_cast<std::size_t>(count));
    check(architecture_list(architectures.data()));
    load_builtins();
    log({"loaded NVRTC ", major, '.', minor, " from ", file});
  }

  void check(int result) const {
    if (result != 0)
      fail(result == 1 ? ErrorCode::out_of_memory : ErrorCode::driver, {"NVRTC failed: ", error_string(result)});
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define GPUTOOLS_DECLARE(member, symbol, parameters) int(*member) parameters = nullptr;
  GPUTOOLS_NVRTC_CALLS(GPUTOOLS_DECLARE)
#undef GPUTOOLS_DECLARE
  const char* (*error_string)(int) = nullptr;
  int (*add_name)(NvrtcProgram, const char*) = nullptr;  ///< These two may be null.
  int (*lowered_name)(NvrtcProgram, const char*, const char**) = nullptr;

  std::string path;
  int major = 0;
  int minor = 0;
  List<int> architectures;  ///< Ascending, as 90 for sm_90.

 private:
  /// NVRTC opens this by its bare name, which fails outside the loader's path unless it is in memory already.
  void load_builtins() const {
    std::error_code ignored;
    const std::string folder = std::filesystem::canonical(path, ignored).parent_path().string();
#ifdef _WIN32
    const SharedLibrary builtins(concat({folder, "/nvrtc-builtins64_", major, minor, ".dll"}));
#else
    const SharedLibrary builtins(concat({folder, "/libnvrtc-builtins.so.", major, '.', minor}));
#endif
  }
};

}  // namespace gputools::detail::cu

#endif
