'use strict';

// Each of these needs a process of its own. safety.test.js names one on the command line, and sees how it ends.

const assert = require('node:assert/strict');
const {once} = require('node:events');
const {writeSync} = require('node:fs');
const {setTimeout} = require('node:timers/promises');
const {Worker, isMainThread, parentPort} = require('node:worker_threads');

const {source} = require('./source.js');

// Not at the top, so that in `terminate` the workers are the addon's only users.
const load = () => require('gputools');

const scenario = process.argv[2];
const reachEnd = () => writeSync(1, `${scenario} reached its end\n`);

/** Leaves builds, kernels and transfers pending for as long as the thread lives. */
async function keepBusy() {
  const gpu = load();
  const program = await gpu.compile(source);
  await program.run('spin', 1, new Uint32Array(1), 1);
  const repeat = async (/** @type {() => Promise<unknown>} */ work) => {
    for (;;) await work();
  };
  repeat(() => gpu.compile(source));
  repeat(() => program.run('spin', 1, new Uint32Array(3 << 20), 2_000_000));
  repeat(() => program.run('missing', 1).catch(() => {}));
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async collect() {
    const gpu = load();
    const start = async () => {
      const program = await gpu.compile(source);
      const [a, sum] = [await gpu.upload(Uint32Array.of(1, 2)), await gpu.createBuffer(Uint32Array, 2)];
      const sorted = gpu.sort(new Uint32Array(1 << 21)).then(() => {});
      return [sum.write(Uint32Array.of(10, 20)), program.run('add', 2, 2, a, sum, sum), sorted, sum.read()];
    };
    const pending = await start();
    const collector = setInterval(() => globalThis.gc?.(), 1);
    assert.deepEqual((await Promise.all(pending)).at(-1), Uint32Array.of(11, 22));
    clearInterval(collector);
    reachEnd();
  },

  async exit() {
    await keepBusy();
    await setTimeout(20);
    reachEnd();
    process.exit(7);
  },

  async exitWhileBuilding() {
    const gpu = load();
    gpu.compile(`kernel void fresh(global int* out) { *out = ${process.pid}; } // ${Date.now()}`);
    await gpu.bestDevice();
    await setTimeout(5);
    reachEnd();
    process.exit(7);
  },

  async ignoreFailure() {
    (await load().compile(source)).run('missing', 1);
    reachEnd();
  },

  async terminate() {
    for (const delay of [0, 3, 20]) {
      const worker = new Worker(__filename);
      await once(worker, 'message');
      await setTimeout(delay);
      await worker.terminate();
    }
    assert.deepEqual(await load().sort(Uint32Array.of(2, 1)), Uint32Array.of(1, 2));
    reachEnd();
  },
};

if (isMainThread) {
  scenarios[scenario]();
} else {
  keepBusy().then(() => parentPort?.postMessage('busy'));
}
