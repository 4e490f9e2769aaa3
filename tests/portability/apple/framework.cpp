// Makes Linux's dynamic loader answer as that of macOS does, for a program linked with --wrap=dlopen,--wrap=dlsym.
// OpenCL is then found only at the framework's path, and has no call that is newer than version 1.2.

#include <string_view>

extern "C" {

void* __real_dlopen(const char* path, int mode);
void* __real_dlsym(void* library, const char* name);

void* __wrap_dlopen(const char* path, int mode) {
  const std::string_view name = path != nullptr ? path : "";
  if (name == "/System/Library/Frameworks/OpenCL.framework/OpenCL") return __real_dlopen("libOpenCL.so.1", mode);
  return __real_dlopen(name.find(".so") != std::string_view::npos ? "macOS has no such library" : path, mode);
}

void* __wrap_dlsym(void* library, const char* name) {
  const std::string_view call = name;
  const bool too_new = call.find("SVM") != std::string_view::npos || call.ends_with("WithProperties");
  return too_new ? nullptr : __real_dlsym(library, name);
}
}
