#include "piglit_values.hpp"
#include "results.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

#include <cstddef>
#include <sstream>
#include <string>

namespace {

bool matches(const std::string& type, const std::string& expected, const std::string& got,
             piglit::Tolerance tolerance = {}) {
  piglit::Values a(type, 1);
  piglit::Values b(type, 1);
  a.assign({expected});
  b.assign({got});
  return a.mismatch(b.bytes(), tolerance).empty();
}

}  // namespace

TEST_CASE("only a NaN matches an expected NaN, and only the same infinity an infinity") {
  CHECK(matches("float", "nan", "-nan"));
  CHECK_FALSE(matches("float", "nan", "1", {1e9, true}));
  CHECK_FALSE(matches("float", "1", "nan", {1e9, false}));
  CHECK_FALSE(matches("double", "inf", "-inf"));
  CHECK_FALSE(matches("float", "inf", "0x1.fffffep127", {4, true}));
}

TEST_CASE("a tolerance counts steps with ulp, and is a distance without") {
  CHECK(matches("float", "0", "-0"));
  CHECK(matches("float", "1", "0x1.000004p0", {2, true}));
  CHECK_FALSE(matches("float", "1", "0x1.000006p0", {2, true}));
  CHECK(matches("half", "1", "0x1.004p0", {1, true}));
  CHECK(matches("float", "1", "1.05", {0.1, false}));
  CHECK_FALSE(matches("float", "1", "1.2", {0.1, false}));
  CHECK(matches("char", "-1", "1", {2, false}));
  CHECK_FALSE(matches("uchar", "255", "0", {2, false}));
  CHECK_FALSE(matches("ulong", "0xffffffffffffffff", "0xfffffffffffffffe"));
}

TEST_CASE("a comparison counts only the cases that the first run passes") {
  const conformance::Results first{
      {{"a", 0}, {"pass"}}, {{"a", 1}, {"pass"}}, {{"a", 2}, {"wrong"}}, {{"b", 0}, {"pass"}}, {{"c", 0}, {"pass"}}};
  const conformance::Results second{
      {{"a", 0}, {"pass"}}, {{"a", 1}, {"wrong"}}, {{"a", 2}, {"wrong"}}, {{"b", 0}, {"refused"}}};
  std::ostringstream out;
  CHECK_FALSE(conformance::compare(first, second, out));
  CHECK_THAT(out.str(), ContainsSubstring("Of the 4 cases that the first passes, the second passes 1, refuses 1, is "
                                          "wrong in 1 and fails to run 1."));
  CHECK(conformance::compare(first, first, out));
}

TEST_CASE("the runner tells every outcome apart, and goes on after a kernel faults") {
  const support::Shell shell;
  const std::string cases = support::shell_word(GPUTOOLS_SOURCE_DIR "/tests/compiler/conformance/cases");
  REQUIRE(shell.run("conformance " + cases + " --output results").status == 0);
  std::istringstream in(shell.read("results"));
  const conformance::Results results = conformance::read_results(in);
  const auto result = [&](const char* file, std::size_t index) { return results.at({file, index}); };
  REQUIRE(results.size() == 6);
  if (result("outcomes.cl", 0).outcome == "error") FAIL(result("outcomes.cl", 0).detail);
  CHECK(result("outcomes.cl", 0).outcome == "pass");
  CHECK(result("outcomes.cl", 1).detail == "argument 0, value 5: expected 7, got 6");
  CHECK(result("outcomes.cl", 2).outcome != "pass");
  CHECK(result("outcomes.cl", 3).outcome == "pass");
  CHECK(result("refused.program_test", 0).outcome == "refused");
  CHECK(result("skipped.cl", 0).outcome == "skipped");
}
