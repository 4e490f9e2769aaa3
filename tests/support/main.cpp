// For the packagings of Catch2 2.13 that have no ready-made main.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
