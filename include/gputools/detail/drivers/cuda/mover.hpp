#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_MOVER_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_MOVER_HPP

#include <gputools/detail/drivers/cuda/handle.hpp>

#include <array>
#include <string>

namespace gputools::detail::cu {

/// A kernel that copies between pinned and device memory. The copy engine is slow to fetch a chunk that several cores
/// have just touched, and a kernel is not. It is PTX, so that it needs no NVRTC.
class Mover {
 public:
  /// One that `starts_early` needs sm_90.
  Mover(CUctx_st* context, bool starts_early) : starts_early_(starts_early) {
    const std::string text = concat({starts_early ? ".version 7.8\n.target sm_90" : ".version 6.0\n.target sm_50",
                                     declarations, starts_early ? "griddepcontrol.wait;" : "", body});
    module_ = {context, "loading the copy kernel", api.module_load, text.c_str()};
    const Bound bound(context);
    check(api.module_function(&function_, module_.get(), "gputools_move"), "loading the copy kernel");
  }

  static constexpr bool takes(Pointer to, Pointer from) noexcept { return (to | from) % width == 0; }

  /// The context must be current.
  Result launch(Pointer to, Pointer from, unsigned bytes, CUstream_st* stream, bool after_kernel) const noexcept {
    std::array<void*, 3> parameters{&to, &from, &bytes};
    const unsigned groups = (bytes - 1) / (width * group_size) + 1;
    if (starts_early_ && after_kernel) {
      LaunchAttribute early{launch_early, {1}};
      const LaunchConfig config{{groups, 1, 1}, {group_size, 1, 1}, 0, stream, &early, 1};
      return api.launch_with(&config, function_, parameters.data(), nullptr);
    }
    return api.launch(function_, groups, 1, 1, group_size, 1, 1, 0, stream, parameters.data(), nullptr);
  }

 private:
  static constexpr unsigned width = 16;
  static constexpr unsigned group_size = 256;

  static constexpr const char* declarations = R"(
.address_size 64
.visible .entry gputools_move(.param .u64 to_, .param .u64 from_, .param .u32 bytes_) {
  .reg .pred inside;
  .reg .u32 bytes, item, group, at, whole, a, b, c, d;
  .reg .u64 to, from, offset, source, target;
)";

  /// Item i moves the ith 16 bytes, and the ith byte of those that are left over.
  static constexpr const char* body = R"(
  ld.param.u64 to, [to_];
  ld.param.u64 from, [from_];
  ld.param.u32 bytes, [bytes_];
  mov.u32 item, %tid.x;
  mov.u32 group, %ctaid.x;
  mad.lo.u32 item, group, 256, item;
  and.b32 whole, bytes, 0xFFFFFFF0;

  shl.b32 at, item, 4;
  setp.lt.u32 inside, at, whole;
  cvt.u64.u32 offset, at;
  add.u64 source, from, offset;
  add.u64 target, to, offset;
  @inside ld.global.v4.u32 {a, b, c, d}, [source];
  @inside st.global.v4.u32 [target], {a, b, c, d};

  add.u32 at, whole, item;
  setp.lt.u32 inside, at, bytes;
  cvt.u64.u32 offset, at;
  add.u64 source, from, offset;
  add.u64 target, to, offset;
  @inside ld.global.u8 a, [source];
  @inside st.global.u8 [target], a;
  ret;
}
)";

  bool starts_early_;
  Handle<CUmod_st*, &Driver::module_unload> module_;
  CUfunc_st* function_ = nullptr;
};

}  // namespace gputools::detail::cu

#endif
