'use strict';

const {DeviceBuffer, memoryOf} = require('./buffer.js');
const {HostArray, checkCount, checkOptions, failure} = require('./checks.js');
const {contextOf, onDevice} = require('./device.js');
const {native} = require('./native.js');

/** @import * as api from '../index.js' */
/** @import {Context} from './context.js' */
/** @import {Handle} from './native.js' */

const digestSize = 32;

/**
 * The data of a ready-made call, whether it is on the host or on a device.
 */
class Input {
  /**
   * @param {string} where
   * @param {unknown} data
   * @param {api.DeviceOption} options
   */
  constructor(where, data, options) {
    checkOptions(where, options, ['device']);
    if (options.device) contextOf(where, options.device);
    this.where = where;
    this.data = data instanceof DeviceBuffer ? data : new HostArray(where, data, 'a typed array or a buffer');
    this.device = options.device ?? (data instanceof DeviceBuffer ? data.device : undefined);
    this.source = this.data instanceof DeviceBuffer ? memoryOf(where, this.data, this.device) : this.data;
  }

  /**
   * Queues `job`, which is given the data in device memory.
   * @param {(context: Context, memory: Handle, allocate: (size: number) => Promise<Handle>) => Promise<void>} job
   */
  use(job) {
    return onDevice(this.where, this.device, (context) => context.withTemporaries(async (allocate) => {
      if (!(this.source instanceof HostArray)) return job(context, this.source, allocate);
      const memory = await allocate(this.source.byteLength);
      await context.upload(this.source, memory);
      return job(context, memory, allocate);
    }));
  }
}

/** @type {typeof api.sort} */
async function sort(data, options = {}) {
  const input = new Input('sort', data, options);
  const type = input.data.type.name;
  if (!['Uint32Array', 'Int32Array', 'Float32Array'].includes(type)) {
    throw failure(`sort: expected Uint32Array, Int32Array or Float32Array, got ${type}`);
  }
  await input.use(async (context, memory) => {
    await native.sort(context.device, memory, type);
    if (input.source instanceof HostArray) await context.download(memory, input.source);
  });
  return data;
}

/** @type {typeof api.sha256} */
async function sha256(data, messageLength, options = {}) {
  const input = new Input('sha256', data, options);
  const {byteLength} = input.data;
  const length = checkCount('sha256, messageLength', messageLength ?? byteLength);
  const count = length === 0 && byteLength === 0 ? 1 : byteLength / length;
  if (!Number.isInteger(count)) throw failure(`sha256: ${byteLength} bytes do not split into messages of ${length}`);

  const digests = new Uint8Array(count * digestSize);
  await input.use(async (context, memory, allocate) => {
    const result = await allocate(digests.length);
    await native.launch(await context.hasher(), 'sha256', {kind: 'cover', extent: [count], group: [64]},
                        [{type: 'Uint8Array', handle: memory}, length, count, {type: 'Uint32Array', handle: result}]);
    await context.download(result, new HostArray('sha256', digests));
  });
  return digests;
}

module.exports = {sha256, sort};
