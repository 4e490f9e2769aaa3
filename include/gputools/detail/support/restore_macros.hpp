// Brings back what hide_macros.hpp hid.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("None")
#pragma pop_macro("emit")
#pragma pop_macro("signals")
#pragma pop_macro("slots")
