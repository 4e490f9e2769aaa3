'use strict';

const {native} = require('./native.js');

/** @import {HostArray} from './checks.js' */
/** @import {Handle} from './native.js' */
/** @typedef {{handle: Handle, bytes: Uint8Array}} Chunk */

// The most that is copied in one turn of the event loop: about half a millisecond's worth.
const chunkSize = 4 << 20;

// The library transfers data inside a run of some program, and any will do.
const carrierSource = 'kernel void nothing(int unused) {}';

/** Runs jobs one at a time, in the order in which they were added. */
class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template T
   * @param {() => Promise<T>} job
   */
  add(job) {
    const done = this.#last.then(job);
    this.#last = done.then(() => {}, () => {});
    // A promise of its own, so that Node still reports a failure that the caller ignores.
    return done.then();
  }
}

/**
 * Calls `make` on first need, and again only if it failed.
 * @template T
 * @param {() => Promise<T>} make
 */
function lazily(make) {
  /** @type {Promise<T> | undefined} */
  let made;
  return () => made ??= make().catch((error) => {
    made = undefined;
    throw error;
  });
}

/**
 * What the package keeps for one device. Its methods are for use inside a job of `queue`, so that calls take effect in
 * order, and hold only one thread of the pool that Node also needs for files.
 *
 * Only the JavaScript thread touches a typed array, one chunk at a time. While it fills or empties one pinned chunk,
 * the device works on the other.
 */
class Context {
  queue = new Queue();

  /** @param {Handle} device */
  constructor(device) {
    this.device = device;
    this.hasher = lazily(async () => (await native.compile(device, native.sha256Source, [], [])).handle);
    this.carrier = lazily(async () => (await native.compile(device, carrierSource, [], [])).handle);
    this.chunks = lazily(async () => [await this.#createChunk(), await this.#createChunk()]);
  }

  /** @returns {Promise<Chunk>} */
  async #createChunk() {
    const {handle, memory} = await native.createChunk(this.device, chunkSize);
    return {handle, bytes: new Uint8Array(memory)};
  }

  /**
   * @param {number} size In bytes.
   */
  async allocate(size, zeroed = false) {
    return native.allocate(await this.carrier(), size, zeroed);
  }

  /**
   * Calls `job` with a way to allocate memory that is released when it ends.
   * @template T
   * @param {(allocate: (size: number) => Promise<Handle>) => Promise<T>} job
   */
  async withTemporaries(job) {
    /** @type {Handle[]} */
    const temporaries = [];
    try {
      return await job(async (size) => {
        const memory = await this.allocate(size);
        temporaries.push(memory);
        return memory;
      });
    } finally {
      await Promise.all(temporaries.map(native.release));
    }
  }

  /**
   * @param {HostArray} from
   * @param {Handle} to
   * @param {number} offset In bytes.
   */
  async upload(from, to, offset = 0) {
    const carrier = await this.carrier();
    const chunks = await this.chunks();
    let inFlight;
    for (let at = 0, turn = 0; at < from.byteLength; at += chunkSize, turn ^= 1) {
      const size = Math.min(chunkSize, from.byteLength - at);
      try {
        chunks[turn].bytes.set(from.bytes(at, size));
      } finally {
        await inFlight;
      }
      inFlight = native.upload(carrier, chunks[turn].handle, to, offset + at, size);
    }
    await inFlight;
  }

  /**
   * @param {Handle} from
   * @param {HostArray} to
   * @param {number} offset In bytes.
   */
  async download(from, to, offset = 0) {
    const carrier = await this.carrier();
    const chunks = await this.chunks();
    const sizeAt = (/** @type {number} */ at) => Math.min(chunkSize, to.byteLength - at);
    const fetch = (/** @type {number} */ at, /** @type {Chunk} */ chunk) =>
      at < to.byteLength ? native.download(carrier, chunk.handle, from, offset + at, sizeAt(at)) : undefined;
    await fetch(0, chunks[0]);
    for (let at = 0, turn = 0; at < to.byteLength; at += chunkSize, turn ^= 1) {
      const inFlight = fetch(at + chunkSize, chunks[turn ^ 1]);
      try {
        to.bytes(at, sizeAt(at)).set(chunks[turn].bytes.subarray(0, sizeAt(at)));
      } finally {
        await inFlight;
      }
    }
  }
}

module.exports = {Context, Queue, lazily};
