#include "header.h"
#define JOIN(a, b) a##b
#define TEXT(...) #__VA_ARGS__
#define LOOP(n, body...) _Pragma(TEXT(unroll n)) for (int i = 0; i < n; ++i) { body; }
#if defined(cl_khr_fp64) && (WIDTH << 1) / 'a' ? 0 : 1u
typedef JOIN(float, 4) real;
#elif !defined real
#error no type
#endif
#line 40 "other.cl"
kernel void min(global real* x) <% LOOP(WIDTH, x[i] = min(x[i], M_PI_F) + __LINE__) %>
