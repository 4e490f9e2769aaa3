#define DEEPER(x) x x
#ifndef AGAIN
#define AGAIN "self.cl"
#include AGAIN
#endif
#pragma push_macro("DEEPER")
#pragma once
kernel void broken(global int* out) { *out = ((((DEEPER(DEEPER(-)) 1??/
)))) @ 'x; /* open
