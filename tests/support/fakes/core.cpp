#include "core.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace fakes {
namespace {

struct State {
  Machine machine;
  std::mutex mutex;
  const char* call = "";
  Handle last_handle = 0;
  std::map<Handle, std::shared_ptr<Object>> objects;
  std::map<const std::byte*, std::weak_ptr<Storage>, std::greater<>> pinned;
};

State& state() {
  static auto* const instance = new State;
  return *instance;
}

}  // namespace

Machine& machine() { return state().machine; }

std::map<std::string, std::size_t> live_objects() {
  std::map<std::string, std::size_t> counts;
  for (const auto& entry : state().objects) ++counts[entry.second->kind];
  return counts;
}

std::size_t calls_to(const std::string& prefix) {
  std::size_t total = 0;
  for (const auto& [name, count] : machine().calls) total += name.starts_with(prefix) ? count : 0;
  return total;
}

void demand(bool kept, const char* rule) {
  if (kept) return;
  std::fprintf(stderr, "fake driver: %s broke a rule: %s\n", state().call, rule);
  if (!machine().failed_call.empty()) std::fprintf(stderr, "  after %s had failed\n", machine().failed_call.c_str());
  std::abort();
}

Call::Call(const char* name) : lock_(state().mutex) {
  state().call = name;
  ++machine().calls[name];
  fails_ = ++machine().call_count == machine().failing_call;
  if (fails_) machine().failed_call = name;
}

Object::~Object() = default;

Handle add_object(const char* kind, std::shared_ptr<Object> object) {
  object->kind = kind;
  state().objects[state().last_handle += handle_step] = std::move(object);
  return state().last_handle;
}

std::shared_ptr<Object> find_object(Handle handle) {
  const auto found = state().objects.find(handle);
  return found == state().objects.end() ? nullptr : found->second;
}

void release(Handle handle) {
  if (--get<Object>(handle)->references == 0) state().objects.erase(handle);
}

Storage::Storage(std::size_t size, bool pinned) : pinned_(pinned) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  demand(data != MAP_FAILED, "memory must have a size that the host can map");
  bytes_ = {static_cast<std::byte*>(data), size};
  std::memset(data, 0xCD, std::min<std::size_t>(size, 4096));
  (pinned_ ? machine().pinned_bytes : machine().device_bytes) += size;
}

Storage::~Storage() {
  (pinned_ ? machine().pinned_bytes : machine().device_bytes) -= bytes_.size();
  state().pinned.erase(bytes_.data());
  munmap(bytes_.data(), bytes_.size());
}

Region Region::part(std::size_t offset, std::size_t size) const {
  demand(offset <= bytes.size() && size <= bytes.size() - offset, "a range must lie inside its memory");
  return {storage, bytes.subspan(offset, size)};
}

Region new_region(std::size_t size, bool pinned) {
  const auto storage = std::make_shared<Storage>(size, pinned);
  if (pinned) state().pinned[storage->all().data()] = storage;
  return {storage, storage->all()};
}

Region host_region(const void* data, std::size_t size) {
  auto* start = static_cast<std::byte*>(const_cast<void*>(data));
  if (const auto found = state().pinned.lower_bound(start); found != state().pinned.end()) {
    const std::shared_ptr<Storage> storage = found->second.lock();
    const std::size_t offset = number_of(start) - number_of(found->first);
    if (offset < storage->all().size()) return Region{storage, storage->all()}.part(offset, size);
  }
  machine().pageable_bytes += size;
  return {nullptr, {start, size}};
}

void demand_idle(const Region& region) {
  demand(machine().lost || region.storage->queued_uses == 0, "nothing may be freed while queued work uses it");
}

void mark_freed(const Region& region) {
  demand_idle(region);
  region.storage->freed = true;
}

bool has_room(const Hardware& device, std::size_t bytes) {
  return machine().memory_used_by_others + machine().device_bytes + bytes <= device.memory;
}

void Mark::wait() const {
  if (queue != nullptr) queue->run_until(position);
}

bool Mark::poll() {
  if (++polls == 1000) wait();
  return queue == nullptr || queue->done() >= position;
}

void Queue::push(Work work) {
  for (const Region& region : work.regions) {
    if (region.storage != nullptr) ++region.storage->queued_uses;
  }
  waiting_.push_back(std::move(work));
}

void Queue::run_until(std::size_t position) {
  while (done_ < position) {
    const Work work = std::move(waiting_.front());
    waiting_.pop_front();
    if (!machine().lost) work.action(work.regions);
    ++done_;
    for (const Region& region : work.regions) {
      if (region.storage != nullptr) --region.storage->queued_uses;
    }
  }
}

Work copy_work(const Region& from, const Region& to) {
  const Handle source = number_of(from.bytes.data());
  const Handle target = number_of(to.bytes.data());
  demand(from.bytes.size() == to.bytes.size() && !to.bytes.empty(), "a copy's ends must have one size, above zero");
  demand(std::max(source, target) - std::min(source, target) >= to.bytes.size(), "a copy's ends must not overlap");
  return {{from, to}, [](const std::vector<Region>& ends) {
            std::memcpy(ends[1].bytes.data(), ends[0].bytes.data(), ends[0].bytes.size());
          }};
}

Work fill_work(const Region& to, std::string pattern) {
  demand(number_of(to.bytes.data()) % pattern.size() == 0 && to.bytes.size() % pattern.size() == 0,
         "a fill must be aligned to its pattern");
  return {{to}, [pattern = std::move(pattern)](const std::vector<Region>& regions) {
            for (std::size_t at = 0; at < regions[0].bytes.size(); at += pattern.size()) {
              std::memcpy(regions[0].bytes.data() + at, pattern.data(), pattern.size());
            }
          }};
}

Work wait_work(const Mark& mark) {
  return {{}, [mark](const std::vector<Region>& /*none*/) { mark.wait(); }};
}

}  // namespace fakes
