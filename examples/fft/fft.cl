// One pass of a Stockham FFT of 2^log_n elements, whose root of unity is w.
#include "field.cl"

DEVICE u32 reverse_bits(u32 value, u32 bits) {
  u32 reversed = 0;
  for (u32 i = 0; i < bits; ++i) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

// w^exponent, by one multiplication. With h half of log_n, rounded up, `powers` holds w^j for each j below 2^h, and
// then w^(j * 2^h).
DEVICE Element power_of_w(GLOBAL const Element* powers, u32 log_n, u32 exponent) {
  const u32 h = (log_n + 1) / 2;
  return multiply(powers[exponent & ((1u << h) - 1)], powers[(1u << h) + (exponent >> h)]);
}

// Earlier passes made transforms of 2^done elements; this one makes them 2^degree times as long. A group has
// 2^(degree - 1) work-items, and transforms 2^degree elements in `buffer`. `twiddles` holds the first half of the
// powers of a root of order 2^max_degree.
KERNEL void fft_pass(GLOBAL const Element* source, GLOBAL Element* destination, GLOBAL const Element* twiddles,
                     GLOBAL const Element* powers, LOCAL Element* buffer, u32 log_n, u32 done, u32 degree,
                     u32 max_degree) {
  LOCAL Element* u = LOCAL_BUFFER(Element, buffer);
  const u32 group = GROUP_ID;
  const u32 item = LOCAL_ID;
  const u32 size = 1u << degree;
  const u32 k = group & ((1u << done) - 1);

  for (u32 i = item; i < size; i += size / 2) {
    Element x = source[group + (i << (log_n - degree))];
    if (k != 0) x = multiply(x, power_of_w(powers, log_n, i * k << (log_n - done - degree)));
    u[i] = x;
  }
  BARRIER();

  for (u32 stage = 0; stage < degree; ++stage) {
    const u32 gap = size >> (stage + 1);
    const u32 j = item & (gap - 1);
    const u32 first = 2 * item - j;
    const Element a = u[first];
    const Element b = u[first + gap];
    Element difference = subtract(a, b);
    if (j != 0) difference = multiply(difference, twiddles[j << (stage + max_degree - degree)]);
    u[first] = add(a, b);
    u[first + gap] = difference;
    BARRIER();
  }

  for (u32 i = item; i < size; i += size / 2) {
    destination[((group - k) << degree) + k + (i << done)] = u[reverse_bits(i, degree)];
  }
}
