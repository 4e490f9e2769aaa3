'use strict';

/**
 * The top 32 bits of each of `length` draws of splitmix64.
 * @param {number} length
 * @param {bigint} seed
 */
function randomValues(length, seed) {
  const values = new Uint32Array(length);
  // Bigints that go straight into a 64-bit array are computed in registers, and wrap as the algorithm requires.
  const state = BigUint64Array.of(seed, 0n);
  const top = new DataView(new ArrayBuffer(8));
  for (let i = 0; i < length; ++i) {
    state[0] = BigInt.asUintN(64, state[0] + 0x9e3779b97f4a7c15n);
    state[1] = BigInt.asUintN(64, (state[0] ^ (state[0] >> 30n)) * 0xbf58476d1ce4e5b9n);
    state[1] = BigInt.asUintN(64, (state[1] ^ (state[1] >> 27n)) * 0x94d049bb133111ebn);
    top.setBigUint64(0, state[1] ^ (state[1] >> 31n));
    values[i] = top.getUint32(0);
  }
  return values;
}

module.exports = {randomValues};
