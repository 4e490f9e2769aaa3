#include <gputools/detail/compiler/preprocess/driver_log.hpp>
#include <gputools/detail/compiler/preprocess/driver_text.hpp>
#include <gputools/detail/compiler/preprocess/scan.hpp>

#include "common/splitmix64.hpp"
#include "preprocessed.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

#include <filesystem>
#include <string>
#include <vector>

using namespace text_tests;
using namespace std::string_literals;
using gputools::BuildOptions;
using gputools::backend::Source;
namespace detail = gputools::detail;
namespace fs = std::filesystem;

namespace {

/// A source whose file is in the shell's folder.
Source source_in(const support::Shell& shell, const std::string& text, const BuildOptions& options = {}) {
  Source source = source_of(text, options);
  source.folder = shell.folder().string();
  return source;
}

std::string flattened(const Source& source) {
  detail::Includes includes(source);
  return detail::flatten_for_opencl(source, includes, "cl_vendor_thing");
}

/// What a driver with these macros of its own makes of the flattened text.
std::string driver_sees(const Source& source, const std::vector<gputools::Define>& macros = {}) {
  return preprocessed(flattened(source), {.defines = macros});
}

std::string utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

}  // namespace

TEST_CASE("text that any editor saved is the same as a clean file") {
  const std::string clean = "a // \xC3\xA9\nb\n";
  for (const std::string& bytes : {"\xEF\xBB\xBF" + clean, "a // \xC3\xA9\r\nb\r\n"s, "a // \xC3\xA9\rb"s,
                                   "a // \xE9\nb"s, clean + "\0\0"s, utf16(u"\uFEFFa // \u00E9\r\nb", false),
                                   utf16(u"\uFEFFa // \u00E9\nb\n", true), utf16(u"a // \u00E9\nb", false)}) {
    CHECK(detail::clean_source(bytes, "a.cl") == clean);
  }
  CHECK(detail::clean_source(utf16(u"\uFEFF\u20AC\U0001F600", false), "a.cl") == "\xE2\x82\xAC\xF0\x9F\x98\x80\n");
  CHECK(detail::clean_source("", "a.cl") == "\n");
}

TEST_CASE("a NUL within a source, half a UTF-16 unit and too much text are named") {
  CHECK_THROWS_WITH(detail::clean_source("one\ntwo\0three"s, "a.cl"),
                    ContainsSubstring("a.cl:2: error: the text holds a NUL"));
  CHECK_THROWS_WITH(detail::clean_source(utf16(u"\uFEFFab", false) + "c", "a.cl"), ContainsSubstring("UTF-16"));
  CHECK_THROWS_WITH(detail::clean_source(std::string(detail::max_source_bytes + 1, ' '), "a.cl"),
                    ContainsSubstring("the limit is 67108864"));
}

TEST_CASE("flags are split, and -D and -I move to their fields with spaces and quotes intact") {
  const BuildOptions options =
      detail::normalize({.flags = {R"( -DA -D B=2  -cl-mad-enable -DC="x y" -DS=\"s\" -DQ='q' -w)", "-I", "/a b/it's",
                                   "-I/c d", "-I \"/e -f\" -Ig"}});
  CHECK(detail::define_lines(options) == "#define A 1\n#define B 2\n#define C x y\n#define S \"s\"\n#define Q 'q'\n");
  CHECK(options.flags == std::vector<std::string>{"-cl-mad-enable", "-w"});
  CHECK(options.include_dirs == std::vector<fs::path>{"/a b/it's", "/c d", "/e -f", fs::current_path() / "g"});
}

TEST_CASE("a flag that OpenCL C lacks and a malformed macro are refused by name") {
  CHECK_THROWS_WITH(detail::normalize({.flags = {"-w -cl-std=CL2.5"}}),
                    ContainsSubstring("\"-cl-std=CL2.5\" is not a flag"));
  CHECK(detail::normalize({.language = gputools::Language::cuda_cpp, .flags = {"--fmad=false"}}).flags.size() == 1);
  CHECK_THROWS_WITH(detail::normalize({.flags = {"-D"}}), ContainsSubstring("expected a macro after -D"));
  CHECK_THROWS_WITH(detail::normalize({.defines = {{"A B"}}}), ContainsSubstring("got \"A B\""));
  CHECK_THROWS_WITH(detail::normalize({.defines = {{"A", "1\n2"}}}),
                    ContainsSubstring("the value of A must be one line"));
  CHECK(preprocessed("F(N)", {.defines = {{"F(x)", "x + \"a b\""}, {"N", -3}}}) == "- 3 + \"a b\"");
}

TEST_CASE("an include is sought in headers, then beside its file, then in each folder") {
  const support::Shell shell;
  shell.write("a.h", "beside"s);
  shell.write("one/a.h", "one"s);
  shell.write("one/b.h/file", ""s);
  shell.write("two/b.h", "\xEF\xBB\xBF#include \"c.h\"\r\n"s);
  shell.write("two/c.h", "nested"s);
  BuildOptions options{.include_dirs = {shell.folder() / "one", shell.folder() / "two"}};
  const std::string text = "#include \"a.h\"\n#include <a.h>\n#define B <b.h>\n#include B";
  CHECK(preprocessed(source_in(shell, text, options)) == "beside one nested");
  options.headers = {
      {"a.h", "#include \"lib/x.h\""}, {"lib/x.h", "#include \"y.h\""}, {"y.h", "outer"}, {"lib/y.h", "inner"}};
  CHECK(preprocessed(source_in(shell, text, options)) == "inner inner nested");
}

TEST_CASE("each file read and each place sought in vain is a dependency, once") {
  const support::Shell shell;
  shell.write("lib/a.h", "#include \"a.h\"\r\n"s);
  const Source source =
      source_in(shell, "#if 0\n#include \"a.h\"\n#include \"a.h\"\n#endif", {.include_dirs = {shell.folder() / "lib"}});
  detail::Includes includes(source);
  CHECK(detail::IncludeScan(includes).complete);
  REQUIRE(includes.dependencies().size() == 2);
  CHECK(includes.dependencies()[0].path == shell.folder() / "a.h");
  CHECK_FALSE(includes.dependencies()[0].found);
  CHECK(includes.dependencies()[1].digest == detail::checksum("#include \"a.h\"\r\n"));
}

TEST_CASE("a scan says when it cannot know every include") {
  for (const char* text : {"#include NAME", "auto s = R\"(/*)\";", "#if __has_include(NAME)\n#endif", "/*",
                           "#define HAS(x) __has_include(x)", "#include_next <a.h>", "#embed \"a.bin\""}) {
    const Source source = source_of(text);
    detail::Includes includes(source);
    CHECK_FALSE(detail::IncludeScan(includes).complete);
  }
}

TEST_CASE("#pragma once holds for every path to a file") {
  const support::Shell shell;
  shell.write("lib/a.h", "#pragma once\n#include \"../lib/a.h\"\nx"s);
  const Source source = source_in(shell, "#include \"lib/a.h\"\n#include \"./lib/a.h\"");
  CHECK(preprocessed(source) == "x");
  CHECK(driver_sees(source) == "x");
}

TEST_CASE("a flattened source leaves conditionals to the driver, and keeps its line numbers") {
  const Source source =
      source_of("#ifdef VENDOR\n#include \"v.h\"\n#else\n#include \"none.h\"\n#endif\nN __FILE__ __LINE__",
                {.defines = {{"N", "\"a b\""}}, .headers = {{"v.h", "\n__FILE__ __LINE__ \\"}}});
  CHECK(driver_sees(source, {{"VENDOR"}}) == "\"v.h\" 2 \"a b\" \"a.cl\" 6");
  CHECK_THAT(driver_sees(source), ContainsSubstring("a.cl:4: error: #error \"cannot find the included file none.h"));
}

TEST_CASE("the log of a driver that ignores #line gets the user's files and lines") {
  const std::string text = flattened(source_of("#include \"h.h\"\n\nouter", {.headers = {{"h.h", "\ninner"}}}));
  const auto place = [&](const char* word) {
    return detail::concat({"<kernel>:", detail::last_line_of(text.substr(0, text.find(word)))});
  };
  CHECK(detail::restore_places(place("inner") + ":1: one\n" + place("outer") + ":1: two <kernel>:", text) ==
        "h.h:2:1: one\na.cl:3:1: two <kernel>:");
}

TEST_CASE("flattening follows computed includes and files that include themselves") {
  const BuildOptions options{.headers = {{"v.h", "vendor"},
                                         {"again.h", "x\n#ifndef SEEN\n#define SEEN\n#include \"again.h\"\n#endif"},
                                         {"ever.h", "#include \"ever.h\"\n#include \"ever.h\""}}};
  CHECK(driver_sees(source_of("#ifdef cl_vendor_thing\n#define H \"v.h\"\n#endif\n#include H", options)) == "vendor");
  CHECK(driver_sees(source_of("#include \"again.h\"", options)) == "x x");
  CHECK_THROWS_WITH(flattened(source_of("#include \"ever.h\"", options)), ContainsSubstring("the limit of 200"));
}

TEST_CASE("guarded headers that all include each other are pasted once") {
  BuildOptions options;
  std::string all;
  for (int i = 0; i < 30; ++i) detail::append(all, {"#include \"", i, "\"\n"});
  for (int i = 0; i < 30; ++i) {
    options.headers.emplace_back(std::to_string(i),
                                 detail::concat({"#ifndef G", i, "\n#define G", i, '\n', all, i, "\n#endif"}));
  }
  CHECK(flattened(source_of(all, options)).size() < 2 * 30 * all.size());
  CHECK(driver_sees(source_of(all, options)) == preprocessed(all, options));
}

TEST_CASE("random webs of includes mean the same flattened as they do preprocessed") {
  examples::SplitMix64 random(1);
  const auto lines = [&](std::uint64_t first_header) {
    std::string text;
    for (int i = 0; i < 4; ++i) {
      const std::uint64_t n = random() % 5;
      const std::string include = first_header + n < 5 ? detail::concat({"#include \"", first_header + n, "\"\n"}) : "";
      const std::vector<std::string> choices{include,
                                             include,
                                             "#ifdef VENDOR\n" + include + "#else\n__LINE__\n#endif\n",
                                             "__FILE__ __LINE__\n",
                                             detail::concat({"#define G", n, '\n'}),
                                             detail::concat({"#undef G", n, '\n'})};
      text += choices[random() % (first_header == 0 ? 5 : 6)];
    }
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    BuildOptions options;
    for (std::uint64_t i = 0; i < 5; ++i) {
      const std::string body = lines(i + 1);
      const std::vector<std::string> forms{body, "#pragma once\n" + body,
                                           detail::concat({"#ifndef G", i, "\n#define G", i, '\n', body, "#endif"})};
      options.headers.emplace_back(std::to_string(i), forms[random() % 3]);
    }
    const Source source = source_of(lines(0) + lines(0), options);
    INFO(flattened(source));
    REQUIRE(driver_sees(source) == preprocessed(source));
    options.defines = {{"VENDOR"}};
    REQUIRE(driver_sees(source, options.defines) == preprocessed(source.text, options));
  }
}

TEST_CASE("a kernel named like a built-in is renamed, and calls of the built-in are not") {
  CHECK(driver_sees(source_of("kernel void min(int a) { a = min(a, 1); }\nkernel void other() { min(2); }")) ==
        "kernel void gputools_kernel_min ( int a ) { a = min ( a , 1 ) ; } "
        "kernel void other ( ) { gputools_kernel_min ( 2 ) ; }");
  CHECK(driver_sees(source_of("#define K __kernel\n#ifdef VENDOR\nK void\\\n dot();\n#endif\nvoid step();"),
                    {{"VENDOR"}}) == "__kernel void gputools_kernel_dot ( ) ; void step ( ) ;");
  const Source made = source_of("#define K(f) kernel void f(float x) { x = f(M_PI); }\nK(exp)");
  CHECK_THAT(flattened(made), ContainsSubstring("void gputools_kernel_exp ( float x ) { x = exp ( M_PI ) ; }"));
}

TEST_CASE("__has_include finds what #include would, also for a driver that is told of no folder") {
  const BuildOptions options{.headers = {{"lib/a.h", "#if __has_include(\"b.h\")\nbeside\n#endif"}, {"lib/b.h", ""}}};
  const std::string yes = "\nyes\n#endif\n__LINE__";
  for (const auto& [text, tokens] : std::vector<std::pair<std::string, std::string>>{
           {"#include <lib/a.h>", "beside"},
           {"#define lib 1\n#if defined(__has_include) && __has_include(<lib/a.h>)" + yes, "yes 5"},
           {"#if __has_include(\\\n\"none.h\")" + yes, "5"},
           {"#define THERE __has_include(<lib/b.h>)\n#if THERE" + yes, "yes 5"},
           {"#define NAME \"lib/b.h\"\n#if __has_include(NAME)" + yes, "yes 5"},
           {"#define HAS(x) __has_include(x)\n#if HAS(<lib/b.h>)" + yes, "yes 5"}}) {
    INFO(text);
    CHECK(preprocessed(text, options) == tokens);
    CHECK(driver_sees(source_of(text, options)) == tokens);
  }
}

TEST_CASE("every pass reads the same tokens of a file") {
  const Source source = source_of("#include \"h.h\"\nkernel void k() {}", {.headers = {{"h.h", "header"}}});
  detail::Includes includes(source);
  const void* lexed = includes.lexed(includes.find({"h.h"}, includes.root())).tokens[0].text.data();
  const detail::Forecast forecast(source, includes, "");
  CHECK((forecast.stream.tokens[0].text.data() == lexed));
  CHECK((detail::Flattener(includes, forecast).run().tokens[0].text.data() == lexed));
  CHECK((detail::preprocess(source, includes).tokens[0].text.data() == lexed));
}
