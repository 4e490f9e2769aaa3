#ifndef GPUTOOLS_IDENTITY_HPP
#define GPUTOOLS_IDENTITY_HPP

#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <array>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace gputools {

namespace detail {

/// The value of 1 to `most` hexadecimal digits.
inline std::optional<std::uint32_t> parse_hex(std::string_view text, std::size_t most) noexcept {
  if (text.empty() || text.size() > most) return std::nullopt;
  std::uint32_t value = 0;
  for (const char letter : text) {
    const std::size_t at = std::string_view("0123456789abcdefABCDEF").find(letter);
    if (at == std::string_view::npos) return std::nullopt;
    value = value * 16 + static_cast<std::uint32_t>(at < 16 ? at : at - 6);
  }
  return value;
}

inline void append_hex(std::string& out, std::uint32_t value, int digits) {
  while (digits < 8 && (value >> (4 * digits)) != 0) ++digits;
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 15];
}

/// Removes and returns what follows the last `separator`, or all of `text` if there is none.
inline std::string_view take_last(std::string_view& text, char separator) noexcept {
  const std::size_t at = text.rfind(separator);
  const std::string_view last = text.substr(at + 1);
  text = text.substr(0, at == std::string_view::npos ? 0 : at);
  return last;
}

}  // namespace detail

/// Who made a device.
enum class Vendor {
  nvidia,  ///< NVIDIA.
  amd,     ///< AMD.
  intel,   ///< Intel.
  apple,   ///< Apple.
  other,   ///< Anyone else.
};

/// The vendor's usual name, such as `"NVIDIA"`.
constexpr const char* to_string(Vendor vendor) noexcept {
  return std::array{"NVIDIA", "AMD", "Intel", "Apple", "other"}[static_cast<std::size_t>(vendor)];
}

/// A device's universally unique identifier.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};  ///< In the order in which they are printed.

  /// Reads `GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx`, with `MIG-` or no prefix too. Empty for anything else.
  static std::optional<Uuid> try_parse(std::string_view text) noexcept {
    if (text.starts_with("GPU-") || text.starts_with("MIG-")) text.remove_prefix(4);
    if (text.size() != 36) return std::nullopt;
    Uuid id;
    for (std::size_t i = 0; i < id.bytes.size(); ++i) {
      if (follows_dash(i)) {
        if (text.front() != '-') return std::nullopt;
        text.remove_prefix(1);
      }
      const auto byte = detail::parse_hex(text.substr(0, 2), 2);
      if (!byte) return std::nullopt;
      id.bytes[i] = static_cast<std::uint8_t>(*byte);
      text.remove_prefix(2);
    }
    return id;
  }

  /// As try_parse(), but throws `invalid_argument`.
  static Uuid parse(std::string_view text) {
    if (const auto id = try_parse(text)) return *id;
    detail::fail(ErrorCode::invalid_argument,
                 {"expected a UUID such as GPU-46abccd6-022e-b783-572d-833f7104d05f, got \"", text, '"'});
  }

  /// The form of `nvidia-smi -L`.
  [[nodiscard]] std::string to_string() const {
    std::string text = "GPU-";
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (follows_dash(i)) text += '-';
      detail::append_hex(text, bytes[i], 2);
    }
    return text;
  }

  /// Compares the bytes.
  constexpr std::strong_ordering operator<=>(const Uuid& other) const noexcept {
    // libc++ 16 has no <=> for an array or an optional.
    if (bytes == other.bytes) return std::strong_ordering::equal;
    return bytes < other.bytes ? std::strong_ordering::less : std::strong_ordering::greater;
  }
  /// Compares the bytes.
  bool operator==(const Uuid&) const = default;

 private:
  static constexpr bool follows_dash(std::size_t i) noexcept { return i == 4 || i == 6 || i == 8 || i == 10; }
};

/// A device's PCI address.
struct PciId {
  std::uint32_t domain = 0;   ///< The PCI domain, or segment.
  std::uint8_t bus = 0;       ///< The bus in the domain.
  std::uint8_t device = 0;    ///< The slot on the bus, below 32.
  std::uint8_t function = 0;  ///< The function of the device, below 8.

  /// Reads `[domain:]bus:device[.function]` in hexadecimal, as `lspci` and `nvidia-smi` print it. Empty for anything
  /// else.
  static std::optional<PciId> try_parse(std::string_view text) noexcept {
    if (text.starts_with(':')) return std::nullopt;
    const bool dotted = text.find('.') != std::string_view::npos;
    const auto function = detail::parse_hex(dotted ? detail::take_last(text, '.') : "0", 1);
    const auto device = detail::parse_hex(detail::take_last(text, ':'), 2);
    const auto bus = detail::parse_hex(detail::take_last(text, ':'), 2);
    const auto domain = detail::parse_hex(text.empty() ? "0" : text, 8);
    if (!function || !device || !bus || !domain || *device > 31 || *function > 7) return std::nullopt;
    return PciId{*domain, static_cast<std::uint8_t>(*bus), static_cast<std::uint8_t>(*device),
                 static_cast<std::uint8_t>(*function)};
  }

  /// As try_parse(), but throws `invalid_argument`.
  static PciId parse(std::string_view text) {
    if (const auto id = try_parse(text)) return *id;
    detail::fail(ErrorCode::invalid_argument, {"expected a PCI address such as 0000:e3:00.0, got \"", text, '"'});
  }

  /// The form of `lspci -D`.
  [[nodiscard]] std::string to_string() const {
    std::string text;
    detail::append_hex(text, domain, 4);
    detail::append_hex(text += ':', bus, 2);
    detail::append_hex(text += ':', device, 2);
    detail::append_hex(text += '.', function, 1);
    return text;
  }

  /// Compares the fields in order.
  auto operator<=>(const PciId&) const = default;
  /// Compares the fields in order.
  bool operator==(const PciId&) const = default;
};

/// A UUID or a PCI address: whichever names a device.
class UniqueId {
 public:
  /// Holds neither, and names no device.
  UniqueId() = default;
  /// Holds a UUID.
  UniqueId(const Uuid& id) : uuid_(id) {}
  /// Holds a PCI address.
  UniqueId(const PciId& id) : pci_id_(id) {}

  /// Reads either form. Empty for anything else.
  static std::optional<UniqueId> try_parse(std::string_view text) noexcept {
    if (const auto id = Uuid::try_parse(text)) return *id;
    if (const auto id = PciId::try_parse(text)) return *id;
    return std::nullopt;
  }

  /// As try_parse(), but throws `invalid_argument`.
  static UniqueId parse(std::string_view text) {
    if (const auto id = try_parse(text)) return *id;
    detail::fail(ErrorCode::invalid_argument, {"expected a UUID or a PCI address, got \"", text, '"'});
  }

  /// The text of what it holds.
  [[nodiscard]] std::string to_string() const {
    if (uuid_) return uuid_->to_string();
    return pci_id_ ? pci_id_->to_string() : std::string();
  }

  /// The UUID, if that is what it holds.
  [[nodiscard]] std::optional<Uuid> uuid() const noexcept { return uuid_; }
  /// The PCI address, if that is what it holds.
  [[nodiscard]] std::optional<PciId> pci_id() const noexcept { return pci_id_; }

  /// Compares what they hold.
  constexpr std::strong_ordering operator<=>(const UniqueId& other) const noexcept {
    if (*this == other) return std::strong_ordering::equal;
    const bool less = uuid_ != other.uuid_ ? uuid_ < other.uuid_ : pci_id_ < other.pci_id_;
    return less ? std::strong_ordering::less : std::strong_ordering::greater;
  }
  /// Compares what they hold.
  bool operator==(const UniqueId&) const = default;

 private:
  std::optional<Uuid> uuid_;
  std::optional<PciId> pci_id_;
};

/// Writes the `to_string()` of a Uuid, a PciId or a UniqueId.
template <class Traits, class Id>
  requires std::same_as<Id, Uuid> || std::same_as<Id, PciId> || std::same_as<Id, UniqueId>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Id& id) {
  return out << id.to_string();
}

}  // namespace gputools

/// \cond
template <>
struct std::hash<gputools::Uuid> {
  std::size_t operator()(const gputools::Uuid& id) const noexcept {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(id.bytes.data()), id.bytes.size()});
  }
};

template <>
struct std::hash<gputools::PciId> {
  std::size_t operator()(const gputools::PciId& id) const noexcept {
    return ((std::size_t{id.domain} * 256 + id.bus) * 32 + id.device) * 8 + id.function;
  }
};

template <>
struct std::hash<gputools::UniqueId> {
  std::size_t operator()(const gputools::UniqueId& id) const noexcept {
    const auto uuid = id.uuid();
    return uuid ? std::hash<gputools::Uuid>()(*uuid)
                : std::hash<gputools::PciId>()(id.pci_id().value_or(gputools::PciId{}));
  }
};
/// \endcond

#endif
