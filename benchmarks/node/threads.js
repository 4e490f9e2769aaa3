'use strict';

// The rivals on every core: a radix sort and node:crypto, on worker threads that share their memory.

const crypto = require('node:crypto');
const {once} = require('node:events');
const {availableParallelism} = require('node:os');
const {Worker, parentPort} = require('node:worker_threads');

/** @typedef {{begin: number, end: number}} Share */

/**
 * @param {number} length
 */
const sharedWords = (length) => new Uint32Array(new SharedArrayBuffer(length * 4));

/**
 * Hashes a share of the messages.
 * @param {Share & {data: Uint8Array, size: number, digests: Uint8Array}} job
 */
function hashShare({begin, end, data, size, digests}) {
  for (let i = begin; i < end; ++i) {
    const message = data.subarray(i * size, (i + 1) * size);
    digests.set(crypto.hash ? crypto.hash('sha256', message, 'buffer') :
        crypto.createHash('sha256').update(message).digest(), i * 32);
  }
}

/** @type {Record<string, (job: any) => Uint32Array | void>} */
const steps = {
  /** @param {Share & {from: Uint32Array, shift: number}} job */
  count({begin, end, from, shift}) {
    const counts = new Uint32Array(256);
    for (let i = begin; i < end; ++i) ++counts[(from[i] >>> shift) & 255];
    return counts;
  },

  /** @param {Share & {from: Uint32Array, to: Uint32Array, shift: number, next: Uint32Array}} job */
  scatter({begin, end, from, to, shift, next}) {
    for (let i = begin; i < end; ++i) to[next[(from[i] >>> shift) & 255]++] = from[i];
  },

  hash: hashShare,
};

class Threads {
  #workers = Array.from({length: availableParallelism()}, () => new Worker(__filename));

  get count() {
    return this.#workers.length;
  }

  /**
   * Gives each thread its share of 0..n-1, and waits for their answers.
   * @param {string} step
   * @param {number} n
   * @param {(thread: number) => object} jobOf
   * @returns {Promise<Uint32Array[]>}
   */
  #share(step, n, jobOf) {
    const boundary = (/** @type {number} */ thread) => Math.floor(n * thread / this.count);
    return Promise.all(this.#workers.map(async (worker, thread) => {
      worker.postMessage({step, begin: boundary(thread), end: boundary(thread + 1), ...jobOf(thread)});
      return (await once(worker, 'message'))[0];
    }));
  }

  /**
   * @param {Uint32Array} from Shared; sorted in place.
   * @param {Uint32Array} to Shared scratch space of the same size.
   */
  async sort(from, to) {
    for (let shift = 0; shift < 32; shift += 8, [from, to] = [to, from]) {
      const counts = await this.#share('count', from.length, () => ({from, shift}));
      let position = 0;
      for (let digit = 0; digit < 256; ++digit) {
        for (const row of counts) [row[digit], position] = [position, position + row[digit]];
      }
      await this.#share('scatter', from.length, (thread) => ({from, to, shift, next: counts[thread]}));
    }
  }

  /**
   * @param {Uint8Array} data Shared.
   * @param {number} size
   * @param {Uint8Array} digests Shared.
   */
  async sha256(data, size, digests) {
    await this.#share('hash', data.length / size, () => ({data, size, digests}));
  }

  close() {
    return Promise.all(this.#workers.map((worker) => worker.terminate()));
  }
}

parentPort?.on('message', (job) => parentPort?.postMessage(steps[job.step](job)));

module.exports = {Threads, hashShare, sharedWords};
