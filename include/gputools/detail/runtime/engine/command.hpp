#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_COMMAND_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_COMMAND_HPP

#include <gputools/backend/command.hpp>
#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/loaded_program.hpp>
#include <gputools/detail/runtime/memory/block.hpp>

#include <cstddef>
#include <span>

namespace gputools::detail {

/// One checked piece of device work. It borrows all that it refers to.
struct Command {
  enum class Kind : unsigned char { launch, fill, copy, copy_box, to_image, from_image };
  Kind kind;
  Range from{};
  Range to{};
  std::span<const std::byte> pattern{};
  KernelCore* kernel = nullptr;
  backend::Launch launch{};
  backend::BoxCopy box{};
};

template <class B>
void perform(typename B::Queue& queue, const Command& command) {
  using Memory = typename B::Memory;
  const auto& [kind, from, to, pattern, kernel, launch, box] = command;
  if (kind == Command::Kind::launch) {
    queue.launch(function_of<B>(*kernel), launch);
  } else if (kind == Command::Kind::fill) {
    queue.fill(resource_of<Memory>(to.block), to.offset, to.size, pattern);
  } else if (kind == Command::Kind::copy) {
    queue.copy(resource_of<Memory>(from.block), from.offset, resource_of<Memory>(to.block), to.offset, from.size);
  } else if (kind == Command::Kind::copy_box) {
    if constexpr (backend::HasBoxCopies<B>)
      queue.copy_box(resource_of<Memory>(from.block), resource_of<Memory>(to.block), box);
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

}  // namespace gputools::detail

#endif
