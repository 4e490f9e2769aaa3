#ifndef GPUTOOLS_SAMPLER_HPP
#define GPUTOOLS_SAMPLER_HPP

namespace gputools {

/// What a read outside an image gives.
enum class Addressing {
  none,             ///< The kernel promises to stay inside.
  clamp_to_edge,    ///< The nearest pixel.
  clamp,            ///< The border colour: zero, with an alpha of one if the image has no alpha.
  repeat,           ///< The image is tiled. Needs normalized coordinates.
  mirrored_repeat,  ///< Every other tile is flipped. Needs normalized coordinates.
};

/// How a read between pixels is made.
enum class Filter {
  nearest,  ///< The pixel that holds the point.
  linear,   ///< A blend of the neighbours. GPUs round its weights to 8 bits.
};

/// An argument for a `sampler_t` parameter.
struct Sampler {
  bool normalized = false;                            ///< Whether coordinates run from 0 to 1.
  Addressing addressing = Addressing::clamp_to_edge;  ///< What lies outside.
  Filter filter = Filter::nearest;                    ///< What lies between pixels.
};

}  // namespace gputools

#endif
