'use strict';

const assert = require('node:assert/strict');
const {createHash} = require('node:crypto');
const {test} = require('node:test');

const gpu = require('gputools');

const {randomValues} = require('../../../examples/node/random.js');
const {fingerprint, testOnDevices} = require('./support.js');

const known = randomValues(1_000_003, 5n);

testOnDevices('sort gives the known answer, in place', async (device) => {
  assert.equal(known[0], 1661156108);
  const values = known.slice();
  assert.equal(await gpu.sort(values, {device}), values);
  assert.deepEqual([values[0], values.at(-1)], [10116, 4294962193]);
  assert.equal(fingerprint(values), '6ba9ee0084c2a409098162aa391de3fa92aba314a9e2459b59804e9368631138');
});

testOnDevices('sort agrees with the typed array at sizes around a transfer chunk', async (device) => {
  const random = randomValues(2 ** 21 + 1, 6n);
  for (const length of [0, 1, 2, 2 ** 20, 2 ** 21 + 1]) {
    const values = random.slice(0, length);
    assert.equal(fingerprint(await gpu.sort(values, {device})), fingerprint(random.slice(0, length).sort()));
  }
});

testOnDevices('signed numbers, zeros, infinities and NaNs sort as in JavaScript', async (device) => {
  const signed = new Int32Array(known.slice(0, 5000).buffer);
  signed.set([0, -1, 2 ** 31 - 1, -(2 ** 31)]);
  assert.deepEqual(await gpu.sort(signed.slice(), {device}), signed.sort());

  const bits = known.slice(0, 5000);
  bits.set([0xffffffff, 0xff800001, 0x7f800001, 0x7fffffff]);
  const floats = new Float32Array(bits.buffer);
  floats.set([0, -0, Infinity, -Infinity, NaN, 0, -0], 4);
  assert.deepEqual([...await gpu.sort(floats.slice(), {device})], [...floats.sort()]);
});

testOnDevices('sorting a view leaves the rest of its memory alone, shared or not', async (device) => {
  for (const memory of [new ArrayBuffer(24), new SharedArrayBuffer(24)]) {
    const whole = new Uint32Array(memory);
    whole.set([9, 8, 7, 6, 5, 4]);
    await gpu.sort(whole.subarray(1, 5), {device});
    assert.deepEqual([...whole], [9, 5, 6, 7, 8, 4]);
  }
});

testOnDevices('sort and sha256 work on a buffer that stays on the device', async (device) => {
  const buffer = await gpu.upload(Uint32Array.of(3, 1, 2), {device});
  assert.equal(await gpu.sort(buffer), buffer);
  assert.deepEqual(await buffer.read(), Uint32Array.of(1, 2, 3));
  assert.equal(Buffer.from(await gpu.sha256(buffer)).toString('hex'), fingerprint(Uint32Array.of(1, 2, 3)));
});

testOnDevices('sha256 gives the known answer for 4096 messages', async (device) => {
  const digests = await gpu.sha256(known.subarray(0, 65536), 64, {device});
  assert.equal(fingerprint(digests), '65be9cd611d2b1abdea7b533a300635e770ebfc81839f921f3d23c8dde731359');
});

testOnDevices('sha256 agrees with node:crypto at every length across two blocks', async (device) => {
  for (let length = 0; length <= 130; ++length) {
    const count = length === 0 ? 1 : 3;
    const data = Buffer.from(known.buffer, 1, length * count);
    const expected = Array.from({length: count}, (_, i) =>
      createHash('sha256').update(data.subarray(i * length, (i + 1) * length)).digest());
    assert.deepEqual(Buffer.from(await gpu.sha256(data, length, {device})), Buffer.concat(expected));
  }
  assert.equal((await gpu.sha256(new Uint8Array(0), 64, {device})).length, 0);
});

test('data that does not suit sort or sha256 is refused by name', async () => {
  const refused = (/** @type {Promise<unknown>} */ call, /** @type {string} */ message) =>
    assert.rejects(call, {code: 'invalid_argument', message});
  // @ts-expect-error: not a typed array
  await refused(gpu.sort([3, 1]), 'sort: expected a typed array or a buffer, got [ 3, 1 ]');
  // @ts-expect-error: not 32 bits wide
  await refused(gpu.sort(new Int8Array(2)), 'sort: expected Uint32Array, Int32Array or Float32Array, got Int8Array');
  // @ts-expect-error: a misspelt option
  await refused(gpu.sort(known, {devise: 0}), 'sort: no option "devise"; it has device');
  // @ts-expect-error: not a device
  await refused(gpu.sort(known, {device: 0}), 'sort: expected a device from devices(), got 0');
  await refused(gpu.sha256(new Uint8Array(10), 4), 'sha256: 10 bytes do not split into messages of 4');
  await refused(gpu.sha256(new Uint8Array(10), 0), 'sha256: 10 bytes do not split into messages of 0');
});
