'use strict';

// The addon beside JavaScript's own calls and a threaded CPU version. Times are medians, and every result is checked.

const assert = require('node:assert/strict');
const {parseArgs} = require('node:util');

const gpu = require('gputools');

const {randomValues} = require('../../examples/node/random.js');
const {Threads, hashShare, sharedWords} = require('./threads.js');

const messageSize = 64;

/**
 * @typedef {object} Job
 * @property {() => unknown} [prepare] Not timed.
 * @property {() => unknown} work
 * @property {() => Promise<gpu.TypedArray> | gpu.TypedArray} result
 */

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @param {gpu.TypedArray} array */
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Rows that must all give the first one's result, and are compared with its time. */
class Table {
  /** @type {{time: number, bytes: Buffer} | undefined} */
  #first;

  /** @param {string} title */
  constructor(title) {
    console.log(`\n${title.padEnd(58)}       ms   speed-up   longest wait of a 1 ms timer`);
  }

  /**
   * Runs `job` for 0.4 s, and at least three times, so that the median is never a cold run.
   * @param {string} name
   * @param {Job} job
   */
  async add(name, {prepare = () => {}, work, result}) {
    const times = [];
    const waits = [];
    const deadline = performance.now() + 400;
    while (times.length < 3 || (times.length < 21 && performance.now() < deadline)) {
      await prepare();
      let longest = 0;
      let last = performance.now();
      const tick = () => [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
      const timer = setInterval(tick, 1);
      const start = performance.now();
      await work();
      times.push(performance.now() - start);
      tick();
      clearInterval(timer);
      waits.push(longest);
      const bytes = bytesOf(await result());
      this.#first ??= {time: 0, bytes: Buffer.from(bytes)};
      assert.ok(bytes.equals(this.#first.bytes), `${name}: wrong result`);
    }
    const time = median(times);
    assert.ok(this.#first);
    this.#first.time ||= time;
    const columns = [time.toFixed(2), (this.#first.time / time).toFixed(1), median(waits).toFixed(1)];
    console.log(`  ${name.padEnd(54)}${columns.map((text) => text.padStart(11)).join('')}`);
  }
}

/**
 * @param {Uint32Array} input
 * @param {gpu.Device[]} devices
 * @param {Threads} threads
 */
async function compareSorts(input, devices, threads) {
  const table = new Table(`Sort ${input.length} values in place`);
  const on = (/** @type {Uint32Array} */ array) => ({prepare: () => array.set(input), result: () => array});
  const values = new Uint32Array(input.length);
  await table.add('Uint32Array.prototype.sort', {...on(values), work: () => values.sort()});
  const [shared, spare] = [sharedWords(input.length), sharedWords(input.length)];
  await table.add(`radix sort, ${threads.count} threads`, {...on(shared), work: () => threads.sort(shared, spare)});

  for (const device of devices) {
    const buffer = await gpu.sort(await gpu.upload(input, {device}));
    const resident = {prepare: () => buffer.write(input), result: () => buffer.read(values)};
    await table.add(`${device.backend}, transfers included`, {...on(values), work: () => gpu.sort(values, {device})});
    await table.add(`${device.backend}, the data already there`, {...resident, work: () => gpu.sort(buffer)});
    await table.add(`${device.backend}, the transfers alone`, {
      work: () => Promise.all([buffer.write(values), buffer.read(values)]),
      result: () => values,
    });
    await buffer.dispose();
  }
}

/**
 * @param {Uint8Array} data
 * @param {gpu.Device[]} devices
 * @param {Threads} threads
 */
async function compareHashes(data, devices, threads) {
  const count = data.length / messageSize;
  const table = new Table(`SHA-256 of ${count} messages of ${messageSize} bytes`);
  const shared = new Uint8Array(new SharedArrayBuffer(data.length));
  shared.set(data);
  /** @type {Uint8Array} */
  let digests = new Uint8Array(new SharedArrayBuffer(count * 32));
  const job = (/** @type {() => unknown} */ work) => ({prepare: () => digests.fill(0), work, result: () => digests});
  await table.add('node:crypto', job(() => hashShare({begin: 0, end: count, data, size: messageSize, digests})));
  await table.add(`node:crypto, ${threads.count} threads`, job(() => threads.sha256(shared, messageSize, digests)));
  for (const device of devices) {
    await table.add(`${device.backend}, transfers included`,
                    job(async () => digests = await gpu.sha256(data, messageSize, {device})));
  }
}

async function main() {
  // Other options are those of Google Benchmark, which benchmarks/run hands to every program.
  const {values} = parseArgs({strict: false, options: {'log-size': {type: 'string'}, 'help': {type: 'boolean'}}});
  const logSize = Number(values['log-size'] ?? 24);
  if (values.help || !Number.isInteger(logSize) || logSize < 6 || logSize > 28) {
    console.log('Usage: bench_node [--log-size L]\n\nSorts 2^L values, and hashes a quarter. L is 6 to 28 (24).');
    process.exitCode = values.help ? 0 : 2;
    return;
  }
  const best = await gpu.bestDevice();
  const devices = [best];
  if (best.backend === 'cuda') await best.withBackend('opencl').then((twin) => devices.push(twin), () => {});
  console.log(`${best.name}, Node.js ${process.version}`);

  const input = randomValues(2 ** logSize, 5n);
  const threads = new Threads();
  try {
    await compareSorts(input, devices, threads);
    await compareHashes(new Uint8Array(input.buffer, 0, input.length), devices, threads);
  } finally {
    await threads.close();
  }
}

main();
