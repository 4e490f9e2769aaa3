'use strict';

const assert = require('node:assert/strict');
const {join} = require('node:path');
const {test} = require('node:test');
const {setImmediate} = require('node:timers/promises');

const gpu = require('gputools');

const {source} = require('./source.js');
const {run, skip} = require('./support.js');

const lost = {code: 'invalid_argument', message: /the array's memory was detached, transferred or resized/};

/** @param {ArrayBuffer} memory */
const detach = (memory) => structuredClone(memory, {transfer: [memory]});

/**
 * How often a timer fires while `work` is pending. Work that blocked the event loop would give 0.
 * @param {() => Promise<unknown>} work
 */
async function ticksDuring(work) {
  let ticks = 0;
  const timer = setInterval(() => ++ticks, 1);
  await work().finally(() => clearInterval(timer));
  return ticks;
}

/**
 * Sorts an array of four chunks several times, and takes it away at another stage each time.
 * @param {(size: number) => ArrayBuffer} create
 * @param {(memory: ArrayBuffer) => void} takeAway
 */
async function takeAwayAtEachStage(create, takeAway) {
  const length = 3 * 2 ** 20 + 5;
  const stages = {
    'at the call': async () => {},
    'a few turns later': async () => {
      for (let turn = 0; turn < 3; ++turn) await setImmediate();
    },
    'while it is written': async (/** @type {Uint32Array} */ values) => {
      while (values[0] !== 0) await setImmediate();
    },
  };
  for (const [stage, reach] of Object.entries(stages)) {
    const memory = create(length * 4);
    const values = new Uint32Array(memory);
    values[0] = 1;
    const sorted = gpu.sort(values);
    await Promise.race([reach(values), sorted]);
    takeAway(memory);
    await assert.rejects(sorted, lost, stage);
  }
  assert.deepEqual(await gpu.sort(Uint32Array.of(2, 1)), Uint32Array.of(1, 2));
}

test('timers fire during a build, a long kernel and a large transfer', async () => {
  await gpu.bestDevice();
  const unseen = `kernel void fresh(global int* out) { *out = ${process.pid}; } // ${Date.now()}`;
  assert.ok(await ticksDuring(() => gpu.compile(unseen)) > 2);

  const program = await gpu.compile(source);
  const word = await gpu.createBuffer(Uint32Array, 1);
  await program.run('spin', 1, word, 1);
  assert.ok(await ticksDuring(() => program.run('spin', 1, word, 30_000_000)) > 2);

  const data = new Uint8Array(256 << 20);
  const buffer = await gpu.createBuffer(Uint8Array, data.length);
  assert.ok(await ticksDuring(() => buffer.write(data)) > 2);
  assert.ok(await ticksDuring(() => buffer.read(data)) > 2);
});

test('an array that is transferred while work is pending rejects the work', async () => {
  await takeAwayAtEachStage((size) => new ArrayBuffer(size), detach);
});

test('an array that shrinks or grows while work is pending rejects the work', async (t) => {
  if (!('resize' in ArrayBuffer.prototype)) return skip(t, 'resizable arrays need Node.js 20');
  const create = (/** @type {number} */ size) => new ArrayBuffer(size, {maxByteLength: size + 4});
  await takeAwayAtEachStage(create, (memory) => memory.resize(4));
  await takeAwayAtEachStage(create, (memory) => memory.resize(memory.maxByteLength));
});

test('an array that was detached before the call does not pass for an empty one', async () => {
  const values = new Uint32Array(4);
  detach(values.buffer);
  await assert.rejects(gpu.sort(values), lost);
});

test('a result array that is detached while the kernel runs rejects the run', async () => {
  const program = await gpu.compile(source);
  const out = new Uint32Array(1);
  const done = program.run('spin', 1, out, 30_000_000);
  setTimeout(() => detach(out.buffer), 5);
  await assert.rejects(done, lost);
});

for (const [scenario, sentence, status] of /** @type {const} */ ([
  ['collect', 'arrays, buffers and programs may be collected while their work is pending', 0],
  ['exit', 'the process may exit with work pending', 7],
  ['exitWhileBuilding', 'the process may exit while the driver starts or builds', 7],
  ['ignoreFailure', 'a rejection that nobody handles ends the process as usual', 1],
  ['terminate', 'a worker thread may be terminated with work pending', 0],
])) {
  test(sentence, async () => {
    const result = await run(process.execPath, ['--expose-gc', join(__dirname, 'scenarios.js'), scenario]);
    assert.equal(result.status, status, result.stderr);
    assert.equal(result.stdout, `${scenario} reached its end\n`);
  });
}
