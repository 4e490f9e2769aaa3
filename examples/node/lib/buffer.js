'use strict';

const {HostArray, checkClass, checkCount, checkOptions, failure, mismatch} = require('./checks.js');
const {onDevice} = require('./device.js');
const {native} = require('./native.js');

/** @import * as api from '../index.js' */
/** @import {Handle} from './native.js' */

/**
 * The memory of each buffer that has not been disposed of.
 * @type {WeakMap<DeviceBuffer, Handle>}
 */
const memories = new WeakMap();

/**
 * @param {string} where
 * @param {DeviceBuffer} buffer
 * @param {api.Device} device The one that is to use it.
 */
function memoryOf(where, buffer, device = buffer.device) {
  const memory = memories.get(buffer);
  if (!memory) throw failure(`${where}: the buffer was disposed of`);
  if (device !== buffer.device) {
    const describe = (/** @type {api.Device} */ {name, backend}) => `${name} (${backend})`;
    throw failure(`${where}: expected a buffer on ${describe(device)}, got one on ${describe(buffer.device)}`);
  }
  return memory;
}

/** @implements {api.DeviceBuffer} */
class DeviceBuffer {
  /**
   * @param {api.Device} device
   * @param {api.TypedArrayClass} type
   * @param {number} length
   * @param {Handle} memory
   */
  constructor(device, type, length, memory) {
    this.device = device;
    this.type = type;
    this.length = length;
    this.byteLength = length * type.BYTES_PER_ELEMENT;
    memories.set(this, memory);
    Object.freeze(this);
  }

  /**
   * @param {api.TypedArray} data
   */
  async write(data, offset = 0) {
    const memory = memoryOf('write', this);
    const array = this.#fitting('write', data, offset);
    await onDevice('write', this.device, (context) => context.upload(array, memory, offset * data.BYTES_PER_ELEMENT));
  }

  /**
   * @param {api.TypedArray} [into]
   */
  async read(into, offset = 0) {
    const memory = memoryOf('read', this);
    const out = into ?? new this.type(Math.max(this.length - checkCount('read, offset', offset), 0));
    const array = this.#fitting('read', out, offset);
    await onDevice('read', this.device, (context) => context.download(memory, array, offset * out.BYTES_PER_ELEMENT));
    return out;
  }

  async dispose() {
    const memory = memories.get(this);
    memories.delete(this);
    if (memory) await onDevice('dispose', this.device, () => native.release(memory));
  }

  /**
   * @param {string} where
   * @param {api.TypedArray} data
   * @param {number} offset
   */
  #fitting(where, data, offset) {
    const array = new HostArray(where, data, this.type.name);
    if (array.type !== this.type) throw mismatch(where, this.type.name, data);
    if (checkCount(`${where}, offset`, offset) + array.length > this.length) {
      throw failure(`${where}: ${array.length} elements at offset ${offset} do not fit in a buffer of ${this.length}`,
                    'out_of_range');
    }
    return array;
  }
}

/**
 * @param {api.TypedArrayClass} type
 * @param {number} length
 * @param {api.DeviceOption} options
 */
async function createBuffer(type, length, options = {}) {
  const size = checkCount('createBuffer, length', length) * checkClass('createBuffer', type).BYTES_PER_ELEMENT;
  checkOptions('createBuffer', options, ['device']);
  return onDevice('createBuffer', options.device, async (context, device) => {
    return new DeviceBuffer(device, type, length, await context.allocate(size, true));
  });
}

/**
 * @param {api.TypedArray} data
 * @param {api.DeviceOption} options
 */
async function upload(data, options = {}) {
  const array = new HostArray('upload', data);
  checkOptions('upload', options, ['device']);
  return onDevice('upload', options.device, async (context, device) => {
    const memory = await context.allocate(array.byteLength);
    try {
      await context.upload(array, memory);
    } catch (error) {
      await native.release(memory);
      throw error;
    }
    return new DeviceBuffer(device, array.type, array.length, memory);
  });
}

module.exports = {DeviceBuffer, createBuffer, memoryOf, upload};
