/**
 * OpenCL C kernels on typed arrays, on CUDA or OpenCL.
 *
 * Work runs in the background, and the calls on one device take effect in the order in which they were made. A typed
 * array is read and written some time after the call, so leave it alone until the promise settles. If it is detached,
 * transferred or resized before then, the promise rejects. Every rejection is a {@link Failure}.
 * @module
 */

export type TypedArray =
    Int8Array | Uint8Array | Uint8ClampedArray | Int16Array | Uint16Array | Int32Array | Uint32Array | BigInt64Array |
    BigUint64Array | Float32Array | Float64Array;

/** A class such as `Float32Array`. */
export interface TypedArrayClass<T extends TypedArray = TypedArray> {
  new(length: number): T;
  readonly prototype: T;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

export type ErrorCode =
    'no_device' | 'build_failed' | 'kernel_not_found' | 'invalid_argument' | 'out_of_range' | 'out_of_memory' |
    'invalid_binary' | 'unsupported' | 'io' | 'device_lost' | 'driver';

export interface Failure extends Error {
  code: ErrorCode;
  /** The compiler's messages, when `code` is `build_failed`. */
  log?: string;
}

/** There is one object for each device and back end, so `===` compares them. */
export interface Device {
  readonly name: string;
  readonly backend: 'cuda' | 'opencl';
  readonly isGpu: boolean;
  /** In bytes. */
  readonly memory: number;
  readonly computeUnits: number;
  /** The same device through its other API. Rejects with `unsupported` if it has none. */
  withBackend(backend: 'cuda' | 'opencl'): Promise<Device>;
}

export interface DeviceOption {
  /** By default, {@link bestDevice}. */
  device?: Device;
}

/** Every device, best first; possibly none. */
export function devices(): Promise<Device[]>;

/** CUDA, else an OpenCL GPU, else an OpenCL CPU. Rejects with `no_device` and what to install. */
export function bestDevice(): Promise<Device>;

/** Memory that stays on a device between calls. Lengths and offsets count elements. */
export interface DeviceBuffer<T extends TypedArray = TypedArray> {
  readonly device: Device;
  readonly type: TypedArrayClass<T>;
  readonly length: number;
  readonly byteLength: number;
  /** Copies `data` into the buffer, from `offset` on. */
  write(data: T, offset?: number): Promise<void>;
  /** Fills `into`, or a new array, from `offset` on, and gives that array. */
  read(into?: T, offset?: number): Promise<T>;
  /** Frees the memory once earlier calls are done, without waiting for the garbage collector. */
  dispose(): Promise<void>;
}

/** A buffer of `length` zeros. */
export function createBuffer<T extends TypedArray>(
    type: TypedArrayClass<T>, length: number, options?: DeviceOption): Promise<DeviceBuffer<T>>;

/** A buffer with a copy of `data`. */
export function upload<T extends TypedArray>(data: T, options?: DeviceOption): Promise<DeviceBuffer<T>>;

export interface LocalBuffer {
  readonly type: TypedArrayClass;
  readonly length: number;
}

/** The argument for a `local` pointer: `length` elements in each work-group. */
export function local(type: TypedArrayClass, length: number): LocalBuffer;

/** A size in one to three dimensions. */
export type Extent = number | readonly number[];

/**
 * An extent alone is exactly that many work-items. `cover` is at least that many, which is faster for an awkward size,
 * and the kernel checks its index. `groups` counts work-groups.
 */
export type Grid = Extent | {cover: Extent, groupSize?: Extent} | {groups: Extent, groupSize: Extent};

/**
 * A number is converted to its parameter's type if it fits, and `null` is a null pointer. Vectors and structs are
 * passed through pointers, not by value.
 */
export type Argument = number | bigint | boolean | null | TypedArray | DeviceBuffer | LocalBuffer;

export interface Program {
  readonly device: Device;
  readonly kernelNames: readonly string[];
  /** Whether it came from the disk cache. */
  readonly fromCache: boolean;
  /** The compiler's warnings. */
  readonly log: string;
  /** Runs a kernel. A typed array is copied to the device, and back again unless its parameter is `const`. */
  run(name: string, grid: Grid, ...args: Argument[]): Promise<void>;
}

export interface CompileOptions extends DeviceOption {
  defines?: Record<string, string | number | bigint>;
  /** Such as `-cl-mad-enable`. */
  flags?: readonly string[];
}

/** Builds OpenCL C 1.2, or loads it from the disk cache. */
export function compile(source: string, options?: CompileOptions): Promise<Program>;

export type Sortable = Uint32Array | Int32Array | Float32Array;

/** Sorts numbers in place, in the order of a typed array's own `sort()`, and gives `data` back. */
export function sort<T extends Sortable | DeviceBuffer<Sortable>>(data: T, options?: DeviceOption): Promise<T>;

/**
 * Splits the bytes of `data` into messages of `messageLength`, and gives their 32-byte digests one after another.
 * By default there is one message. Each takes one work-item, so the device only pays off for thousands of them.
 */
export function sha256(
    data: TypedArray | DeviceBuffer, messageLength?: number, options?: DeviceOption): Promise<Uint8Array>;
