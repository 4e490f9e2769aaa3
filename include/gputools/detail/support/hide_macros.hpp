// Hides other libraries' macros that would break the code that we read, until restore_macros.hpp is read.
// Each header that a user starts from includes the two around all else. They nest, so they have no include guards.

// libstdc++ removes `min` and `max` when it is first read, and its other headers count on that. It is not undone here.
#include <cstddef>

// The first two come from windows.h and C headers, the next from Xlib, and the rest from Qt.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("None")
#pragma push_macro("emit")
#pragma push_macro("signals")
#pragma push_macro("slots")
#undef min
#undef max
#undef None
#undef emit
#undef signals
#undef slots
