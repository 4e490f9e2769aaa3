#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_HANDLE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_HANDLE_HPP

#include <gputools/detail/drivers/cuda/api.hpp>
#include <gputools/detail/front/interface.hpp>

#include <new>
#include <utility>

namespace gputools::detail::cu {

/// Makes a context current for one scope, and leaves the thread's own as it found it.
class Bound : Immovable {
 public:
  [[gnu::noinline]] explicit Bound(CUctx_st* context) { check(enter(context), "binding the context"); }

  /// For a call that must be made come what may, so a failure gets a second try.
  [[gnu::noinline]] Bound(CUctx_st* context, std::nothrow_t /*unused*/) noexcept {
    if (enter(context) != success) static_cast<void>(enter(context));
  }

  [[gnu::noinline]] ~Bound() {
    CUctx_st* popped = nullptr;
    if (pushed_) api.context_pop(&popped);
  }

 private:
  Result enter(CUctx_st* context) noexcept {
    CUctx_st* current = nullptr;
    if (api.context_current(&current) == success && current == context) return success;
    const Result result = api.context_push(context);
    pushed_ = result == success;
    return result;
  }

  bool pushed_ = false;
};

/// While another library captures a stream, the driver refuses to make or free most objects, and spoils that capture.
/// For one scope, this tells it that the thread's calls have nothing to do with any capture.
class ApartFromCaptures : Immovable {
 public:
  [[gnu::noinline]] ApartFromCaptures() noexcept
      : swapped_(api.swap_capture_mode != nullptr && api.swap_capture_mode(&mode_) == success) {}

  [[gnu::noinline]] ~ApartFromCaptures() {
    if (swapped_) api.swap_capture_mode(&mode_);
  }

 private:
  int mode_ = capture_relaxed;
  bool swapped_;
};

/// Owns a driver object, and destroys it quietly on any thread.
template <class T, Result (*Driver::*destroy)(T)>
class Handle {
 public:
  Handle() = default;

  /// Holds what `create(&object, arguments...)` makes in `context`.
  template <class Create, class... Arguments>
  [[gnu::noinline]] Handle(CUctx_st* context, const char* doing, Create create, Arguments... arguments)
      : context_(context) {
    const Bound bound(context);
    const ApartFromCaptures apart;
    T object{};
    check(create(&object, arguments...), doing);
    object_ = object;
  }

  Handle(Handle&& other) noexcept : context_(other.context_), object_(std::exchange(other.object_, T{})) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(object_, other.object_);
    return *this;
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  ~Handle() {
    if (object_ != T{}) let_go();
  }

  [[nodiscard]] T get() const noexcept { return object_; }
  [[nodiscard]] CUctx_st* context() const noexcept { return context_; }

 private:
  [[gnu::noinline]] void let_go() noexcept {
    const Bound bound(context_, std::nothrow);
    const ApartFromCaptures apart;
    (api.*destroy)(object_);
  }

  CUctx_st* context_ = nullptr;
  T object_{};
};

}  // namespace gputools::detail::cu

#endif
