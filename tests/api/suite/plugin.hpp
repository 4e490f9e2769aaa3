#ifndef GPUTOOLS_TESTS_SUITE_PLUGIN_HPP
#define GPUTOOLS_TESTS_SUITE_PLUGIN_HPP

#include <dlfcn.h>

#include <string>

namespace suite {

/// Loads plugin.cpp's library from `path`, calls it, and unloads it. Returns what went wrong, if anything.
inline std::string use_plugin(const char* path, const char* backend, const char* device, const char* source,
                              bool is_checked = false) {
  void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (plugin == nullptr) return dlerror();
  auto* adds = reinterpret_cast<bool (*)(const char*, const char*, const char*, bool)>(dlsym(plugin, "plugin_adds"));
  if (!adds(backend, device, source, is_checked)) return "the sum is wrong";
  dlclose(plugin);
  return dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr ? "" : "it is still loaded";
}

}  // namespace suite

#endif
