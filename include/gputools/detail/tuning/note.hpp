#ifndef GPUTOOLS_DETAIL_TUNING_NOTE_HPP
#define GPUTOOLS_DETAIL_TUNING_NOTE_HPP

// A tuning's result in the disk cache. It is an entry like a program's, whose code is the note's bytes.

#include <gputools/detail/runtime/binary/bytes.hpp>
#include <gputools/detail/runtime/binary/container.hpp>
#include <gputools/detail/runtime/cache/store.hpp>
#include <gputools/detail/tuning/search.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

namespace gputools::detail::tuning {

struct Note {
  Point point;
  double seconds;
  std::string fingerprint;  ///< Of the winning program, which may include other files than the reference does.
};

inline void remember(const std::string& key, const Note& note) {
  ByteWriter out("");
  out.number(note.point);
  out.number(std::bit_cast<std::uint64_t>(note.seconds));
  out.text(note.fingerprint);
  if (CacheSlot slot(key); slot.enabled()) slot.store({}, pack("tune", {}, out.bytes()));
}

inline std::optional<Note> recall(const std::string& key) {
  CacheSlot slot(key);
  const std::optional<Container> found = slot.find();
  if (!found) return std::nullopt;
  slot.note("hit", {});
  ByteReader in(found->code, "note");
  return Note{static_cast<Point>(in.number()), std::bit_cast<double>(in.number()), std::string(in.text())};
}

}  // namespace gputools::detail::tuning

#endif
