// Each source's kernel `check` runs as one work item. report[0] counts the checks, report[1] the failures, and the
// lines of those follow. `one` is 1, which no compiler can know. `scratch` is 1 KiB of zeros.
// EXTENSIONS is defined on CUDA alone, which takes some C that OpenCL compilers built on clang do not.
#define CHECKS kernel void check(global int* report, int one, global uchar* scratch)
// NVIDIA's OpenCL refuses a variadic macro, and its optimiser can abort on many plain increments.
#define CHECK(holds) (atomic_inc(report), (holds) ? 0 : (report[2 + atomic_inc(report + 1) % 64] = __LINE__))
#define IS2(v, a, b) ((v).x == (a) && (v).y == (b))
#define IS3(v, a, b, c) (IS2(v, a, b) && (v).z == (c))
#define IS4(v, a, b, c, d) (IS3(v, a, b, c) && (v).w == (d))
