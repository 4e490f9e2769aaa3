#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_RECORDING_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_RECORDING_HPP

#include <gputools/backend/command.hpp>
#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/memory/block.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace gputools::detail {

/// One checked piece of device work. It borrows all that it refers to.
struct Command {
  enum class Kind : unsigned char { launch, fill, copy, to_image, from_image };
  Kind kind;
  Range from{};
  Range to{};
  std::span<const std::byte> pattern{};
  KernelCore* kernel = nullptr;
  backend::Launch launch{};
};

template <class B>
void perform(typename B::Queue& queue, const Command& command) {
  using Memory = typename B::Memory;
  const auto& [kind, from, to, pattern, kernel, launch] = command;
  if (kind == Command::Kind::launch) {
    queue.launch(*static_cast<KernelOf<B>*>(kernel)->function, launch);
  } else if (kind == Command::Kind::fill) {
    queue.fill(resource_of<Memory>(to.block), to.offset, to.size, pattern);
  } else if (kind == Command::Kind::copy) {
    queue.copy(resource_of<Memory>(from.block), from.offset, resource_of<Memory>(to.block), to.offset, from.size);
  } else if constexpr (backend::HasImages<B>) {
    using Image = typename B::Image;
    if (kind == Command::Kind::to_image) {
      queue.copy_to_image(resource_of<Memory>(from.block), from.offset, resource_of<Image>(to.block),
                          block_of(to.block).image);
    } else {
      queue.copy_from_image(resource_of<Memory>(to.block), to.offset, resource_of<Image>(from.block),
                            block_of(from.block).image);
    }
  }
}

/// What a Graph holds: commands with their values frozen, and all that they refer to.
struct Recording : Immovable {
  explicit Recording(DeviceCore& owner) : device(owner) {}
  ~Recording() {
    native.reset();
    for (const auto& use : uses) release<AnyBackend>(use.first);
  }

  void add(Command command) {
    command.pattern = freeze(command.pattern);
    auto& arguments = argument_lists_.emplace_back(command.launch.arguments.begin(), command.launch.arguments.end());
    for (backend::Argument& argument : arguments) {
      if (argument.kind == backend::ParameterKind::value || argument.kind == backend::ParameterKind::sampler) {
        argument.data = freeze({static_cast<const std::byte*>(argument.data), argument.size}).data();
      }
    }
    command.launch.arguments = arguments;
    commands.push_back(command);
  }

  void use(BlockCore* block, bool writes) {
    const auto [place, added] = uses.emplace(block, writes);
    if (added) retain(block);
    place->second = place->second || writes;
  }

  DeviceCore& device;
  std::vector<Command> commands;
  std::map<BlockCore*, bool> uses;  ///< Each block, and whether it is written.
  std::vector<std::shared_ptr<void>> owners;
  std::shared_ptr<void> native;  ///< The back end's `Graph`, if it made one.
  std::mutex native_mutex;

 private:
  std::span<const std::byte> freeze(std::span<const std::byte> bytes) {
    return bytes.empty() ? bytes : values_.emplace_back(bytes.begin(), bytes.end());
  }

  std::vector<std::vector<std::byte>> values_;
  std::vector<std::vector<backend::Argument>> argument_lists_;
};

/// Adds `owner` to `owners` unless it is among the last few, so that a loop does not make the list grow.
template <class T>
void keep_alive(std::vector<std::shared_ptr<void>>& owners, const std::shared_ptr<T>& owner) {
  for (std::size_t back = 1; back <= 8 && back <= owners.size(); ++back) {
    if (owners[owners.size() - back] == owner) return;
  }
  owners.push_back(owner);
}

}  // namespace gputools::detail

#endif
