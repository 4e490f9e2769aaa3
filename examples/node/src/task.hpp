#ifndef GPUTOOLS_EXAMPLES_NODE_TASK_HPP
#define GPUTOOLS_EXAMPLES_NODE_TASK_HPP

#include <gputools/core.hpp>

#include <napi.h>

#include <exception>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

namespace addon {

/// The exception being handled as a JavaScript error, with the library's message, `code` and `log`.
inline Napi::Value current_error(Napi::Env env) {
  const auto make = [&](const char* message, gputools::ErrorCode code) {
    Napi::Object error = Napi::Error::New(env, message).Value();
    error.Set("code", gputools::to_string(code));
    return error;
  };
  try {
    throw;
  } catch (const gputools::BuildError& failure) {
    Napi::Object error = make(failure.what(), failure.code());
    error.Set("log", failure.log());
    return error;
  } catch (const gputools::Error& failure) {
    return make(failure.what(), failure.code());
  } catch (const std::bad_alloc&) {
    return make("the host is out of memory", gputools::ErrorCode::out_of_memory);
  } catch (const std::exception& failure) {
    return Napi::Error::New(env, failure.what()).Value();
  }
}

/// Settles a promise with the outcome of work on Node's thread pool.
///
/// The work owns all that it uses, and neither touches JavaScript nor waits for it. Node lets its pool finish before
/// it ends a worker thread or the process, so both may end at any time.
template <typename Work, typename Convert>
class Task final : public Napi::AsyncWorker {
 public:
  Task(Napi::Env env, Work work, Convert convert)
      : Napi::AsyncWorker(env, "gputools"), outcome_(env), work_(std::move(work)), convert_(std::move(convert)) {}

  [[nodiscard]] Napi::Promise promise() const { return outcome_.Promise(); }

 private:
  void Execute() override {
    try {
      result_.emplace(work_());
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  void OnOK() override {
    try {
      if (!result_) std::rethrow_exception(failure_);
      outcome_.Resolve(convert_(Env(), std::move(*result_)));
    } catch (const std::exception&) {
      outcome_.Reject(current_error(Env()));
    }
  }

  Napi::Promise::Deferred outcome_;
  Work work_;
  Convert convert_;
  std::optional<std::invoke_result_t<Work&>> result_;
  std::exception_ptr failure_;
};

/// Calls `work()` on another thread, and promises `convert(env, result)`, which is called on this one.
template <typename Work, typename Convert>
Napi::Value in_background(Napi::Env env, Work work, Convert convert) {
  auto* task = new Task(env, std::move(work), std::move(convert));  // It deletes itself.
  task->Queue();
  return task->promise();
}

/// The same for work that has no result.
template <typename Work>
Napi::Value in_background(Napi::Env env, Work work) {
  return in_background(
      env,
      [call = std::move(work)]() mutable {
        call();
        return std::monostate{};
      },
      [](Napi::Env current, std::monostate /*nothing*/) { return current.Undefined(); });
}

}  // namespace addon

#endif
