'use strict';

// Turns a grid and arguments into the plain values that src/launch.hpp reads. Whether they suit the kernel is left to
// the C++ library.

const {DeviceBuffer, memoryOf} = require('./buffer.js');
const {HostArray, checkClass, checkCount, checkOptions, failure, mismatch} = require('./checks.js');

/** @import * as api from '../index.js' */
/** @import {Argument, Grid} from './native.js' */

/** @implements {api.LocalBuffer} */
class LocalBuffer {
  /**
   * @param {api.TypedArrayClass} type
   * @param {number} length
   */
  constructor(type, length) {
    this.type = checkClass('local', type);
    this.length = checkCount('local, length', length);
    Object.freeze(this);
  }
}

/** @type {typeof api.local} */
function local(type, length) {
  return new LocalBuffer(type, length);
}

/**
 * @param {string} where
 * @param {unknown} extent
 */
function toExtent(where, extent) {
  const sizes = Array.isArray(extent) ? extent : [extent];
  if (sizes.length < 1 || sizes.length > 3) throw mismatch(where, 'one to three dimensions', extent);
  return Array.from(sizes, (size) => checkCount(where, size));
}

/**
 * @param {string} where
 * @param {api.Grid} grid
 * @returns {Grid}
 */
function toGrid(where, grid) {
  if (typeof grid !== 'object' || grid === null || !('groups' in grid || 'cover' in grid)) {
    return {kind: 'exactly', extent: toExtent(where, grid), group: []};
  }
  const group = () => toExtent(`${where}, groupSize`, grid.groupSize);
  checkOptions(where, grid, ['groups' in grid ? 'groups' : 'cover', 'groupSize']);
  if ('groups' in grid) return {kind: 'groups', extent: toExtent(where, grid.groups), group: group()};
  return {kind: 'cover', extent: toExtent(where, grid.cover), group: grid.groupSize === undefined ? [] : group()};
}

/**
 * A typed array stays on the host for now.
 * @param {string} where
 * @param {unknown} value
 * @param {api.Device} device
 * @returns {Argument | HostArray}
 */
function toArgument(where, value, device) {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  if (typeof value === 'bigint') {
    if (value < -(2n ** 63n) || value >= 2n ** 64n) throw mismatch(where, 'a bigint that fits in 64 bits', value);
    return value;
  }
  if (value instanceof DeviceBuffer) return {type: value.type.name, handle: memoryOf(where, value, device)};
  if (value instanceof LocalBuffer) return {type: value.type.name, length: value.length};
  return new HostArray(where, value, 'a number, a bigint, a boolean, null, a typed array or a buffer');
}

/**
 * The distinct ranges of host memory among the arguments. Arrays over the same bytes share one, as they would share a
 * buffer.
 * @param {(Argument | HostArray)[]} args
 * @param {boolean[]} writes For each parameter, whether the kernel may write through it.
 */
function hostRanges(args, writes) {
  /** @type {{array: HostArray, places: number[], written: boolean}[]} */
  const ranges = [];
  args.forEach((array, place) => {
    if (!(array instanceof HostArray)) return;
    let range = ranges.find(({array: other}) =>
      other.overlaps(array) && other.begin === array.begin && other.byteLength === array.byteLength);
    if (!range) ranges.push(range = {array, places: [], written: false});
    range.places.push(place);
    range.written ||= writes[place];
  });
  for (const range of ranges.filter(({written}) => written)) {
    const other = ranges.find((candidate) => candidate !== range && candidate.array.overlaps(range.array));
    if (other) throw failure(`${range.array.where}: it is written, and overlaps argument ${other.places[0]}`);
  }
  return ranges;
}

module.exports = {hostRanges, local, toArgument, toGrid};
