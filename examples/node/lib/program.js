'use strict';

const {checkOptions, mismatch} = require('./checks.js');
const {Queue} = require('./context.js');
const {bestDevice, contextOf, onDevice} = require('./device.js');
const {hostRanges, toArgument, toGrid} = require('./launch.js');
const {native} = require('./native.js');

/** @import * as api from '../index.js' */
/** @import {HostArray} from './checks.js' */
/** @import {Argument, ProgramInfo} from './native.js' */

/** @implements {api.Program} */
class Program {
  #info;

  /**
   * @param {api.Device} device
   * @param {ProgramInfo} info
   */
  constructor(device, info) {
    this.#info = info;
    this.device = device;
    this.kernelNames = Object.freeze(info.kernels.map(({name}) => name));
    this.fromCache = info.fromCache;
    this.log = info.log;
    Object.freeze(this);
  }

  /** @type {api.Program['run']} */
  async run(name, grid, ...values) {
    if (typeof name !== 'string') throw mismatch('run', 'the name of a kernel', name);
    const shape = toGrid(`kernel "${name}", grid`, grid);
    const args = values.map((value, place) => toArgument(`kernel "${name}", argument ${place}`, value, this.device));
    const ranges = hostRanges(args, this.#info.kernels.find((kernel) => kernel.name === name)?.writes ?? []);

    await onDevice('run', this.device, (context) => context.withTemporaries(async (allocate) => {
      const results = [];
      for (const {array, places, written} of ranges) {
        const handle = await allocate(array.byteLength);
        await context.upload(array, handle);
        for (const place of places) args[place] = {type: /** @type {HostArray} */ (args[place]).type.name, handle};
        if (written) results.push({array, handle});
      }
      await native.launch(this.#info.handle, name, shape, /** @type {Argument[]} */ (args));
      for (const {array, handle} of results) await context.download(handle, array);
    }));
  }
}

// Builds have a queue of their own: they hold up no device, and cannot take all the threads of Node's pool.
const builds = new Queue();

/** @type {typeof api.compile} */
async function compile(source, options = {}) {
  if (typeof source !== 'string') throw mismatch('compile', 'OpenCL C source as a string', source);
  checkOptions('compile', options, ['device', 'defines', 'flags']);
  const {defines = {}, flags = []} = options;
  if (typeof defines !== 'object' || defines === null || Array.isArray(defines)) {
    throw mismatch('compile, defines', 'an object of names and values', defines);
  }
  const macros = Object.entries(defines).map(([name, value]) => {
    if (['string', 'number', 'bigint'].includes(typeof value)) return [name, String(value)];
    throw mismatch(`compile, define ${name}`, 'a string or a number', value);
  });
  if (!Array.isArray(flags) || Array.from(flags).some((flag) => typeof flag !== 'string')) {
    throw mismatch('compile, flags', 'an array of strings', flags);
  }
  const words = Array.from(flags);
  const device = options.device ?? await bestDevice();
  const context = contextOf('compile', device);
  return new Program(device, await builds.add(() => native.compile(context.device, source, macros, words)));
}

module.exports = {compile};
