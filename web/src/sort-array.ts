import {checkDevice, createSorter} from './create.js';
import {checkNames, invalid} from './errors.js';
import {Gpu, Usage} from './gpu.js';
import type {Sorter} from './sorter.js';
import type {KeyType} from './types.js';

export type SortableArray = Uint32Array | Int32Array | Float32Array | BigUint64Array | BigInt64Array | Float64Array;

const TYPES = new Map<unknown, [KeyType, new (bytes: ArrayBuffer) => SortableArray]>([
  ['Uint32Array', ['u32', Uint32Array]], ['Int32Array', ['i32', Int32Array]], ['Float32Array', ['f32', Float32Array]],
  ['BigUint64Array', ['u64', BigUint64Array]], ['BigInt64Array', ['i64', BigInt64Array]],
  ['Float64Array', ['f64', Float64Array]],
]);

const sorters = new WeakMap<GPUDevice, Map<KeyType, Promise<Sorter>>>();

function sorterFor(device: GPUDevice, keys: KeyType): Promise<Sorter> {
  const made = sorters.get(device) ?? new Map<KeyType, Promise<Sorter>>();
  sorters.set(device, made);
  const sorter = made.get(keys) ?? createSorter(device, {keys});
  made.set(keys, sorter);
  sorter.catch(() => made.delete(keys));
  return sorter;
}

/** Returns a sorted copy. It submits its own work, and keeps a sorter for the device's next call. */
export async function sortArray<T extends SortableArray>(device: GPUDevice, array: T,
  options: {descending?: boolean} = {}): Promise<T> {
  checkDevice(device);
  checkNames('sortArray', options, ['descending']);
  const found = TYPES.get((array as T | undefined)?.[Symbol.toStringTag]);
  if (!found) throw invalid(`sortArray takes one of ${[...TYPES.keys()].join(', ')}.`);
  const [keyType, Result] = found;
  const gpu = Gpu.of(device);
  // Now, since the app may change the array while the sorter is made.
  const count = array.length;
  const keys = await gpu.scoped(() => {
    const buffer = gpu.buffer('keys', array.byteLength, Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST);
    if (count > 0) device.queue.writeBuffer(buffer, 0, array.buffer, array.byteOffset, array.byteLength);
    return buffer;
  });
  let scratch: GPUBuffer | undefined;
  try {
    if (count === 0) return new Result(new ArrayBuffer(0)) as T;
    const sorter = await sorterFor(device, keyType.endsWith('64') ? 'u64' : 'u32');
    const sort = {keys, count, keyType, ...options};
    return new Result(await gpu.run((encoder) => {
      scratch = gpu.buffer('scratch', sorter.scratchBytes('sort', sort), Usage.STORAGE);
      sorter.sort(encoder, {...sort, scratch});
      return keys;
    })) as T;
  } finally {
    keys.destroy();
    scratch?.destroy();
  }
}
