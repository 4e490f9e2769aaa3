#ifndef GPUTOOLS_DETAIL_SUPPORT_TABLE_HPP
#define GPUTOOLS_DETAIL_SUPPORT_TABLE_HPP

#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace gputools::detail {

/// The part of a Table that is the same for all types: links, chained by their hashes.
class Chains {
 public:
  struct Link {
    std::uint64_t hash;
    Link* next = nullptr;
  };

  static std::uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }
  static std::uint64_t hash_of(std::uint64_t number) { return number; }
  static std::uint64_t hash_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

  /// The start of the chain that holds every link with this hash.
  [[nodiscard]] Link* chain(std::uint64_t hash) const { return heads_.empty() ? nullptr : heads_[index_of(hash)]; }

  /// After this, one `add` does not throw.
  [[gnu::noinline]] void make_room() {
    if (links.size() < heads_.size()) return;
    links.reserve(heads_.empty() ? 8 : 2 * heads_.size());
    heads_ = List<Link*>(links.capacity());
    for (Link* link : links) put_first(link);
  }

  [[gnu::noinline]] void add(Link* link) { put_first(links.push_back(link)); }

  List<Link*> links;  ///< In the order of their adding.

 private:
  /// Addresses differ only in their middle bits, which the product carries to the top.
  [[nodiscard]] std::size_t index_of(std::uint64_t hash) const {
    return static_cast<std::size_t>((hash * 0x9E3779B97F4A7C15U >> 32) * heads_.size() >> 32);
  }

  void put_first(Link* link) {
    Link*& head = heads_[index_of(link->hash)];
    link->next = head;
    head = link;
  }

  List<Link*> heads_;
};

/// A hash table that only grows, keyed by text, numbers or addresses. Its entries never move, and keep the order of
/// their adding. With no `Value` it is a set.
///
/// Like List, it exists for header-only users: a standard map costs the compiler about 130 functions for each type.
template <class Key, class Value = bool>
class Table {
 public:
  struct Entry : Chains::Link {
    Key key;
    Value value;
  };

  struct Iterator {
    Chains::Link* const* link;
    const Entry& operator*() const { return *static_cast<const Entry*>(*link); }
    void operator++() { ++link; }
    bool operator!=(Iterator other) const { return link != other.link; }
  };

  Table() = default;
  Table(std::initializer_list<Key> keys) : Table() {
    for (const Key& key : keys) insert(key);
  }
  Table(Table&&) noexcept = default;
  Table& operator=(Table other) noexcept {
    Chains old = static_cast<Chains&&>(chains_);
    chains_ = static_cast<Chains&&>(other.chains_);
    other.chains_ = static_cast<Chains&&>(old);
    return *this;
  }
  ~Table() {
    for (Chains::Link* link : chains_.links) delete static_cast<Entry*>(link);
  }

  [[nodiscard]] Iterator begin() const { return {chains_.links.begin()}; }
  [[nodiscard]] Iterator end() const { return {chains_.links.end()}; }
  [[nodiscard]] std::size_t size() const { return chains_.links.size(); }

  /// Null if there is no such key.
  [[nodiscard]] Value* find(const Key& key) const { return find(key, Chains::hash_of(key)); }
  [[nodiscard]] bool contains(const Key& key) const { return find(key) != nullptr; }

  /// The value of `key`, which is made from `arguments` if the key is new.
  template <class... Arguments>
  Value& get_or_add(const Key& key, const Arguments&... arguments) {
    const std::uint64_t hash = Chains::hash_of(key);
    if (Value* known = find(key, hash)) return *known;
    chains_.make_room();
    auto* entry = new Entry{{hash}, key, Value(arguments...)};
    chains_.add(entry);
    return entry->value;
  }

  Value& operator[](const Key& key) { return get_or_add(key); }

  /// Returns whether the key is new.
  bool insert(const Key& key) {
    const std::size_t before = size();
    get_or_add(key);
    return size() != before;
  }

 private:
  [[nodiscard]] Value* find(const Key& key, std::uint64_t hash) const {
    for (Chains::Link* link = chains_.chain(hash); link != nullptr; link = link->next) {
      if (link->hash == hash && static_cast<Entry*>(link)->key == key) return &static_cast<Entry*>(link)->value;
    }
    return nullptr;
  }

  Chains chains_;
};

}  // namespace gputools::detail

#endif
