'use strict';

const {inspect, types} = require('node:util');

/** @import {ErrorCode, TypedArray, TypedArrayClass} from '../index.js' */

/** @type {TypedArrayClass[]} */
const arrayClasses = [
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, BigInt64Array,
  BigUint64Array, Float32Array, Float64Array,
];

/**
 * An error of the same shape as those of the C++ library.
 * @param {string} message
 * @param {ErrorCode} code
 */
function failure(message, code = 'invalid_argument') {
  return Object.assign(new Error(message), {code});
}

/**
 * @param {string} where
 * @param {string} expected
 * @param {unknown} value
 */
function mismatch(where, expected, value) {
  const got = ArrayBuffer.isView(value) ? value.constructor.name :
      inspect(value, {depth: 1, maxArrayLength: 4, maxStringLength: 40, breakLength: Infinity});
  return failure(`${where}: expected ${expected}, got ${got}`);
}

/**
 * The class of a typed array, also if it is a Buffer or comes from another realm; otherwise undefined.
 * @param {unknown} value
 */
function classOf(value) {
  return types.isTypedArray(value) ? arrayClasses.find((type) => type.name === value[Symbol.toStringTag]) : undefined;
}

/**
 * @param {string} where
 * @param {TypedArrayClass} type
 */
function checkClass(where, type) {
  if (!arrayClasses.includes(type)) throw mismatch(where, 'a typed array class such as Float32Array', type);
  return type;
}

/**
 * @param {string} where
 * @param {unknown} value
 */
function checkCount(where, value) {
  if (typeof value !== 'number' || !Number.isSafeInteger(value) || value < 0) {
    throw mismatch(where, 'a whole number that is not negative', value);
  }
  return value;
}

/**
 * Refuses anything but an object with no keys other than `known`, so that a misspelt option is not ignored.
 * @param {string} where
 * @param {unknown} options
 * @param {string[]} known
 */
function checkOptions(where, options, known) {
  if (typeof options !== 'object' || options === null) throw mismatch(where, 'an object of options', options);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw failure(`${where}: no option "${unknown}"; it has ${known.join(', ')}`);
}

/**
 * A typed array's place in its ArrayBuffer at the time of a call.
 */
class HostArray {
  /**
   * @param {string} where
   * @param {unknown} array
   * @param {string} expected
   */
  constructor(where, array, expected = 'a typed array') {
    const type = classOf(array);
    if (!type) throw mismatch(where, expected, array);
    this.where = where;
    /** @type {TypedArray} */
    this.array = /** @type {TypedArray} */ (array);
    this.type = type;
    this.length = this.array.length;
    /** @type {number} */
    this.begin = this.array.byteOffset;
    /** @type {number} */
    this.byteLength = this.array.byteLength;
    this.bytes(0, 0);
  }

  /**
   * A view of some of its bytes, to be used before the next await. Throws if the array is no longer what it was.
   * @param {number} at
   * @param {number} size
   */
  bytes(at, size) {
    try {
      this.array.at(0);  // Throws for an array that has lost its memory, which otherwise looks like an empty one.
      if (this.array.byteLength === this.byteLength) return new Uint8Array(this.array.buffer, this.begin + at, size);
    } catch {
      // The same cause, and the same message.
    }
    throw failure(`${this.where}: the array's memory was detached, transferred or resized`);
  }

  /** @param {HostArray} other */
  overlaps(other) {
    return this.array.buffer === other.array.buffer &&
        Math.max(this.begin, other.begin) < Math.min(this.begin + this.byteLength, other.begin + other.byteLength);
  }
}

module.exports = {HostArray, checkClass, checkCount, checkOptions, failure, mismatch};
