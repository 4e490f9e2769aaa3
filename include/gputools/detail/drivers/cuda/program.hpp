#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_PROGRAM_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_PROGRAM_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/drivers/cuda/nvrtc.hpp>
#include <gputools/detail/drivers/cuda/unit.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/binary/foreign.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <filesystem>
#include <string>

namespace gputools::detail::cu {

/// One run of NVRTC.
class Compilation : Immovable {
 public:
  Compilation(const Nvrtc& nvrtc, const Unit& unit, const backend::Source& source) : nvrtc_(nvrtc), unit_(unit) {
    List<const char*> texts;
    List<const char*> names;
    for (const Unit::Header& header : unit.headers) {
      names.push_back(header.name.c_str());
      texts.push_back(header.text.c_str());
    }
    // NVRTC looks for includes beside the name. Text from no file gets a folder that cannot exist, not the working one.
    const std::string name = concat({source.folder.empty() ? "/dev/null" : source.folder.c_str(), '/',
                                     std::filesystem::path(source.name).filename().string()});
    nvrtc.check(nvrtc.create(&program_, unit.text.c_str(), name.c_str(), static_cast<int>(names.size()), texts.data(),
                             names.data()));
  }

  ~Compilation() { nvrtc_.destroy(&program_); }

  /// Asks for an instance of a template, before `run`.
  void instantiate(const std::string& instance) {
    if (nvrtc_.add_name == nullptr || nvrtc_.lowered_name == nullptr) {
      fail(ErrorCode::unsupported, {"instances: the NVRTC at ", nvrtc_.path, " cannot name a template's instance"});
    }
    nvrtc_.check(nvrtc_.add_name(program_, instance.c_str()));
  }

  /// Returns NVRTC's result, which is 0 for success.
  int run() {
    List<const char*> flags;
    flags.reserve(unit_.flags.size());
    for (const std::string& flag : unit_.flags) flags.push_back(flag.c_str());
    return nvrtc_.compile(program_, static_cast<int>(flags.size()), flags.data());
  }

  [[nodiscard]] std::string symbol_of(const std::string& instance) const {
    const char* symbol = nullptr;
    nvrtc_.check(nvrtc_.lowered_name(program_, instance.c_str(), &symbol));
    return symbol;
  }

  [[nodiscard]] std::string log() const {
    return std::string(without_trailing_nuls(fetch(nvrtc_.log_size, nvrtc_.log_text)));
  }
  [[nodiscard]] std::string ptx() const {
    return std::string(without_trailing_nuls(fetch(nvrtc_.ptx_size, nvrtc_.ptx_text)));
  }
  [[nodiscard]] std::string cubin() const { return fetch(nvrtc_.cubin_size, nvrtc_.cubin_bytes); }

 private:
  std::string fetch(int (*size_of)(NvrtcProgram, std::size_t*), int (*contents_of)(NvrtcProgram, char*)) const {
    std::size_t size = 0;
    nvrtc_.check(size_of(program_, &size));
    std::string bytes(size, '\0');
    if (size != 0) nvrtc_.check(contents_of(program_, bytes.data()));
    return bytes;
  }

  const Nvrtc& nvrtc_;
  const Unit& unit_;
  NvrtcProgram program_ = nullptr;
};

}  // namespace gputools::detail::cu

#endif
