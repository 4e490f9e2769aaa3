#ifndef GPUTOOLS_TESTS_SUPPORT_PRECOMPILED_HPP
#define GPUTOOLS_TESTS_SUPPORT_PRECOMPILED_HPP

// What nearly every test includes. It is compiled once, which halves the time that a test's file takes.

#ifdef GPUTOOLS_COMPILED
#include <gputools/core.hpp>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "support/catch.hpp"

#endif
