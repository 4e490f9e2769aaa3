#ifndef GPUTOOLS_DETAIL_SUPPORT_SHARED_LIBRARY_HPP
#define GPUTOOLS_DETAIL_SUPPORT_SHARED_LIBRARY_HPP

#include <gputools/detail/support/message.hpp>

#include <filesystem>
#include <string>
#include <system_error>

#ifdef _WIN32
// Declared here because <windows.h> would leak thousands of macros. These match its own declarations.
struct HINSTANCE__;
extern "C" {
__declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryA(const char*);
__declspec(dllimport) long long(__stdcall* __stdcall GetProcAddress(HINSTANCE__*, const char*))();
}
#else
#include <dlfcn.h>
#endif

namespace gputools::detail {

#ifndef _WIN32
/// Whether the C library is linked into the program, so that the dynamic loader knows none of its names.
inline bool is_static_program() noexcept { return ::dlsym(RTLD_DEFAULT, "malloc") == nullptr; }
#endif

/// A library opened at run time. It is never closed: drivers do not survive that.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name) {
#ifdef _WIN32
    handle_ = ::LoadLibraryA(name.c_str());
    if (handle_ == nullptr) error_ = concat({name, " cannot be loaded"});
#else
    // A driver would bring a second C library into such a program, and crash.
    if (is_static_program()) {
      error_ = concat({name, " cannot be loaded by a program that was linked with -static: link it without"});
      return;
    }
    handle_ = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) {
      const char* reason = ::dlerror();  // NOLINT(concurrency-mt-unsafe): its state is per thread.
      error_ = reason != nullptr ? reason : name;
    }
#endif
  }

#ifndef _WIN32
  /// The program and all that it links or preloads.
  static SharedLibrary whole_program() { return SharedLibrary(::dlopen(nullptr, RTLD_NOW)); }
#endif

  /// Why it did not open, or the first required function that it lacks. Empty if all is well.
  [[nodiscard]] const std::string& error() const noexcept { return error_; }

  /// Sets `function`, to null if the library lacks it.
  template <class F>
  void find(F*& function, const char* name) const noexcept {
    function = reinterpret_cast<F*>(address(name));
  }

  template <class F>
  void require(F*& function, const char* name) {
    function = reinterpret_cast<F*>(required_address(name));
  }

 private:
  using Function = void (*)();

  explicit SharedLibrary(void* handle) noexcept : handle_(handle) {}

  [[nodiscard]] Function address(const char* name) const noexcept {
    if (handle_ == nullptr) return nullptr;
#ifdef _WIN32
    return reinterpret_cast<Function>(::GetProcAddress(static_cast<HINSTANCE__*>(handle_), name));
#else
    return reinterpret_cast<Function>(::dlsym(handle_, name));
#endif
  }

  [[gnu::noinline]] Function required_address(const char* name) {
    const Function found = address(name);
    if (found == nullptr && error_.empty()) error_ = concat({"the library is too old: it lacks ", name});
    return found;
  }

  void* handle_ = nullptr;
  std::string error_;
};

/// The file that holds the code at `address`; empty if the platform does not tell.
inline std::string library_holding([[maybe_unused]] const void* address) {
#ifndef _WIN32
  Dl_info found{};
  if (::dladdr(address, &found) != 0 && found.dli_fname != nullptr) return found.dli_fname;
#endif
  return {};
}

/// Makes `dlclose` leave the library that holds `address` in memory, for the sake of threads that run its code.
inline void keep_loaded([[maybe_unused]] const void* address) {
#ifndef _WIN32
  static_cast<void>(::dlopen(library_holding(address).c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE));
#endif
}

/// A file's real path, size and time: text that changes when the file is replaced.
inline std::string file_identity(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path real = std::filesystem::canonical(path, ignored);
  return concat({real.string(), ' ', std::filesystem::file_size(real, ignored), ' ',
                 std::filesystem::last_write_time(real, ignored).time_since_epoch().count()});
}

}  // namespace gputools::detail

#endif
