#ifndef GPUTOOLS_DETAIL_ALGORITHMS_JOB_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_JOB_HPP

// Collects a recipe, builds its program on first use, and launches its kernels.

#include <gputools/core.hpp>
#include <gputools/detail/algorithms/faults.hpp>
#include <gputools/detail/algorithms/recipe.hpp>
#include <gputools/detail/algorithms/workspace.hpp>
#include <gputools/detail/support/hash.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace gputools::detail::algorithms {

/// A call of the user's, in a run.
struct Call {
  const char* name;
  const Frame& frame;

  [[nodiscard]] QueueCore& queue() const noexcept { return *frame.queue; }
  [[nodiscard]] const backend::DeviceInfo& device() const noexcept { return queue().device->info; }
  [[nodiscard]] Workspace& workspace() const { return Workspace::of(queue()); }
  [[nodiscard]] Tuning& tuning() const { return workspace().tuning; }
};

constexpr std::size_t divide_up(std::size_t n, std::size_t by) noexcept { return n / by + (n % by != 0 ? 1 : 0); }

/// Names and texts must be literals, since their addresses go into the program's key.
class Job : Immovable {
 public:
  explicit Job(const Call& call) : call_(call), workspace_(call.workspace()), recipe_(workspace_.recipe) {
    workspace_.refill_zeros(call.name);
  }

  ~Job() {
    recipe_.slots.clear();
    recipe_.roles.clear();
    recipe_.texts.clear();
    workspace_.arguments.clear();
    workspace_.held.clear();
  }

  /// Files of kernels/, in order.
  void include(std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) note(recipe_.texts.emplace_back(text).data());
  }

  void define(const char* name, std::size_t number) { add({Role::Kind::number, name, nullptr, {nullptr, number}}); }
  void type(const char* name, const ElementType& type) { add({Role::Kind::type, name, &type}); }
  void equality(const ElementType& type) { add({Role::Kind::equality, "equal", &type}); }

  /// `Index` is an integer type that holds `largest`.
  void index_type(std::size_t largest) {
    type("index", largest <= UINT32_MAX ? element_type<std::uint32_t> : element_type<std::uint64_t>);
  }

  /// The kernels get its elements converted to `type`.
  void sequence(const char* name, const Operand& operand, const ElementType& type) {
    add({Role::Kind::sequence, name, &type, operand});
  }
  void sequence(const char* name, const Operand& operand) { sequence(name, operand, *operand.type); }

  void function(const char* name, const Operand& function, const ElementType& result) {
    add({Role::Kind::function, name, &result, function});
  }

  void output(const char* name, const Operand& out, Slot::Kind kind = Slot::Kind::output) {
    type(name, *out.type);
    add({kind, name, out.type, out.memory});
  }

  void value(const char* name, const ElementType& type, const void* bytes) {
    add({Slot::Kind::value, name, &type, {}, bytes});
  }

  void number(const char* name, std::uint64_t number) {
    add({Slot::Kind::value, name, &element_type<std::uint64_t>, {}, nullptr, number});
  }

  void memory(const char* name, Range range, const ElementType* type = nullptr) {
    add({Slot::Kind::output, name, type, range});
  }
  void scratch(const char* name, std::size_t bytes) { hold(name, workspace_.scratch(call_.name, bytes)); }
  void zeros(const char* name, std::size_t bytes) { hold(name, workspace_.zeros(call_.name, bytes)); }

  /// Gives the kernels faults.cl. Unless a fault is `possible`, the next wait need not look for one.
  void faults(bool possible) {
    include({kernels::faults});
    number("call", number_of_call(call_.name));
    memory("fault", possible ? workspace_.fault_record() : Range{});
    zeros("failed", possible ? 4 : 0);
  }

  void set_group(std::size_t items, std::size_t lanes, std::size_t registers = 0) {
    group_ = items;
    registers_ = registers;
    define("REGISTERS", registers);
    define("GROUP", items);
    define("LANES", lanes);
  }

  [[nodiscard]] std::size_t group() const noexcept { return group_; }

  /// `more` fills the parameters after `PARAMETERS`.
  template <class... More>
  void launch(std::string_view kernel, std::size_t groups, const More&... more) {
    launch_with(kernel, groups, {give<AnyBackend>(more)...});
  }

 private:
  void note(const void* address) noexcept { key_.add(std::bit_cast<std::uintptr_t>(address)); }

  void hold(const char* name, const Scratch& scratch) { memory(name, workspace_.held.emplace_back(scratch).range); }

  void add(Role role) {
    role.first_slot = recipe_.slots.size();
    recipe_.roles.push_back(role);
    note(role.name);
    note(role.result);
    if (role.kind == Role::Kind::number) key_.add(role.operand.size);
    if (role.operand.type != nullptr) add_slots(role.operand);
  }

  void add_slots(const Operand& operand) {
    if (operand.formula == nullptr) return add({Slot::Kind::element, nullptr, operand.type, operand.memory});
    note(operand.type);
    key_.add(operand.formula->text).add(operand.formula->digest);
    for (const Argument& argument : operand.formula->arguments) {
      const Operand& inner = argument.operand;
      switch (argument.kind) {
        case Argument::Kind::value: value(nullptr, *inner.type, argument.bytes.data()); break;
        case Argument::Kind::element: add_slots(inner); break;
        case Argument::Kind::whole: add({Slot::Kind::whole, nullptr, inner.type, inner.memory}); break;
        case Argument::Kind::preamble: break;
      }
    }
  }

  void add(Slot slot) {
    if (slot.type != nullptr && slot.memory.offset % slot.type->alignment != 0) {
      fail(ErrorCode::invalid_argument, {call_.name, ": a slice starts at byte ", slot.memory.offset,
                                         ", but its type needs a multiple of ", slot.type->alignment});
    }
    if (slot.memory.block != nullptr && slot.memory.block->device != call_.queue().device) {
      fail(ErrorCode::invalid_argument, {call_.name, ": a buffer belongs to another device or back end"});
    }
    const auto is_same = [&slot](const Slot& other) {
      return slot.kind == Slot::Kind::element && other.kind == slot.kind && other.type == slot.type &&
             other.memory.block == slot.memory.block && other.memory.offset == slot.memory.offset &&
             other.memory.size == slot.memory.size;
    };
    auto& slots = recipe_.slots;
    slot.same_as = static_cast<std::size_t>(std::find_if(slots.begin(), slots.end(), is_same) - slots.begin());
    slots.push_back(slot);
    note(slot.name);
    note(slot.type);
    key_.add(slot.same_as);
  }

  /// All slots of a block pass the same bytes from its start on, which spares copies and counts as no overlap.
  [[nodiscard]] Given parent_of(BlockCore* block) const noexcept {
    std::size_t end = 0;
    for (const Slot& slot : recipe_.slots) {
      if (slot.memory.block == block) end = std::max(end, slot.memory.offset + slot.memory.size);
    }
    return given_as<std::uint8_t>(block != nullptr ? Given::Kind::buffer : Given::Kind::null, end, 0, block);
  }

  void bind() {
    for (std::size_t k = 0; k < recipe_.slots.size(); ++k) {
      const Slot& slot = recipe_.slots[k];
      if (slot.same_as != k) continue;
      if (slot.kind != Slot::Kind::value) {
        workspace_.arguments.push_back(parent_of(slot.memory.block));
        workspace_.arguments.push_back(give<AnyBackend>(slot.memory.offset));
      } else if (slot.bytes == nullptr) {
        workspace_.arguments.push_back(give<AnyBackend>(slot.word));
      } else {
        Given given = given_as<std::byte>(Given::Kind::value);
        given.element_size = static_cast<std::uint32_t>(slot.type->size);
        given.bytes = slot.bytes;
        workspace_.arguments.push_back(given);
      }
    }
  }

  void launch_with(std::string_view kernel, std::size_t groups, std::initializer_list<Given> more) {
    QueueCore& queue = call_.queue();
    if (program_ == nullptr) {
      program_ = &program_for(*queue.device, key_.checksum(), recipe_, registers_);
      bind();
    }
    const auto& program = Access::state(*program_);
    const GridShape grid{GridShape::Rule::groups, groups, group_, true};
    queue.launch(call_.frame, {queue.find_kernel(*program, kernel), grid, {}, 0, program},
                 {workspace_.arguments, nullptr, {more.begin(), more.size()}});
  }

  const Call& call_;
  Workspace& workspace_;
  Recipe& recipe_;
  Hash key_;
  std::size_t group_ = 1;
  std::size_t registers_ = 0;
  const Program* program_ = nullptr;
};

}  // namespace gputools::detail::algorithms

#endif
