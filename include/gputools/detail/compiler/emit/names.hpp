#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_NAMES_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_NAMES_HPP

// What every emitter spells alike: the user's names, and exact numbers.

#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::emitter {

/// Every name of the user's gets a prefix, so that none meets a keyword, a macro or a built-in of the next compiler.
/// NVRTC takes only ASCII, so any other name becomes its bytes in decimal.
inline std::string user_name(std::string_view name, std::size_t serial = 0) {
  std::string out = serial == 0 ? concat({'u'}) : concat({'u', serial});
  bool is_ascii = true;
  for (const char letter : name) is_ascii &= static_cast<unsigned char>(letter) < 128;
  if (is_ascii) return concat({out, '_', name});
  out += 'x';
  for (const char letter : name) append(out, {'_', unsigned{static_cast<unsigned char>(letter)}});
  return out;
}

inline std::string name_of(const syntax::Entity& entity) { return user_name(entity.name, entity.serial); }
inline std::string name_of(const syntax::Record& record) {
  return user_name(record.tag.empty() ? "unnamed" : record.tag, record.serial);
}

inline std::string member_name(const syntax::Record& record, std::size_t index) {
  const std::string_view name = record.members[index].name;
  return name.empty() ? concat({"anonymous", index}) : user_name(name);
}

/// `value` in hexadecimal, which is exact. It is finite.
inline std::string hexadecimal(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto exponent = static_cast<int>(bits >> 52U & 0x7FFU);
  std::string text = concat({bits >> 63U != 0 ? "-" : "", exponent == 0 ? "0x0." : "0x1."});
  for (std::uint64_t rest = bits << 12U; rest != 0; rest <<= 4U) text += "0123456789abcdef"[rest >> 60U];
  return concat({text, 'p', exponent == 0 ? -1022 : exponent - 1023});
}

}  // namespace gputools::detail::emitter

#endif
