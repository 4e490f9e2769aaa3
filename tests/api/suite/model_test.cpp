// Random operations on device buffers and on plain vectors, which must end up alike. The vectors change at each call,
// so they are what the rule of order promises, whichever run, future or thread makes the call.

#include <gputools/settings.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <thread>

#include "common/splitmix64.hpp"
#include "targets.hpp"

namespace suite {
namespace {

/// A slice, and the part of a vector that it should equal.
struct Mirrored {
  Slice<std::uint32_t> device;
  std::shared_ptr<Words> host;
  std::size_t start = 0;

  [[nodiscard]] std::span<std::uint32_t> words() const { return std::span(*host).subspan(start, device.size()); }
  [[nodiscard]] Mirrored slice(std::size_t offset, std::size_t count) const {
    return {device.slice(offset, count), host, start + offset};
  }
};

/// A run on another thread, which has done `work` and stays open until this is destroyed.
class OpenElsewhere {
 public:
  OpenElsewhere(const Program& program, const std::function<void(Scope&)>& work) {
    run_ = std::async(std::launch::async, [&] {
      try {
        program.run([&](Scope& gpu) {
          work(gpu);
          worked_.set_value();
          end_.get_future().wait();
        });
      } catch (const Error&) {
        worked_.set_exception(std::current_exception());
      }
    });
    worked_.get_future().get();
  }
  OpenElsewhere(const OpenElsewhere&) = delete;
  ~OpenElsewhere() { end_.set_value(); }

 private:
  std::promise<void> worked_;
  std::promise<void> end_;
  std::future<void> run_;
};

class Model {
 public:
  Model(Program program, std::uint64_t seed) : program_(std::move(program)), random_(seed) {}

  /// Returns how many reads differed from the model.
  std::size_t play(int runs) {
    for (int i = 0; i < runs; ++i) {
      start_run([this](Scope& gpu) { steps(gpu, 0); });
    }
    program_.run([this](Scope& gpu) {
      for (const Mirrored& buffer : buffers_) compare(gpu, buffer);
    });
    return differences_;
  }

 private:
  using Effect = std::function<void()>;

  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }
  std::uint32_t word() { return static_cast<std::uint32_t>(random_()); }

  /// Around the smallest block and a size class; now and then the ring's largest transfer, the ring or a staging slot.
  std::size_t some_size() {
    constexpr std::array<std::size_t, 3> small{1, 64, 1152};
    constexpr std::array<std::size_t, 3> large{32'768, 262'144, 524'288};
    return (below(24) == 0 ? large : small)[below(3)] + below(3) - 1;
  }

  Mirrored some_part(const Mirrored& whole, std::size_t most = SIZE_MAX) {
    const std::size_t size = whole.device.size();
    const std::size_t count = std::min(most, below(2) == 0 ? size : below(size + 1));
    const std::size_t offset = below(size - count + 1);
    return whole.slice(below(2) == 0 ? offset : offset / 1024 * 1024, count);
  }

  void compare(Scope& gpu, const Mirrored& part) {
    const Words seen = gpu.read_buffer(part.device);
    differences_ += std::equal(seen.data(), seen.data() + seen.size(), part.words().data()) ? 0U : 1U;
  }

  /// As a run or a future of this thread, or as a run of another that stays open. Each kind ends in any order.
  void start_run(const std::function<void(Scope&)>& work) {
    const std::size_t kind = below(5);
    if (kind < 2) return program_.run(work);
    if (kind == 2) {
      auto open = std::make_unique<OpenElsewhere>(program_, work);
      elsewhere_.push_back(std::move(open));
      if (elsewhere_.size() > 2) elsewhere_.erase(elsewhere_.begin() + static_cast<std::ptrdiff_t>(below(3)));
    } else {
      auto future = program_.run_async(work);
      futures_.push_back(std::move(future));
      if (below(4) == 0) static_cast<void>(futures_[below(futures_.size())].ready());
      if (futures_.size() > 10) futures_.erase(futures_.begin() + static_cast<std::ptrdiff_t>(below(11)));
    }
  }

  void add(Mirrored buffer) {
    if (buffers_.size() == 5) buffers_.erase(buffers_.begin() + static_cast<std::ptrdiff_t>(below(5)));
    buffers_.push_back(std::move(buffer));
  }

  void create(Scope& gpu) {
    auto host = std::make_shared<Words>(iota(some_size(), word()));
    add({gpu.create_buffer_from_slice(*host), host});
  }

  /// Drops a buffer that has yet to be written, and has another run fill one of its size.
  void recycle(Scope& gpu) {
    auto host = std::make_shared<Words>(some_size(), word());
    static_cast<void>(gpu.create_buffer<std::uint32_t>(host->size(), word()));
    const Mirrored fresh{gpu.create_buffer<std::uint32_t>(host->size()), host};
    start_run([&](Scope& other) { other.fill(fresh.device, host->empty() ? 0 : host->front()); });
    add(fresh);
  }

  /// Queues something that can be recorded, and returns what it does to the model.
  Effect queue(Scope& gpu) {
    const std::size_t first = below(buffers_.size());
    Mirrored to = some_part(buffers_[first]);
    const Mirrored from =
        some_part(buffers_[(first + 1 + below(buffers_.size() - 1)) % buffers_.size()], to.words().size());
    const std::size_t count = from.words().size();
    const std::uint32_t value = word();
    const std::size_t choice = below(4);
    if (choice >= 2) to = to.slice(0, count);
    if (choice == 0) gpu.fill(to.device, value);
    if (choice == 1) gpu.create_kernel("scale", cover(to.words().size())).run(to.words().size(), to.device, value);
    if (choice == 2) gpu.copy(from.device, to.device);
    if (choice == 3) gpu.create_kernel("add", cover(count)).run(count, from.device, to.device, to.device);
    return [=] {
      std::uint32_t* out = to.words().data();
      const std::uint32_t* in = from.words().data();
      for (std::size_t i = 0, end = to.words().size(); i < end; ++i) {
        out[i] = choice == 0 ? value : choice == 1 ? out[i] * value + 1 : choice == 2 ? in[i] : out[i] + in[i];
      }
    };
  }

  /// The new graph may replay the last between its own two commands.
  void record(Scope& gpu) {
    std::vector<Effect> effects;
    graph_ = gpu.record([&] {
      effects.push_back(queue(gpu));
      if (graph_ && effects_.size() < 6 && below(2) == 0) {
        gpu.replay(graph_);
        effects.insert(effects.end(), effects_.begin(), effects_.end());
      }
      effects.push_back(queue(gpu));
    });
    effects_ = effects;
  }

  void steps(Scope& gpu, int depth) {
    while (buffers_.size() < 2) create(gpu);
    if (below(2) == 0) {
      gpu.create_kernel("slow_set", exactly(1)).run(gpu.create_buffer<std::uint32_t>(2), slow_rounds / 16, 0);
    }
    for (std::size_t left = 1 + below(6); left > 0; --left) {
      const Mirrored part = some_part(buffers_[below(buffers_.size())]);
      switch (below(14)) {
        case 0: create(gpu); break;
        case 1: recycle(gpu); break;
        case 2:
          std::iota(part.words().data(), part.words().data() + part.words().size(), word());
          gpu.write_from_buffer(part.device, part.words());
          break;
        case 3: compare(gpu, part); break;
        case 4:
        case 5:
          if (depth < 2) start_run([&](Scope& inner) { steps(inner, depth + 1); });
          break;
        case 6: record(gpu); break;
        case 7:
          if (graph_) gpu.replay(graph_);
          for (const Effect& effect : effects_) effect();
          break;
        default: queue(gpu)();
      }
    }
  }

  Program program_;
  examples::SplitMix64 random_;
  std::vector<Mirrored> buffers_;
  std::deque<Future<void>> futures_;
  std::vector<std::unique_ptr<OpenElsewhere>> elsewhere_;
  Graph graph_;
  std::vector<Effect> effects_;
  std::size_t differences_ = 0;
};

}  // namespace

TEST_CASE("random operations give the same contents as plain vectors, whatever the pool's size") {
  ON_EVERY_PROGRAM;
  const std::size_t pool_size = GENERATE(0U, 8U << 10, 64U << 20);
  CAPTURE(pool_size);
  configure({.pool_size = pool_size});
  // The two share nothing but the device, its queues and its pool.
  auto other = std::async(std::launch::async, [&] { return Model(program, 2).play(60); });
  CHECK(Model(program, 1).play(60) == 0);
  CHECK(other.get() == 0);
  configure({});
}

}  // namespace suite
