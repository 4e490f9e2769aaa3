'use strict';

const assert = require('node:assert/strict');
const {test} = require('node:test');

const gpu = require('gputools');

const {source} = require('./source.js');
const {everyDevice, skip, testOnDevices} = require('./support.js');

const u32 = Uint32Array.of.bind(Uint32Array);

test('devices are listed best first, each as one object', async () => {
  const [first] = await gpu.devices();
  assert.ok(first.name && first.memory > 0 && first.computeUnits > 0);
  assert.equal((await gpu.devices())[0], first);
  assert.equal(await first.withBackend(first.backend), first);
  if (process.env.GPUTOOLS_REQUIRE_GPU === '1') {
    const backends = (await everyDevice()).filter(({isGpu}) => isGpu).map(({backend}) => backend);
    assert.deepEqual(new Set(backends), new Set(['cuda', 'opencl']));
  }
});

testOnDevices('a kernel reads and writes typed arrays', async (device) => {
  const program = await gpu.compile(source, {device});
  assert.deepEqual(program.kernelNames, ['add', 'numbers', 'reverse', 'shape', 'spin']);
  const a = u32(1, 2, 3, 4);
  const sum = new Uint32Array(4);
  await program.run('add', 4, 4, a, u32(5, 6, 7, 8), sum);
  assert.deepEqual(sum, u32(6, 8, 10, 12));
  await program.run('add', 4, 4, a, a, a);
  assert.deepEqual(a, u32(2, 4, 6, 8));
  await program.run('add', 0, 0, u32(), u32(), u32());
});

testOnDevices('buffers stay on the device, and calls take effect in order without await', async (device) => {
  const program = await gpu.compile(source, {device});
  const step = await gpu.upload(u32(1, 2, 3, 4), {device});
  const total = await gpu.createBuffer(Uint32Array, 4, {device});
  const [, , first, , , second] = await Promise.all([
    program.run('add', 4, 4, total, step, total),
    program.run('add', 4, 4, total, step, total),
    total.read(),
    step.write(u32(30, 40), 2),
    program.run('add', 4, 4, total, step, total),
    total.read(new Uint32Array(3), 1),
    total.dispose(),
  ]);
  assert.deepEqual([first, second], [u32(2, 4, 6, 8), u32(6, 36, 48)]);
  await assert.rejects(total.read(), {message: 'read: the buffer was disposed of'});
  await assert.rejects(program.run('add', 4, 4, step, step, total), /argument 3: the buffer was disposed of/);
  await total.dispose();
});

testOnDevices('numbers, bigints, booleans and null become the types of their parameters', async (device) => {
  const program = await gpu.compile(source, {device});
  const out = new BigInt64Array(6);
  await program.run('numbers', 1, out, -7, 2.25, 2 ** 53, 2n ** 64n - 1n, true, null);
  assert.deepEqual([...out], [-7n, 9n, 2n ** 53n, -1n, 1n, 1n]);
  await program.run('numbers', 1, out, -0, 3, -(2n ** 63n), 2 ** 63, false, new Int32Array(1));
  assert.deepEqual([...out], [0n, 12n, -(2n ** 63n), -(2n ** 63n), 0n, 0n]);
});

testOnDevices('a grid is exact, covering or counted in groups', async (device) => {
  const program = await gpu.compile(source, {device});
  const shape = async (/** @type {gpu.Grid} */ grid) => {
    const out = new Uint32Array(6);
    await program.run('shape', grid, out);
    return [...out];
  };
  assert.deepEqual((await shape([7, 3, 2])).slice(0, 3), [7, 3, 2]);
  assert.deepEqual(await shape({cover: [7, 3], groupSize: [4, 2]}), [8, 4, 1, 4, 2, 1]);
  assert.deepEqual(await shape({groups: [3, 5], groupSize: [4, 2]}), [12, 10, 1, 4, 2, 1]);
});

testOnDevices('a local buffer is shared by a work-group', async (device) => {
  const program = await gpu.compile(source, {device});
  const data = Float32Array.of(1, 2, 3, 4);
  await program.run('reverse', {groups: 1, groupSize: 4}, data, gpu.local(Float32Array, 4));
  assert.deepEqual(data, Float32Array.of(4, 3, 2, 1));
});

testOnDevices('a wrong argument rejects with the message of the library, and changes nothing', async (device) => {
  const program = await gpu.compile(source, {device});
  const a = u32(1, 2, 3, 4);
  await assert.rejects(program.run('add', 4, 4, a, new Float32Array(4), a), {
    code: 'invalid_argument',
    message: 'kernel "add", argument 2 (b): expected global const uint*, got Buffer<float>',
  });
  for (const n of [-1, 2 ** 32, 0.5, NaN, a]) {
    await assert.rejects(program.run('add', 4, n, a, a, a), {code: 'invalid_argument', message: /argument 0 \(n\)/});
  }
  await assert.rejects(program.run('add', 4, 4, a, a), {code: 'invalid_argument', message: /kernel "add"/});
  await assert.rejects(program.run('ad', 4), {code: 'kernel_not_found', message: /no kernel "ad" in this program/});
  assert.deepEqual(a, u32(1, 2, 3, 4));
});

test('what the library cannot be handed is rejected by name, and never thrown', async () => {
  const program = await gpu.compile(source);
  const a = u32(1, 2, 3, 4);
  const buffer = await gpu.upload(a);
  // @ts-expect-error: an array is not a typed array
  await assert.rejects(program.run('add', 4, 4, [1], a, a), /argument 1: expected a number, .* got \[ 1 \]/);
  await assert.rejects(program.run('add', 4, 2n ** 64n, a, a, a), /argument 0: expected a bigint that fits/);
  await assert.rejects(program.run('add', 2, 2, a.subarray(1), a, a), /it is written, and overlaps argument 1/);
  await assert.rejects(program.run('add', -1), /grid: expected a whole number that is not negative, got -1/);
  await assert.rejects(program.run('add', [1, 1, 1, 1]), /grid: expected one to three dimensions/);
  // @ts-expect-error: groups need a size
  await assert.rejects(program.run('add', {groups: 1}), /grid, groupSize: expected a whole number/);
  // @ts-expect-error: not the buffer's type
  await assert.rejects(buffer.write(new Float32Array(1)), /write: expected Uint32Array, got Float32Array/);
  await assert.rejects(buffer.write(a, 1), {code: 'out_of_range', message: /4 elements at offset 1 do not fit/});
  await assert.rejects(gpu.createBuffer(Float64Array, 2 ** 50), {code: 'out_of_memory'});
  // @ts-expect-error: not text
  await assert.rejects(gpu.compile(42), /compile: expected OpenCL C source as a string, got 42/);
});

test('a buffer of another device is refused', async (t) => {
  const [one, other] = await everyDevice();
  if (!other) return skip(t, 'there is only one device');
  const program = await gpu.compile(source, {device: one});
  const buffer = await gpu.createBuffer(Uint32Array, 6, {device: other});
  await assert.rejects(program.run('shape', 1, buffer), /argument 0: expected a buffer on .* got one on /);
});

test('defines reach the compiler, and a build error carries its log', async () => {
  const text = 'kernel void answer(global int* out) { *out = ANSWER; }';
  await assert.rejects(gpu.compile(text), {code: 'build_failed', log: /ANSWER/});
  const out = new Int32Array(1);
  await (await gpu.compile(text, {defines: {ANSWER: 42}})).run('answer', 1, out);
  assert.equal(out[0], 42);
});
