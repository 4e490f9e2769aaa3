'use strict';

const {mismatch} = require('./checks.js');
const {Context, lazily} = require('./context.js');
const {native} = require('./native.js');

/** @import * as api from '../index.js' */
/** @import {DeviceInfo} from './native.js' */

/** @type {Map<api.Device, Context>} */
const contexts = new Map();

/** @implements {api.Device} */
class Device {
  /** @param {DeviceInfo} info */
  constructor(info) {
    this.name = info.name;
    this.backend = info.backend;
    this.isGpu = info.isGpu;
    this.memory = info.memory;
    this.computeUnits = info.computeUnits;
    Object.freeze(this);
  }

  /**
   * @param {'cuda' | 'opencl'} backend
   * @returns {Promise<api.Device>}
   */
  async withBackend(backend) {
    if (typeof backend !== 'string') throw mismatch('withBackend', '"cuda" or "opencl"', backend);
    return deviceFor(await native.withBackend(contextOf('withBackend', this).device, backend));
  }
}

/**
 * One object for each device, so that `===` compares them.
 * @param {DeviceInfo} info
 * @returns {api.Device}
 */
function deviceFor(info) {
  for (const [device, context] of contexts) {
    if (native.sameDevice(context.device, info.handle)) return device;
  }
  const device = new Device(info);
  contexts.set(device, new Context(info.handle));
  return device;
}

/**
 * @param {string} where
 * @param {api.Device} device
 */
function contextOf(where, device) {
  const context = contexts.get(device);
  if (!context) throw mismatch(where, 'a device from devices()', device);
  return context;
}

/** @type {typeof api.devices} */
async function devices() {
  return (await native.allDevices()).map(deviceFor);
}

/** @type {api.Device | undefined} */
let best;

/** @type {typeof api.bestDevice} */
const bestDevice = lazily(async () => best = deviceFor(await native.bestDevice()));

/**
 * Queues `job` on `device`, or on the best one. Once that is known the job takes its place in the queue at once.
 * @template T
 * @param {string} where
 * @param {api.Device | undefined} device
 * @param {(context: Context, device: api.Device) => Promise<T>} job
 * @returns {Promise<T>}
 */
async function onDevice(where, device, job) {
  const chosen = device ?? best ?? await bestDevice();
  const context = contextOf(where, chosen);
  return context.queue.add(() => job(context, chosen));
}

module.exports = {bestDevice, contextOf, devices, onDevice};
