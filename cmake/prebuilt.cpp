#include <gputools/gputools.hpp>

template class gputools::BasicDevice<gputools::AnyBackend>;
