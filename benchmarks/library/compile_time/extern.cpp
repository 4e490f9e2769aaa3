// As full.cpp, in a program that instantiates the back ends in another file.

#include <gputools/gputools.hpp>

extern template class gputools::BasicDevice<gputools::AnyBackend>;

#include "full.cpp"
