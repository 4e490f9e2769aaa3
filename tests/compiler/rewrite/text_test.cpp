// The compiler as text in and text out.

#include <gputools/detail/compiler/translate.hpp>

#include "compiler/translate/preprocessed.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace {

using namespace gputools;
using text_tests::repeated;

detail::Translation translated(const std::string& text, const BuildOptions& options = {}) {
  const backend::Source source = text_tests::source_of(text, options);
  detail::Includes includes(source);
  return detail::translate_to_cuda(source, includes);
}

std::string refusal(const std::string& text, const BuildOptions& options = {}) try {
  translated(text, options);
  return "accepted";
} catch (const BuildError& error) {
  return error.log();
}

/// A kernel with `body` on its second line.
std::string in_kernel(const std::string& body) {
  return "kernel void k(global int* g, local int* l, constant int* c, global half* h, int x, float4 v) {\n" + body +
         "\n}";
}

bool has_flag(const detail::Translation& translation, const char* flag) {
  return std::find(translation.flags.begin(), translation.flags.end(), flag) != translation.flags.end();
}

using Refusals = std::vector<std::pair<const char*, const char*>>;

}  // namespace

TEST_CASE("a signature has its typedefs resolved") {
  using backend::ParameterKind;
  const auto kernels = translated(R"(
    typedef uint word; typedef struct { char c; float3 v; } pair;
    kernel __attribute__((reqd_work_group_size(8, 4, 1))) void min(
        global const word* a, local double2* b, constant float (*rows)[3], pair p, const char c, write_only image3d_t i,
        sampler_t s, global void* any) {})")
                           .kernels;
  REQUIRE(kernels.size() == 1);
  CHECK(kernels[0].name == "min");
  CHECK(kernels[0].symbol == "gputools_kernel_min");
  CHECK(kernels[0].required_group == std::array<std::size_t, 3>{8, 4, 1});
  const auto& p = kernels[0].parameters;
  REQUIRE(p.size() == 8);
  CHECK(p[0].type == "global const uint*");
  CHECK((p[0].name == "a" && p[0].kind == ParameterKind::buffer && p[0].read_only &&
         p[0].scalar == backend::Scalar::u32));
  CHECK((p[1].kind == ParameterKind::local && p[1].lanes == 2 && p[1].size == 16 && p[1].alignment == 16));
  CHECK((p[2].read_only && p[2].scalar == backend::Scalar::f32 && p[2].alignment == 4));
  CHECK((p[3].kind == ParameterKind::value && p[3].scalar == backend::Scalar::none && p[3].size == 32));
  CHECK((p[4].type == "char" && p[4].size == 1));
  CHECK((p[5].kind == ParameterKind::image3d && !p[5].read_only && p[6].kind == ParameterKind::sampler));
  CHECK((p[7].scalar == backend::Scalar::none && p[7].size == 0 && !p[7].read_only));
}

TEST_CASE("only what a kernel reaches is written out") {
  const std::string text = translated(R"(
    constant int wanted_table[] = {1, 2}, spare_table[] = {3, 4};
    int spare_function(int i) { return spare_table[i]; }
    int wanted_function(int i) { return wanted_table[i]; }
    kernel void k(global int* p) { *p = wanted_function(*p) + sizeof(spare_function(1)); })")
                               .text;
  CHECK_THAT(text,
             ContainsSubstring("wanted_table") && ContainsSubstring("wanted_function") && !ContainsSubstring("spare"));
}

TEST_CASE("constant data past the constant bank goes to global memory") {
  const std::string text =
      translated("constant int a[10000] = {1}, b[10000] = {2};\n" + in_kernel("*g = a[x] + b[x];")).text;
  CHECK_THAT(text, ContainsSubstring("__constant__ __align__(16) int const u1_a[10000] = {1};") &&
                       ContainsSubstring("__device__ __align__(16) int const u2_b[10000] = {2};"));
}

TEST_CASE("printf takes its format from a constant array too") {
  CHECK_THAT(translated("constant char format[] = \"so far %d\";" + in_kernel("printf(format, x);")).text,
             ContainsSubstring("so far"));
}

TEST_CASE("constants do not depend on the thread's rounding mode, which is left as it was") {
  const std::string source = in_kernel("v.x = 1.0f / 3; v.y = 0.0f / 0;");
  std::fesetround(FE_DOWNWARD);
  const std::string text = translated(source).text;
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode == FE_DOWNWARD);
  CHECK_THAT(text, ContainsSubstring("0x1.555556p-2f"));
}

TEST_CASE("a kernel asks once whether its sampler is the slow kind") {
  CHECK_THAT(translated("kernel void k(sampler_t s) {}").text,
             ContainsSubstring("if ((u_s & 47) == 39) u_k(u_s); else u_k(u_s);"));
}

TEST_CASE("hints reach NVRTC") {
  CHECK_THAT(translated("#define N 4\n" + in_kernel("#pragma unroll N\nfor (int i = 0; i < x; ++i) g[i] = 0;")).text,
             ContainsSubstring("_Pragma(\"unroll 4\") for"));
  CHECK_THAT(translated("__attribute__((reqd_work_group_size(16, 2, 1))) kernel void k() {}").text,
             ContainsSubstring("__launch_bounds__(32)"));
  CHECK_THAT(translated("kernel void k(global int* restrict p) {}").text, ContainsSubstring("int *__restrict__ u_p"));
}

TEST_CASE("flags and pragmas mean what they do on OpenCL") {
  const std::string source = in_kernel("*g = sizeof(0.5); v.x /= v.y;");
  const detail::Translation plain = translated(source);
  CHECK((has_flag(plain, "--prec-div=false") && has_flag(plain, "--ftz=false") && has_flag(plain, "--fmad=true")));
  CHECK_THAT(plain.text, ContainsSubstring("*u_g = 8;") && !ContainsSubstring("__fdividef"));
  CHECK_THAT(translated(source, {.flags = {"-cl-single-precision-constant"}}).text, ContainsSubstring("*u_g = 4;"));
  CHECK_THAT(translated(source, {.flags = {"-cl-fast-relaxed-math"}}).text, ContainsSubstring("__fdividef"));
  CHECK(has_flag(translated(source, {.flags = {"-cl-fp32-correctly-rounded-divide-sqrt"}}), "--prec-sqrt=true"));
  CHECK(has_flag(translated(source, {.flags = {"-cl-denorms-are-zero"}}), "--ftz=true"));
  CHECK(has_flag(translated("#pragma OPENCL FP_CONTRACT OFF\n" + source), "--fmad=false"));
}

TEST_CASE("a warning names its line, and heeds -w and -Werror") {
  const std::string source = in_kernel("global float* f = g;");
  CHECK_THAT(translated(source).warnings, ContainsSubstring("a.cl:2: warning: the initialiser converts global int*"));
  CHECK_THAT(translated(in_kernel("int a[2] = {1, 2, {3}, abs(4)};")).warnings, ContainsSubstring("too many elements"));
  CHECK(translated(source, {.flags = {"-w"}}).warnings.empty());
  CHECK_THAT(refusal(source, {.flags = {"-Werror"}}),
             ContainsSubstring("a.cl:2: error:") && ContainsSubstring("[-Werror]"));
}

TEST_CASE("a statement that OpenCL forbids is refused by name and line") {
  const Refusals cases{
      {"*g = threadIdx.x;", "'threadIdx' is not declared"},
      {"__syncthreads();", "'__syncthreads' is not declared"},
      {"v.x = sinf(v.x);", "'sinf' is not declared"},
      {"g = l;", "changes the address space"},
      {"int* p = (int*)g;", "changes the address space"},
      {"*g = g == l;", "changes the address space"},
      {"*c = 1;", "constant int cannot be assigned"},
      {"const int n = 1; n++;", "const int cannot be assigned"},
      {"*h %= 2;", "operator % cannot take"},
      {"half4 y = (half4)(1) * 2.0f;", "outranks"},
      {"int* p = g;", "a generic pointer needs -cl-std=CL2.0"},
      {"atomic_int a;", "'atomic_int' is not declared; it needs -cl-std=CL2.0"},
      {"x = memory_order_relaxed;", "it needs -cl-std=CL2.0"},
      {"x = work_group_reduce_add(x);", "-cl-std=CL2.0"},
      {"struct {} e[2];", "an array of struct (unnamed) is not allowed"},
      {"struct { struct {} e; int i; } s = {1};", "needs its braces"},
      {"v.xx = v.yz;", "repeats a component"},
      {"v.x = v.s4;", "no component .s4"},
      {"v.x = v.xy.z;", "no component .z"},
      {"v.xyzwx;", "no valid length"},
      {"float* p = &v.x;", "address of a vector's component"},
      {"v = (float4)(1, 2, 3);", "needs 4 components, not 3"},
      {"v = (float4)((int2)(1), 2, 3);", "cannot convert int2 to float2"},
      {"int4 i = (int4)v;", "use convert_int4"},
      {"v = v + (int4)(1);", "cannot mix int4 with float4"},
      {"v = v * 2.0;", "outranks"},
      {"v = v % v;", "operator % cannot take"},
      {"x = x << (int2)(1);", "operator << cannot take"},
      {"v = (long4)(0) ? v : v;", "cannot choose"},
      {"if (v) {}", "must be a scalar"},
      {"int a[x];", "must be a constant integer"},

      {"int a[2] = {[2] = 1};", "names no element"},
      {"static int s;", "must be constant"},
      {"global int y;", "cannot be in that address space"},
      {"local int y = 0;", "cannot have an initialiser"},
      {"{ local int y; }", "outermost block"},
      {"constant int y = x;", "is not constant"},
      {"int y; float y;", "declared twice"},
      {"break;", "outside a loop"},
      {"x = ({ return; 1; });", "out of a statement expression"},
      {"x = 09;", "not a valid number"},
      {"x = 1 @ 2;", "before '@'"},
      {"asm(\"\" :: \"l\"(c));", "not supported in asm"},
      {"asm(\"%[y]\" :: [x] \"r\"(x));", "no operand named 'y'"},
      {"asm(\"\" : \"=r\"(x) : \"1\"(x));", "names no output"},
  };
  for (const auto& [body, reason] : cases) {
    INFO(body);
    CHECK_THAT(refusal(in_kernel(body)), ContainsSubstring("a.cl:2: error: ") && ContainsSubstring(reason));
  }
}

TEST_CASE("a declaration that OpenCL forbids is refused by name and line") {
  const Refusals cases{
      {"int f(int); int g(int x) { return f(x); } int f(int x) { return g(x); } kernel void k() { f(1); }",
       "no recursion"},
      {"int f(int); kernel void k() { f(1); }", "'f' is declared but never defined"},
      {"int f(int); int f(float x) { return 1; }", "declared with another type"},
      {"kernel int k() { return 1; }", "must return void"},
      {"kernel void k(int* p) {}", "a pointer to private memory"},
      {"kernel void k(global int* global* p) {}", "a pointer to a pointer"},
      {"typedef size_t count; kernel void k(count n) {}", "size_t"},
      {"kernel void k(bool b) {}", "cannot be bool"},
      {"struct s { global int* p; }; kernel void k(struct s value) {}", "cannot hold a pointer"},
      {"kernel void k(read_write image2d_t i) {}", "read_write"},
      {"kernel void k(image2d_depth_t i) {}", "no support for depth and multisample images"},
      {"__attribute__((intel_reqd_sub_group_size(16))) kernel void k() { get_sub_group_id(); }",
       "needs sub-groups of 16"},
      {"void f() { local int x; }", "outermost block of a kernel"},
      {"int x = 1;", "must be constant"},
      {"constant int x;", "needs an initialiser"},
      {"struct s { int a : 3; };", "bit-fields"},
      {"struct s { int n; int a[]; };", "flexible array"},
      {"void f(int (*g)(int));", "pointers to functions"},
      {"void f(int a, ...);", "variadic"},
      {"typedef int v __attribute__((vector_size(16)));", "vector_size is not supported"},
  };
  for (const auto& [source, reason] : cases) {
    INFO(source);
    CHECK_THAT(refusal(std::string("\n\n") + source),
               ContainsSubstring("a.cl:3: error: ") && ContainsSubstring(reason));
  }
}

TEST_CASE("what OpenCL C 2.0 forbids, or CUDA lacks of it, is refused by name and line") {
  const Refusals cases{
      {"kernel void k(read_only pipe int p) {}", "no support for pipes"},
      {"void f() { int (^twice)(int); }", "no support for blocks"},
      {"void f() { ^{}(); }", "no support for blocks"},
      {"void f() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }",
       "no support for device-side enqueue"},
      {"void f(queue_t q) {}", "no support for device-side enqueue"},
      {"kernel void k(global int* global* p) {}", "no support for shared virtual memory"},
      {"struct node { global struct node* next; }; kernel void k(struct node n) {}",
       "no support for shared virtual memory"},
      {"kernel void k(int* p) {}", "cannot be a generic pointer"},
      {"void f(int* p) { global int* g = p; }", "changes the address space"},
      {"void f(constant int* c) { int* p = (int*)c; }", "changes the address space"},
      {"void f(local int* l) { (global int*)l; }", "changes the address space"},
      {"void f() { generic int x; }", "cannot be in that address space"},
      {"local int x;", "must be constant or global"},
      {"int x = 1; int y = x;", "is not constant"},
      {"int x = 1; int x = 2;", "defined twice"},
      {"int f(atomic_int* a) { return *a; }", "is read by atomic_load"},
      {"void f(atomic_int* a) { ++*a; }", "only by the atomic functions"},
  };
  for (const auto& [source, reason] : cases) {
    INFO(source);
    CHECK_THAT(refusal(std::string("\n\n") + source, {.flags = {"-cl-std=CL2.0"}}),
               ContainsSubstring("a.cl:3: error: ") && ContainsSubstring(reason));
  }
}

TEST_CASE("a source of OpenCL C 1.2 may use the names that later versions took") {
  CHECK(
      refusal(
          "typedef int atomic_int; typedef ushort4 half4; enum { memory_scope_device };" +
          in_kernel(
              "atomic_int generic = memory_scope_device, pipe = 1, memory_order = 2; half4 y = (half4)(pipe) % y;")) ==
      "accepted");
}

TEST_CASE("the tree has a node for each conversion, and keeps what a second emitter needs") {
  using detail::syntax::Expr;
  const backend::Source source = text_tests::source_of(
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
      "kernel __attribute__((vec_type_hint(float))) void k(global const char* in, global float* out) {\n"
      "  *out =\n"
      "      in[3];\n"
      "}",
      {});
  detail::Includes includes(source);
  const detail::TokenStream stream = detail::preprocess(source, includes);
  const detail::syntax::Unit unit = detail::syntax::parse(stream, {});
  REQUIRE(unit.functions.size() == 1);
  CHECK(unit.functions[0]->hints == "vec_type_hint(float ),");
  const Expr& assignment = *unit.functions[0]->body.items[0].value;
  REQUIRE(assignment.kind == Expr::Kind::assign);
  const Expr& conversion = assignment.operands[1];
  REQUIRE((conversion.kind == Expr::Kind::convert && conversion.operands[0].kind == Expr::Kind::read));
  const Expr& element = conversion.operands[0].operands[0];
  CHECK((element.kind == Expr::Kind::subscript && element.where->line == 4));
  CHECK(describe(element.type) == "global const char");
  CHECK(element.operands[0].operands[0].variable == unit.functions[0]->parameters[0]);
  REQUIRE(unit.pragmas.size() == 1);
  CHECK_THAT(std::string(unit.pragmas[0]->text), ContainsSubstring("cl_khr_fp64"));
}

TEST_CASE("deep nesting is refused at a stated limit") {
  const std::size_t deep = 5000;
  for (const char* opening : {"(", "{", "- ", "(int)", "sizeof ", "g[", "x ? ", "if (x) ", "while (x) ", "abs(", "({",
                              "int (", "int *", "struct { ", "typeof(", "(int){"}) {
    INFO(opening);
    const std::string start =
        std::string(opening).starts_with("int ") ? "int " + repeated(opening + 4, deep) : repeated(opening, deep);
    CHECK_THAT(refusal(in_kernel(start)), ContainsSubstring("nested more than 256 deep"));
  }
  CHECK_THAT(refusal(in_kernel("int a" + repeated("[1]", deep) + ";")), ContainsSubstring("nested more than 256 deep"));
  CHECK(refusal(in_kernel("x = " + repeated("(", 250) + "1" + repeated(")", 250) + ";")) == "accepted");
}

TEST_CASE("a long chain is not nesting, and is refused only at its own limit") {
  for (const auto& [link, end] : Refusals{{"x + ", "x;"},
                                          {"v * ", "v;"},
                                          {"x = ", "1;"},
                                          {"x ? 1 : ", "2;"},
                                          {"x, ", "x;"},
                                          {"if (x) {} else ", ";"}}) {
    INFO(link);
    CHECK(refusal(in_kernel(repeated(link, 4000) + end)) == "accepted");
    CHECK_THAT(refusal(in_kernel(repeated(link, 5000) + end)), ContainsSubstring("more than 4096"));
  }
}

TEST_CASE("a short source cannot ask for a huge translation") {
  CHECK_THAT(refusal("constant int a[] = {[100000000] = 1};"), ContainsSubstring("more than 4194304 elements"));
  CHECK_THAT(refusal("typedef int a[1L << 30][1L << 30];"), ContainsSubstring("larger than"));
  CHECK_THAT(refusal(in_kernel("switch (x) { case 0 ... 100000000:; }")), ContainsSubstring("more than 65536 values"));
}
