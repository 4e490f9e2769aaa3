#ifndef GPUTOOLS_EXAMPLES_TELETEXT_GENERATOR_HPP
#define GPUTOOLS_EXAMPLES_TELETEXT_GENERATOR_HPP

// A model of what tape does to teletext, for trying the decoder without a recording.

#include <cstddef>
#include <cstdint>
#include <span>

#include "teletext/format.hpp"
#include "teletext/table.hpp"

namespace teletext {

/// Tables of the same sizes as the trained ones of vhs-teletext.
Tables generate_tables();

/// `count` packets: rows 1 to 25 of a test page, over and over.
Bytes generate_packets(std::size_t count);

/// The lines that `packets` become on tape: blurred, and with up to `noise` added to or taken from each sample.
Bytes record(std::span<const std::uint8_t> packets, int noise);

}  // namespace teletext

#endif
