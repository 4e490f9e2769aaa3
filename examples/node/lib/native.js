'use strict';

/** @typedef {{readonly __handle: unique symbol}} Handle An object of the C++ library. */
/** @typedef {{handle: Handle, name: string, backend: 'cuda' | 'opencl', isGpu: boolean, memory: number,
 *             computeUnits: number}} DeviceInfo */
/** @typedef {{handle: Handle, kernels: {name: string, writes: boolean[]}[], fromCache: boolean, log: string}}
 *     ProgramInfo */
/** @typedef {{kind: 'exactly' | 'cover' | 'groups', extent: number[], group: number[]}} Grid */
/** @typedef {number | bigint | boolean | null | {type: string, handle: Handle} | {type: string, length: number}}
 *     Argument */
/** @typedef {(program: Handle, chunk: Handle, memory: Handle, at: number, size: number) => Promise<void>} Transfer */

/**
 * What src/addon.cpp exports. Sizes are in bytes.
 * @type {{
 *   allDevices(): Promise<DeviceInfo[]>,
 *   bestDevice(): Promise<DeviceInfo>,
 *   withBackend(device: Handle, backend: string): Promise<DeviceInfo>,
 *   sameDevice(a: Handle, b: Handle): boolean,
 *   compile(device: Handle, source: string, defines: string[][], flags: string[]): Promise<ProgramInfo>,
 *   createChunk(device: Handle, size: number): Promise<{handle: Handle, memory: ArrayBuffer}>,
 *   allocate(program: Handle, size: number, zeroed: boolean): Promise<Handle>,
 *   release(memory: Handle): Promise<void>,
 *   upload: Transfer,
 *   download: Transfer,
 *   launch(program: Handle, kernel: string, grid: Grid, args: Argument[]): Promise<void>,
 *   sort(device: Handle, memory: Handle, type: string): Promise<void>,
 *   sha256Source: string,
 * }}
 */
const native = require(require.resolve('../gputools.node'));

module.exports = {native};
