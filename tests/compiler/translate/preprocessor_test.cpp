#include <gputools/detail/compiler/text/abi.hpp>

#include "preprocessed.hpp"
#include "support/catch.hpp"

#include <numbers>
#include <string>
#include <utility>

using namespace text_tests;

namespace {

bool holds(const std::string& condition) {
  const std::string result = preprocessed("#define ONE 1\n#if " + condition + "\nyes\n#else\nno\n#endif");
  if (result != "yes" && result != "no") FAIL(result);
  return result == "yes";
}

}  // namespace

TEST_CASE("the lexer takes the longest token") {
  CHECK(preprocessed("a+++b>>=c->d...e..f") == "a ++ + b >>= c -> d ... e . . f");
  CHECK(preprocessed("1e+3f 0x1p-2 .5.x 0xe+1 v.s01") == "1e+3f 0x1p-2 .5.x 0xe+1 v . s01");
  CHECK(preprocessed(R"("a\"/*"'\''L"w")") == R"("a\"/*" '\'' L"w")");
  CHECK(preprocessed("a/**/b//c\nd") == "a b d");
}

TEST_CASE("digraphs, trigraphs and continued lines have their plain meaning") {
  CHECK(preprocessed("%:define J(a, b) a %:%: b\n<: :> <% %> J(x, y)") == "[ ] { } xy");
  CHECK(preprocessed("?\?=define A ?\?( 1 ?\?/\n ?\?)\nA") == "[ 1 ]");
  CHECK(preprocessed("ab\\\ncd // e \\ \n f\n__LINE__ \\\n __LINE__") == "abcd 4 5");
}

TEST_CASE("a macro does not expand within its own expansion") {
  CHECK(preprocessed("#define A B + A\n#define B A\nA B") == "A + A B + A");
  CHECK(preprocessed("#define ID(x) x\n#define SELF 1 SELF\nID(ID(SELF))") == "1 SELF");
  CHECK(preprocessed("#define ID(x) x\nID(ID)(3)") == "ID ( 3 )");
  CHECK(preprocessed("#define P(a) a + Q\n#define Q(a) P(a)\nP(1)(2)") == "1 + 2 + Q");
  CHECK(preprocessed("#define ID(x) x\n#define OPEN ID(OPEN\nOPEN)") == "OPEN");
}

TEST_CASE("a call may span lines and directives, and a name alone is no call") {
  CHECK(preprocessed("#define F(a, b) b a\nF\n\n((1, 2),\n#ifdef F\n3\n#else\n4\n#endif\n) F;") == "3 ( 1 , 2 ) F ;");
  CHECK(preprocessed("#define F() 1\n#define G (x)\nF() G F") == "1 ( x ) F");
  CHECK(preprocessed("#define F(x) 1\nF\n#undef F\n(2)") == "F ( 2 )");
  CHECK(preprocessed("#define E\n#define F(x) 1\n#define LATER(x) x\nF E (0) LATER(F E (0))") == "F ( 0 ) 1");
}

TEST_CASE("# and ## take their arguments unexpanded") {
  const std::string macros = "#define N 4\n#define S(x) #x\n#define XS(x) S(x)\n#define J(a, b, c) a ## b ## c\n";
  CHECK(preprocessed(macros + R"(S(N) XS(N) S( a  +"\n" '"' ) S())") == R"x("N" "4" "a +\"\\n\" '\"'" "")x");
  CHECK(preprocessed(macros + "J(float, N, ) J(, , ) J(, N, ) J(1 a, b, c 2) J(<, <, =)") == "floatN 4 1 abc 2 <<=");
  CHECK(preprocessed(macros + "#define E\nXS(a E+N(N) b)") == "\"a +4(4) b\"");
  CHECK(preprocessed(macros + "#define HASHES # ## #\nXS(a HASHES b)") == "\"a ## b\"");
}

TEST_CASE("a variadic macro takes the rest of its arguments") {
  CHECK(preprocessed("#define V(a, ...) a: __VA_ARGS__ #__VA_ARGS__\nV(1, 2,3) V(1)") == "1 : 2 , 3 \"2,3\" 1 : \"\"");
  CHECK(preprocessed("#define P(f, ...) p(f, ## __VA_ARGS__)\nP(a) P(a, b)") == "p ( a ) p ( a , b )");
  CHECK(preprocessed("#define P(rest...) [rest]\nP(1, 2)") == "[ 1 , 2 ]");
}

TEST_CASE("a condition is evaluated as C does, in 64 bits") {
  for (const char* condition :
       {"1 + 2 * 3 == 7", "-7 / 2 == -3 && -7 % 2 == -1", "-1 > 0u", "(1 ? -1 : 0u) > 0", "-8 >> 1 == -4",
        "1L << 40 == 0x10000000000", "010 == 8", "'a' == 97 && '\\n' == 10 && '\\377' < 0 && '\\x41' == 65",
        "defined ONE && defined(ONE) && !defined(TWO)", "1 || 1 / 0", "0 ? 1 / 0 : 1", "(5 & 3 | 8 ^ 1) == 9",
        "~0 == -1", "1 <= 1 && 2 >= 1 && 1 != 2", "(-9223372036854775807 - 1) / -1 < 0", "true"}) {
    INFO(condition);
    CHECK(holds(condition));
    CHECK_FALSE(holds("!(" + std::string(condition) + ")"));
  }
  CHECK_FALSE(holds("UNKNOWN"));
}

TEST_CASE("only the first true branch is taken, and skipped text may be anything") {
  CHECK(preprocessed("#if 0\n#if 1/0\n#bad don't\n#else\na\n#endif\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif") ==
        "b");
}

TEST_CASE("a source sees OpenCL's macros and none of NVRTC's") {
  CHECK(holds("__OPENCL_VERSION__ == CL_VERSION_1_2 && __OPENCL_C_VERSION__ == 120 && cl_khr_fp64"));
  CHECK(holds("INT_MIN == -INT_MAX - 1 && ULONG_MAX > LONG_MAX && FLT_MAX_EXP == 128"));
  CHECK_FALSE(holds("defined __CUDACC__ || defined __cplusplus || defined cl_khr_icd || defined MAX || defined M_P"));
  CHECK(preprocessed("__FAST_RELAXED_MATH__ __OPENCL_C_VERSION__",
                     {.flags = {"-cl-fast-relaxed-math -cl-std=CL1.1"}}) == "1 110");
  CHECK(preprocessed("#undef M_PI\nM_PI __FAST_RELAXED_MATH__") == "M_PI __FAST_RELAXED_MATH__");
}

TEST_CASE("-cl-std chooses the language's version, and features have their macros from 2.0 on") {
  const std::string text = "__OPENCL_C_VERSION__ __opencl_c_fp64 CL_VERSION_2_0";
  CHECK(preprocessed(text) == "120 __opencl_c_fp64 200");
  CHECK(preprocessed(text, {.flags = {"-cl-std=CL2.0"}}) == "200 1 200");
  CHECK(preprocessed(text + " __opencl_c_pipes", {.flags = {"-cl-std=CL3.0"}}) == "300 1 200 __opencl_c_pipes");
}

TEST_CASE("__has_builtin knows the compiler's own functions, and does not expand its operand") {
  CHECK(holds("defined(__has_builtin) && __has_builtin(__builtin_inff)"));
  CHECK_FALSE(holds("__has_builtin(__builtin_no_such_thing) || __has_builtin(ONE) || __has_builtin(sin)"));
  CHECK(holds("__has_attribute(overloadable) && !__has_attribute(cleanup) && !__has_feature(blocks)"));
}

TEST_CASE("the mathematical constants are the nearest doubles and floats") {
  using namespace std::numbers;
  for (const auto& [name, value] : {std::pair{"M_E", e},
                                    {"M_LOG2E", log2e},
                                    {"M_LOG10E", log10e},
                                    {"M_LN2", ln2},
                                    {"M_LN10", ln10},
                                    {"M_PI", pi},
                                    {"M_PI_2", pi / 2},
                                    {"M_PI_4", pi / 4},
                                    {"M_1_PI", inv_pi},
                                    {"M_2_PI", 2 * inv_pi},
                                    {"M_2_SQRTPI", 2 * inv_sqrtpi},
                                    {"M_SQRT2", sqrt2},
                                    {"M_SQRT1_2", sqrt2 / 2}}) {
    CHECK(std::stod(preprocessed(name)) == value);
    CHECK(std::stof(preprocessed(std::string(name) + "_F")) == static_cast<float>(value));
  }
}

TEST_CASE("the sampler macros agree with the bits that a launch passes") {
  namespace abi = gputools::detail::abi;
  const auto value = [](const char* name) { return std::stoul(preprocessed(name), nullptr, 0); };
  CHECK(value("CLK_NORMALIZED_COORDS_TRUE") == abi::sampler_normalized);
  CHECK(value("CLK_FILTER_NEAREST") == abi::sampler_nearest);
  CHECK(value("CLK_FILTER_LINEAR") == abi::sampler_linear);
  unsigned mode = 0;
  for (const char* name : {"CLK_ADDRESS_NONE", "CLK_ADDRESS_CLAMP_TO_EDGE", "CLK_ADDRESS_CLAMP", "CLK_ADDRESS_REPEAT",
                           "CLK_ADDRESS_MIRRORED_REPEAT"}) {
    CHECK(value(name) == mode++ * abi::sampler_addressing_step);
  }
}

TEST_CASE("pragmas are passed on, with macros expanded in unroll alone") {
  CHECK(preprocessed("#define N 4\n#pragma unroll N\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable") ==
        "<unroll 4> <OPENCL EXTENSION cl_khr_fp64 : enable>");
  CHECK(preprocessed("#define N 4\n#define DO(x) _Pragma(#x) for\nDO(unroll N) x") == "<unroll 4> for x");
  CHECK(preprocessed("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA") == "A 1");
}

TEST_CASE("tokens carry the file and line of their use") {
  const auto stream = stream_of(
      source_of("#include \"h.h\"\n/*\n*/ M\n#line 40 \"b.cl\"\nz", {.headers = {{"h.h", "#define M y\nx"}}}));
  std::string places;
  for (std::size_t i = 0; i < 3; ++i) {
    gputools::detail::append(places, {stream.files[stream.tokens[i].file], ':', stream.tokens[i].line, ' '});
  }
  CHECK(places == "h.h:2 a.cl:3 b.cl:40 ");
  CHECK(preprocessed("# 7 \"c.cl\" 2\n__FILE__ __LINE__ __COUNTER__ __COUNTER__") == "\"c.cl\" 7 0 1");
}

TEST_CASE("warnings are collected, dropped by -w, and fatal under -Werror") {
  const std::string text = "#define A 1\n#define A 1\n#define A 2\n#warning look here\nA";
  CHECK(stream_of(source_of(text)).warnings == "a.cl:3: warning: macro A is redefined\na.cl:4: warning: look here\n");
  CHECK(stream_of(source_of(text, {.flags = {"-w"}})).warnings.empty());
  CHECK_THAT(preprocessed(text, {.flags = {"-Werror"}}), ContainsSubstring("a.cl:3: error: macro A is redefined"));
}

TEST_CASE("enabling an extension that CUDA lacks is a warning") {
  CHECK(stream_of(source_of("#pragma OPENCL EXTENSION cl_khr_fp64 : enable")).warnings.empty());
  CHECK_THAT(stream_of(source_of("#pragma OPENCL EXTENSION cl_khr_icd : enable")).warnings,
             ContainsSubstring("a.cl:1: warning: the extension cl_khr_icd is not supported"));
}

TEST_CASE("a fault in a directive or a call is named with its line") {
  for (const auto& [text, message] : {std::pair{"#error it's wrong", "#error it's wrong"},
                                      {"#if 1", "this #if has no #endif"},
                                      {"#else", "this #else has no #if"},
                                      {"#import <a>", "#import is not a directive"},
                                      {"#if 1 +\n#endif", "in #if: expected a value"},
                                      {"#if 1.5\n#endif", "in #if: 1.5 is not an integer"},
                                      {"#if 1 % 0\n#endif", "in #if: division by zero"},
                                      {"#if defined(\n#endif", "expected defined NAME"},
                                      {"#define 3", "expected a macro's name"},
                                      {"#define G(a, a)", "macro G has two parameters named a"},
                                      {"#define G(a", "the parameter list of macro G is malformed"},
                                      {"#define G(a) #b", "# must be followed"},
                                      {"#define G ## a", "## cannot be at either end"},
                                      {"F(1)", "macro F takes 2 arguments, but is given 1"},
                                      {"F(1,\n2", "the call of macro F has no closing"},
                                      {"F(+, a)", "## in macro F gives +a, which is not one"},
                                      {"/* a", "this comment is never closed"},
                                      {"#include <none.h>", "cannot find the included file none.h"},
                                      {"#include F", "expected \"file\" or <file>"},
                                      {"#if __has_include(a)\n#endif", "expected __has_include(\"file\")"},
                                      {"#if __has_builtin\n#endif", "expected __has_builtin(NAME)"},
                                      {"#line x", "expected #line NUMBER"},
                                      {"_Pragma(1)", "expected _Pragma"}}) {
    CHECK_THAT(preprocessed(std::string("#define F(a, b) a ## b\n") + text),
               ContainsSubstring(std::string("a.cl:2: error: ") + message));
  }
}

TEST_CASE("runaway macros, circular includes and deep nesting stop at a stated limit") {
  const std::string twice = "#define T(x) x x\n#define J(x) x ## x\n#define XJ(x) J(x)\n";
  CHECK_THAT(preprocessed(twice + repeated("T(", 60) + repeated("long_name_", 50) + repeated(")", 60)),
             ContainsSubstring("goes past the limit"));
  CHECK_THAT(preprocessed(twice + repeated("XJ(", 60) + "a" + repeated(")", 60)),
             ContainsSubstring("goes past the limit"));
  CHECK_THAT(preprocessed("#define I(x) x\n" + repeated("I(", 300) + repeated(")", 300)),
             ContainsSubstring("the limit of 256"));
  CHECK_THAT(preprocessed("#define I(x) x\n" + repeated("I(", 20'000) + repeated(")", 20'000)),
             ContainsSubstring("the limit of 2097152"));
  CHECK_THAT(preprocessed(repeated("#pragma push_macro(\"A\")\n", 2000)), ContainsSubstring("the limit of 1024"));
  CHECK_THAT(preprocessed("#if " + repeated("(-", 5000) + "\n#endif"), ContainsSubstring("the limit of 256"));
  CHECK_THAT(preprocessed("#include \"h\"", {.headers = {{"h", "#include \"h\""}}}),
             ContainsSubstring("the limit of 200"));
}

TEST_CASE("long chains of macros and conditionals need no stack") {
  std::string chain = "#define M0 end\n";
  for (int i = 1; i <= 20'000; ++i) gputools::detail::append(chain, {"#define M", i, " M", i - 1, '\n'});
  CHECK(preprocessed(chain + repeated("#if 1\n", 20'000) + "M20000\n" + repeated("#endif\n", 20'000)) == "end");
}
