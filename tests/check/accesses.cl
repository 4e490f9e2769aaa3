// Each CASE is in bounds when `off` is 0. When it is 1, the case has one fault, which the comment on its line describes.
// `in` and `out` have 8 elements, `table` 4, `bodies` 2, `shared` 4 and `none` is null.
#define CASE(code) case __LINE__: { code; } break;

typedef struct { float mass; int cells[3]; } Body;
typedef struct { global int* data; } View;

constant int primes[3] = {2, 3, 5};

int last(const global int* from, int off) { return from[7 + off]; }  // read of in[8], which has 8 elements
global int* middle(global int* whole) { return whole + 4; }
void advance(global int** pointer, int by) { *pointer += by; }
void clear(int* own, int off) { own[2 + off] = 0; }  // write to own[3], which has 3 elements

kernel void access(int line, int off, const global int* in, global int* out, constant int* table, global Body* bodies,
                   local int* shared, global int* none) {
  local int tile[2][4];
  int own[3] = {1, 2, 3};
  switch (line) {
    CASE(out[7 + off] = 1)                   // write to out[8], which has 8 elements
    CASE(out[0] = in[-off])                  // read of in[-1], which has 8 elements
    CASE(out[0] = *(in + 9 - 2 + off))       // read of in[8], which has 8 elements
    CASE(out[7 + off] += 2)                  // write to out[8], which has 8 elements
    CASE(out[7 + 1000000000 * off]++)        // write to out[1000000007], which has 8 elements
    CASE(out[0] = table[3 + off])            // read of table[4], which has 4 elements
    CASE(out[0] = primes[2 + off])           // read of primes[3], which has 3 elements
    CASE(if (off) none[0] = 1)               // write to none[0], which has 0 elements
    CASE(global int* p = 0; if (off) *p = 1) // write through a null pointer

    CASE(global int* p = out; for (int i = 0; i < 8 + off; ++i) *p++ = i)  // write to out[8], which has 8 elements
    CASE(const global int* p = out; if (line) p = in; out[0] = p[7 + off]) // read of in[8], which has 8 elements
    CASE(out[0] = (line < 0 ? in : out)[7 + off])                          // read of out[8], which has 8 elements
    CASE(((global uchar*)out)[31 + off] = 1)                               // write to out[8], which has 8 elements
    CASE(((global int4*)out)[1 + off].yz = 1)                              // write to out[8], which has 8 elements
    CASE(middle(out)[3 + off] = 1)                                         // write to out[8], which has 8 elements
    case 10: out[0] = last(in, off); break;
    case 13: clear(own, off); break;

    CASE(View view = {out}; view.data[off ? 1 << 29 : 7] = 1)              // write through a pointer to no known object
    CASE(global int* p = out; advance(&p, off ? 1 << 29 : 7); out[0] = *p) // read through a pointer to no known object
    CASE(out[0] = *(constant int*)((size_t)primes + (off ? 1 << 29 : 8)))  // read through a pointer to no known object
    CASE(*(local int*)((size_t)tile + (off ? 1 << 29 : 28)) = 1)           // write through a pointer to no known object
    CASE(struct { int* data; } view = {own}; view.data[off ? 1 << 29 : 2] = 1) // write through a pointer to no known object

    CASE(bodies[1 + off].mass = 1)           // write to bodies[2], which has 2 elements
    CASE(bodies->cells[2 + off] = 1)         // write to bodies[].cells[3], which has 3 elements
    CASE(bodies[0] = bodies[1 + off])        // read of bodies[2], which has 2 elements
    CASE(shared[3 + off] = 1)                // write to shared[4], which has 4 elements
    CASE(tile[0][3 + off] = 1)               // write to tile[][4], which has 4 elements
    CASE(tile[1 + off][0] = 1)               // write to tile[2], which has 2 elements
    CASE((&tile[0][0])[7 + off] = 1)         // write to tile[8], which has 8 elements
    CASE(out[0] = own[2 + off])              // read of own[3], which has 3 elements
    CASE(out[0] = (&line)[off])              // read of line[1], which has 1 element

    CASE(out[0] = vload4(1, in + off).w)                 // read of in[8], which has 8 elements
    CASE(vstore3((int3)1, 1, out + 2 + off))             // write to out[8], which has 8 elements
    CASE(vstore_half(1.0f, 15 + off, (global half*)out)) // write to out[8], which has 8 elements
    CASE(out[0] = vloada_half3(3 + off, (const global half*)in).x) // read of in[8], which has 8 elements
    CASE(atomic_add(out + 7 + off, 1))                   // write to out[8], which has 8 elements
    CASE(atomic_inc(&shared[3 + off]))                   // write to shared[4], which has 4 elements
    CASE(frexp(1.5f, own + 2 + off))                     // write to own[3], which has 3 elements
  }
}

kernel void copy(int line, int off, const global int* in, global int* out, constant int* table, global Body* bodies,
                 local int* shared, global int* none) {
  event_t done = async_work_group_copy(shared, in, 4 + (line == __LINE__ && off), 0);  // write to shared[4], which has 4 elements
  done = async_work_group_strided_copy(shared, in + 1 + (line == __LINE__ && off), 4, 2, done);  // read of in[8], which has 8 elements
  wait_group_events(1, &done);
}
