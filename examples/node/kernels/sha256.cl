// SHA-256 (FIPS 180-4) of many messages of one length, one message for each work-item.

constant uint round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

uint rotate_right(uint x, uint bits) { return (x >> bits) | (x << (32 - bits)); }

uint swap_bytes(uint x) { return (rotate_right(x, 8) & 0xff00ff00u) | (rotate_right(x, 24) & 0x00ff00ffu); }

// The big-endian word at byte `at` of the message, which is followed by a one bit and zeros.
uint padded_word(global const uchar* message, ulong length, ulong at) {
  if (length % 4 == 0 && at < length) return swap_bytes(*(global const uint*)(message + at));
  uint word = 0;
  for (ulong i = at; i < at + 4; ++i) word = word << 8 | (i < length ? message[i] : i == length ? 0x80u : 0u);
  return word;
}

// Mixes the 16 words of a block into `state`. The schedule is computed in their place.
void compress(uint* state, uint* w) {
  uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
#pragma unroll
  for (uint t = 0; t < 64; ++t) {
    if (t >= 16) {
      const uint x = w[(t - 15) % 16], y = w[(t - 2) % 16];
      w[t % 16] += (rotate_right(x, 7) ^ rotate_right(x, 18) ^ (x >> 3)) + w[(t - 7) % 16] +
                   (rotate_right(y, 17) ^ rotate_right(y, 19) ^ (y >> 10));
    }
    const uint t1 = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) + ((e & f) ^ (~e & g)) +
                    round_constants[t] + w[t % 16];
    const uint t2 = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + t1;
    d = c, c = b, b = a, a = t1 + t2;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
  state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

// `messages` starts on a multiple of four bytes, and the device is little-endian.
kernel void sha256(global const uchar* messages, ulong length, ulong count, global uint* digests) {
  const size_t id = get_global_id(0);
  if (id >= count) return;
  global const uchar* message = messages + id * length;
  uint state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  const ulong blocks = (length + 8) / 64 + 1;
  for (ulong block = 0; block < blocks; ++block) {
    uint w[16];
#pragma unroll
    for (uint i = 0; i < 16; ++i) w[i] = padded_word(message, length, block * 64 + i * 4);
    if (block + 1 == blocks) {
      w[14] = (uint)(length >> 29);
      w[15] = (uint)(length << 3);
    }
    compress(state, w);
  }
  for (uint i = 0; i < 8; ++i) digests[id * 8 + i] = swap_bytes(state[i]);
}
