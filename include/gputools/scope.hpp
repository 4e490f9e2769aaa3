#ifndef GPUTOOLS_SCOPE_HPP
#define GPUTOOLS_SCOPE_HPP

#include <gputools/box.hpp>
#include <gputools/buffer.hpp>
#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/on_exit.hpp>
#include <gputools/device.hpp>
#include <gputools/graph.hpp>
#include <gputools/grid.hpp>
#include <gputools/host_buffer.hpp>
#include <gputools/image.hpp>
#include <gputools/kernel.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <filesystem>  // It must define std::chrono::duration, and is needed anyway; <chrono> is slow to compile.
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gputools {

template <Backend B>
class BasicProgram;

/// What a closure of `Program::run` or `Device::run` works through: an in-order queue on the device.
///
/// It serves the closure's thread until the closure returns; any other use is `invalid_argument`, as is a buffer of
/// another device or back end. Lengths and offsets count elements.
template <Backend B = AnyBackend>
class BasicScope {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  BasicScope() = default;

  /// The run's device.
  [[nodiscard]] BasicDevice<B> device() const { return detail::Access::make<BasicDevice<B>>(queue("device").device); }

  /// Waits for the queue, and throws any device error.
  void wait() const { queue("wait").wait(); }

  /// `count` elements with unspecified contents. Throws `out_of_memory`.
  template <detail::Element T>
  [[nodiscard]] Buffer<T, B> create_buffer(std::size_t count) const {
    return allocate<T>("create_buffer", count);
  }

  /// `count` copies of `value`. Does not wait. Throws `out_of_memory`.
  template <detail::Element T>
  [[nodiscard]] Buffer<T, B> create_buffer(std::size_t count, const T& value) const {
    auto buffer = create_buffer<T>(count);
    fill(buffer, value);
    return buffer;
  }

  /// A buffer with the elements of the contiguous range `data`, which may be reused on return.
  /// Throws `out_of_memory`.
  template <class Range>
    requires detail::Element<detail::ElementOf<const Range>>
  [[nodiscard]] Buffer<detail::ElementOf<const Range>, B> create_buffer_from_slice(const Range& data) const {
    return upload("create_buffer_from_slice", std::span(data));
  }

  /// Uploads `data` into `buffer`, from element `offset` on. `data` may be reused on return.
  /// Throws `out_of_range` if it does not fit.
  template <class T, class Range>
    requires detail::RangeOf<const Range, T>
  void write_from_buffer(const Slice<T, B>& buffer, const Range& data, std::size_t offset = 0) const {
    constexpr const char* call = "write_from_buffer";
    const std::span in(data);
    queue(call).write(call, detail::range_of(call, buffer, offset, in.size()), in.data());
  }

  /// Waits for earlier work, and fills `out` from element `offset` of `buffer` on.
  /// Throws `out_of_range` if the buffer is too short.
  template <class T, detail::WritableRangeOf<T> Range>
  void read_into_buffer(const Slice<T, B>& buffer, Range&& out, std::size_t offset = 0) const {
    constexpr const char* call = "read_into_buffer";
    const std::span to(out);
    queue(call).read(call, detail::range_of(call, buffer, offset, to.size()), to.data());
  }

  /// Waits for earlier work, and returns the elements of `buffer`.
  template <class T>
  [[nodiscard]] std::vector<T> read_buffer(const Slice<T, B>& buffer) const {
    return download("read_buffer", buffer);
  }

  /// Queues a copy from `host`, of the same size. Leave `host` alone until wait() or `Future::get()`.
  /// Throws `invalid_argument` if the sizes differ.
  template <class T>
  void write_async(const Slice<T, B>& buffer, const HostSlice<T>& host) const {
    queue("write_async").write_async(paired("write_async", buffer, host), detail::Access::state(host));
  }

  /// Queues a copy to `host`, of the same size. Leave `host` alone until wait() or `Future::get()`.
  /// Throws `invalid_argument` if the sizes differ.
  template <class T>
  void read_async(const Slice<T, B>& buffer, const HostSlice<T>& host) const {
    queue("read_async").read_async(paired("read_async", buffer, host), detail::Access::state(host));
  }

  /// Queues setting every element to `value`.
  template <class T>
  void fill(const Slice<T, B>& buffer, const std::type_identity_t<T>& value) const {
    queue("fill").fill(detail::range_of("fill", buffer), std::as_bytes(std::span(std::addressof(value), 1)));
  }

  /// Queues a copy. Throws `invalid_argument` if the ends differ in size or overlap.
  /// One end may be on another device or back end; the copy then waits, and cannot be recorded.
  template <class T>
  void copy(const Slice<T, B>& from, const Slice<T, B>& to) const {
    const detail::Range source = detail::range_of("copy", from);
    const detail::Range target = detail::range_of("copy", to);
    check_same_size("copy", "the source has ", from.size(), " and the destination ", to.size());
    queue("copy").copy(source, target);
  }

  /// Queues a copy of a box of `size` elements, which is `{width, height}` or `{width, height, depth}`.
  /// Throws `out_of_range` if a box or a shape does not fit, and `invalid_argument` if the boxes share an element.
  template <class T>
  void copy_box(const Slice<T, B>& from, const BoxPlace& from_place, const Slice<T, B>& to, const BoxPlace& to_place,
                Extent size) const {
    constexpr const char* call = "copy_box";
    const detail::Range source = detail::range_of(call, from);
    const detail::Range target = detail::range_of(call, to);
    queue(call).copy_box(source, target, detail::box_copy<T>(call, from.size(), from_place, to.size(), to_place, size));
  }

  /// Uploads a box of `size` elements from the contiguous range `data`, which may be reused on return.
  /// Throws `out_of_range` if a box or a shape does not fit.
  template <class T, class Range>
    requires detail::RangeOf<const Range, T>
  void write_box(const Slice<T, B>& buffer, const BoxPlace& buffer_place, const Range& data, const BoxPlace& data_place,
                 Extent size) const {
    constexpr const char* call = "write_box";
    const std::span in(data);
    const detail::Range target = detail::range_of(call, buffer);
    queue(call).write_box(target, in.data(),
                          detail::box_copy<T>(call, in.size(), data_place, buffer.size(), buffer_place, size));
  }

  /// Waits for earlier work, and downloads a box of `size` elements into `out`, whose other elements stay as they are.
  /// Throws `out_of_range` if a box or a shape does not fit.
  template <class T, detail::WritableRangeOf<T> Range>
  void read_box(const Slice<T, B>& buffer, const BoxPlace& buffer_place, Range&& out, const BoxPlace& out_place,
                Extent size) const {
    constexpr const char* call = "read_box";
    const std::span to(out);
    const detail::Range source = detail::range_of(call, buffer);
    queue(call).read_box(source, to.data(),
                         detail::box_copy<T>(call, buffer.size(), buffer_place, to.size(), out_place, size));
  }

  /// An image of `width`, `{width, height}` or `{width, height, depth}` pixels with unspecified contents.
  /// Throws `invalid_argument` for a size that the device does not allow, `unsupported` or `out_of_memory`.
  template <detail::Pixel T>
  [[nodiscard]] Image<T, B> create_image(Extent size) const {
    return make_image<T>({.extent = {size[0], size[1], size[2]}, .dimensions = size.dimensions()});
  }

  /// An `image1d_array_t` or an `image2d_array_t` of `layers` images of `size`. It throws as `create_image` does.
  template <detail::Pixel T>
  [[nodiscard]] Image<T, B> create_image_array(Extent size, std::size_t layers) const {
    if (size.dimensions() == 3) {
      detail::fail(ErrorCode::invalid_argument, {"create_image_array: expected 1-D or 2-D layers, got 3-D ones"});
    }
    backend::ImageShape shape{.extent = {size[0], size[1], 1}, .dimensions = size.dimensions() + 1, .is_array = true};
    shape.extent[size.dimensions()] = layers;
    return make_image<T>(shape);
  }

  /// An `image1d_buffer_t`, which may be far wider than a 1-D image but takes no sampler. It throws as `create_image`
  /// does.
  template <detail::Pixel T>
  [[nodiscard]] Image<T, B> create_buffer_image(std::size_t width) const {
    return make_image<T>({.extent = {width, 1, 1}, .dimensions = 1, .is_buffer = true});
  }

  /// Uploads every pixel, row after row, from a range of pixels or of their channels. `data` may be reused on return.
  /// Throws `invalid_argument` if the sizes differ.
  template <class T, class Range>
    requires detail::PixelData<detail::ElementOf<const Range>, T>
  void write_image(const Image<T, B>& image, const Range& data) const {
    copy_image("write_image", upload("write_image", std::span(data)), image, true);
  }

  /// Waits for earlier work, and returns every pixel, row after row.
  template <class T>
  [[nodiscard]] std::vector<T> read_image(const Image<T, B>& image) const {
    return download("read_image", pixels_of("read_image", image));
  }

  /// Queues a copy of every pixel from a buffer. Throws `invalid_argument` if the sizes differ.
  template <class T, detail::PixelData<T> U>
  void copy(const Slice<U, B>& from, const Image<T, B>& to) const {
    copy_image("copy", from, to, true);
  }

  /// Queues a copy of every pixel to a buffer. Throws `invalid_argument` if the sizes differ.
  template <class T, detail::PixelData<T> U>
  void copy(const Image<T, B>& from, const Slice<U, B>& to) const {
    copy_image("copy", to, from, false);
  }

  /// Queues a copy between images. Throws `invalid_argument` if their sizes differ, or they are the same image.
  template <class T>
  void copy(const Image<T, B>& from, const Image<T, B>& to) const {
    if (from && to && (from.width() != to.width() || from.height() != to.height() || from.depth() != to.depth())) {
      detail::fail(ErrorCode::invalid_argument,
                   {"copy: the source has ", from.width(), 'x', from.height(), 'x', from.depth(),
                    " pixels and the destination ", to.width(), 'x', to.height(), 'x', to.depth()});
    }
    if (&from == &to) detail::fail(ErrorCode::invalid_argument, {"copy: the source and the destination overlap"});
    copy_image("copy", pixels_of("copy", from), to, true);
  }

  /// The kernel `name`, to run as `groups` groups of `group_size` work items. Throws `kernel_not_found`.
  [[nodiscard]] BasicKernel<B> create_kernel(std::string_view name, Extent groups, Extent group_size) const {
    return kernel(name, {detail::GridShape::Rule::groups, groups, group_size, true});
  }

  /// The kernel `name`, to run over a grid from cover() or exactly(). Throws `kernel_not_found`.
  [[nodiscard]] BasicKernel<B> create_kernel(std::string_view name, const Grid& grid) const {
    return kernel(name, detail::Access::shape(grid));
  }

  /// The same for a kernel of any program on the run's device. It keeps the program alive.
  [[nodiscard]] BasicKernel<B> create_kernel(const BasicProgram<B>& program, std::string_view name, Extent groups,
                                             Extent group_size) const {
    return kernel(program, name, {detail::GridShape::Rule::groups, groups, group_size, true});
  }

  /// The same for a kernel of any program on the run's device. It keeps the program alive.
  [[nodiscard]] BasicKernel<B> create_kernel(const BasicProgram<B>& program, std::string_view name,
                                             const Grid& grid) const {
    return kernel(program, name, detail::Access::shape(grid));
  }

  /// The `__constant__` or `__device__` variable of CUDA C++ with this qualified name, in the run's program. The slice
  /// keeps it alive. From now on each launch of that program counts as writing it. Throws `invalid_argument` if there
  /// is no such variable or it does not hold whole elements, and `unsupported` on OpenCL.
  template <detail::Element T>
  [[nodiscard]] Slice<T, B> symbol(std::string_view name) const {
    const detail::Frame& frame = state_.frame("symbol", "scope");
    if (frame.program == nullptr) {
      detail::fail(ErrorCode::invalid_argument,
                   {"symbol: a Device::run has no program, so call symbol(program, \"", name, "\")"});
    }
    return symbol_of<T>(*frame.program, name);
  }

  /// The same for a variable of any program on the run's device.
  template <detail::Element T>
  [[nodiscard]] Slice<T, B> symbol(const BasicProgram<B>& program, std::string_view name) const {
    if (!program) detail::fail_unset("symbol", "program");
    return symbol_of<T>(*detail::Access::state(program), name);
  }

  /// Records the launches, copies and fills of `closure()` without running them.
  /// A host transfer, a wait or another `record` inside is `invalid_argument`.
  template <std::invocable F>
  [[nodiscard]] Graph record(F&& closure) const {
    auto& own = queue("record");
    own.begin_recording();
    const detail::OnExit cancel([&own] { own.cancel_recording(); });
    static_cast<void>(std::forward<F>(closure)());
    return detail::Access::make<Graph>(own.end_recording());
  }

  /// Queues the work of `graph`, which any run on this device may have recorded.
  void replay(const Graph& graph) const {
    if (!graph) detail::fail_unset("replay", "graph");
    queue("replay").replay(detail::Access::state(graph));
  }

  /// Waits, and returns the device's time for the work of `closure()`.
  template <std::invocable F>
  std::chrono::duration<double> time(F&& closure) const {
    const std::shared_ptr<void> timer = queue("time").start_timer();
    static_cast<void>(std::forward<F>(closure)());
    return std::chrono::duration<double>(queue("time").stop_timer(timer.get()));
  }

 private:
  friend struct detail::Access;
  explicit BasicScope(detail::Frame& frame) noexcept : state_(frame) {}

  [[nodiscard]] detail::QueueFor<B>& queue(const char* call) const { return state_.queue(call, "scope"); }

  static void check_same_size(const char* call, const char* one, std::size_t size, const char* other,
                              std::size_t other_size) {
    if (size != other_size) {
      detail::fail(ErrorCode::invalid_argument, {call, ": ", one, size, " elements", other, other_size});
    }
  }

  [[nodiscard]] BasicKernel<B> kernel(std::string_view name, const detail::GridShape& grid) const {
    const detail::Frame& frame = state_.frame("create_kernel", "scope");
    if (frame.program == nullptr) {
      detail::fail(
          ErrorCode::invalid_argument,
          {"create_kernel: a Device::run has no program, so call create_kernel(program, \"", name, "\", ...)"});
    }
    detail::KernelCore* found = static_cast<detail::QueueFor<B>*>(frame.queue)->find_kernel(*frame.program, name);
    return detail::Access::make<BasicKernel<B>>(state_, found, grid);
  }

  [[nodiscard]] BasicKernel<B> kernel(const BasicProgram<B>& program, std::string_view name,
                                      const detail::GridShape& grid) const {
    if (!program) detail::fail_unset("create_kernel", "program");
    const auto& guest = detail::Access::state(program);
    detail::KernelCore* found = queue("create_kernel").find_kernel(*guest, name);
    return detail::Access::make<BasicKernel<B>>(state_, found, grid, guest);
  }

  template <class T>
  Slice<T, B> symbol_of(detail::ProgramCore& program, std::string_view name) const {
    const detail::Range range = queue("symbol").find_symbol(program, name, sizeof(T), alignof(T));
    return detail::Access::make<Slice<T, B>>(detail::SliceState<B>{detail::BlockRef<B>(range.block), 0, range.size});
  }

  template <class T>
  Buffer<T, B> allocate(const char* call, std::size_t count) const {
    return detail::Access::make<Buffer<T, B>>(
        detail::SliceState<B>{detail::BlockRef<B>(queue(call).allocate(call, count, sizeof(T))), 0, count * sizeof(T)});
  }

  template <class T, std::size_t N>
  Buffer<std::remove_const_t<T>, B> upload(const char* call, std::span<T, N> data) const {
    auto buffer = allocate<std::remove_const_t<T>>(call, data.size());
    queue(call).write(call, detail::range_of(call, buffer), data.data());
    return buffer;
  }

  template <class T>
  std::vector<T> download(const char* call, const Slice<T, B>& buffer) const {
    if constexpr (std::same_as<T, bool>) {
      const auto bytes = download(call, buffer.template as<unsigned char>());
      return {bytes.begin(), bytes.end()};
    } else {
      const detail::Range from = detail::range_of(call, buffer);
      std::vector<T> out;
      try {
        out.reserve(buffer.size());
      } catch (const std::bad_alloc&) {
        detail::fail_host_memory(call, from.size);
      }
      queue(call).prefault(out.data(), from.size);
      if constexpr (std::is_default_constructible_v<T>) {
        out.resize(buffer.size());
      } else {
        const T zeros = std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
        while (out.size() < buffer.size()) out.push_back(zeros);
      }
      queue(call).read(call, from, out.data());
      return out;
    }
  }

  template <class T>
  static detail::Range paired(const char* call, const Slice<T, B>& buffer, const HostSlice<T>& host) {
    const detail::Range range = detail::range_of(call, buffer);
    if (!host) detail::fail_unset(call, "host buffer");
    check_same_size(call, "the buffer has ", buffer.size(), " and the host buffer ", host.size());
    return range;
  }

  template <class T>
  [[nodiscard]] Image<T, B> make_image(backend::ImageShape shape) const {
    shape.scalar = detail::scalar_of<T>();
    shape.channels = detail::ComponentsOf<T>::count;
    shape.normalized = detail::is_normalized<T>;
    return detail::Access::make<Image<T, B>>(
        detail::ImageState<B>{detail::BlockRef<B>(queue("create_image").create_image(shape)), shape});
  }

  template <class T>
  Buffer<T, B> pixels_of(const char* call, const Image<T, B>& image) const {
    auto buffer = allocate<T>(call, image.size());
    copy_image(call, buffer, image, false);
    return buffer;
  }

  template <class U, class T>
  void copy_image(const char* call, const Slice<U, B>& buffer, const Image<T, B>& image, bool to_image) const {
    const detail::Range range = detail::range_of(call, buffer);
    detail::BlockCore* block = detail::Access::state(image).block.require(call, "image");
    constexpr std::size_t per_pixel = std::same_as<T, U> ? 1 : detail::ComponentsOf<T>::count;
    check_same_size(call, "the image has ", image.size() * per_pixel, " and the data ", buffer.size());
    queue(call).copy_image(call, range, block, to_image);
  }

  detail::RunRef<B> state_;
};

/// A scope of whichever back end the machine has.
using Scope = BasicScope<AnyBackend>;

}  // namespace gputools

#endif
