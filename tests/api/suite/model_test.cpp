// Random operations on device buffers and on plain vectors, which must end up alike.

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <memory>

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

class Model {
 public:
  Model(Program program, std::uint64_t seed) : program_(std::move(program)), random_(seed) {}

  /// Returns how many reads differed from the model.
  std::size_t play(int runs) {
    for (int i = 0; i < runs; ++i) {
      const auto closure = [this](Scope& gpu) { steps(gpu, 0); };
      if (below(2) == 0) {
        program_.run(closure);
      } else {
        futures_.push_back(program_.run_async(closure));
      }
      if (futures_.size() > 3) futures_.erase(futures_.begin() + static_cast<std::ptrdiff_t>(below(4)));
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

  /// Around the smallest block, a size class, the ring's largest transfer, the ring, and a staging slot.
  std::size_t some_size() {
    constexpr std::array<std::size_t, 8> edges{1, 64, 64, 1152, 1152, 65'536, 262'144, 524'288};
    return edges[below(edges.size())] + below(3) - 1;
  }

  Mirrored some_part(const Mirrored& whole, std::size_t most = SIZE_MAX) {
    const std::size_t size = whole.device.size();
    const std::size_t count = std::min(most, below(2) == 0 ? size : below(size + 1));
    const std::size_t offset = below(size - count + 1);
    return whole.slice(below(2) == 0 ? offset : offset / 1024 * 1024, count);
  }

  void compare(Scope& gpu, const Mirrored& part) {
    differences_ += !std::ranges::equal(gpu.read_buffer(part.device), part.words());
  }

  void create(Scope& gpu) {
    auto host = std::make_shared<Words>(iota(some_size(), word()));
    if (buffers_.size() == 5) buffers_.erase(buffers_.begin() + static_cast<std::ptrdiff_t>(below(5)));
    buffers_.push_back({gpu.create_buffer_from_slice(*host), host});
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

  void steps(Scope& gpu, int depth) {
    while (buffers_.size() < 2) create(gpu);
    for (std::size_t left = 1 + below(6); left > 0; --left) {
      const Mirrored part = some_part(buffers_[below(buffers_.size())]);
      switch (below(10)) {
        case 0: create(gpu); break;
        case 1:
          std::iota(part.words().begin(), part.words().end(), word());
          gpu.write_from_buffer(part.device, part.words());
          break;
        case 2: compare(gpu, part); break;
        case 3:
          if (depth < 2) program_.run([&](Scope& inner) { steps(inner, depth + 1); });
          break;
        case 4:
          effects_.clear();
          graph_ = gpu.record([&] { effects_ = {queue(gpu), queue(gpu)}; });
          break;
        case 5:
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
  Graph graph_;
  std::vector<Effect> effects_;
  std::size_t differences_ = 0;
};

}  // namespace

TEST_CASE("random sequences of operations give the same contents as plain vectors") {
  ON_EVERY_PROGRAM;
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  CAPTURE(seed);
  CHECK(Model(program, seed).play(150) == 0);
}

}  // namespace suite
