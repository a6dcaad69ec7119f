// What an app passes in. docs/webgpu.md is the reference.

/** Those of 16 bits lie two to a word, and are for sorts and top-k. */
export type KeyType = 'u32' | 'i32' | 'f32' | 'u64' | 'i64' | 'f64' | 'u16' | 'i16' | 'f16' | 'bf16';

/** A whole buffer, or a range of it in bytes. It needs STORAGE usage, and its element's alignment. */
export type GpuArray = GPUBuffer | {buffer: GPUBuffer; offset?: number; size?: number};

/** A number, or a 32-bit word in a buffer, which is clamped to `capacity`. */
export type Count = number | {
  buffer: GPUBuffer;
  offset?: number;
  capacity: number;
  /** A hint at the word, for a sort's speed alone. */
  typical?: number;
};

export interface SorterOptions {
  /** The default is u32. */
  keys?: KeyType;
  /** Their width; the bytes are opaque. An argsort takes u32, and u64 needs a `bundle`. */
  values?: 'u32' | 'u64';
  /** The methods to make pipelines for. The default is sort. */
  operations?: readonly Operation[];
  /** The largest count, or top-k row, that it must serve. A small one makes fewer pipelines. */
  maxCount?: number;
  /** Use no subgroup operations. */
  portable?: boolean;
  /** The output of hotsort-gen, in place of the ready bundles. It is code: trust its source. */
  bundle?: ArrayBuffer | ArrayBufferView;
  /** One of the bundle's sort algorithms. */
  algorithm?: string;
  /** The GPU's SMs, compute units or shader cores. It sizes grids; any value sorts correctly. */
  multiprocessors?: number;
}

export interface Sort {
  keys: GpuArray;
  values?: GpuArray;
  count: Count;
  /** The default is in place. In an argsort, null leaves it out. */
  keysOut?: GpuArray | null;
  /** The default is in place. */
  valuesOut?: GpuArray;
  /** The values are not read, and come out as the keys' input positions. */
  argsort?: boolean;
  descending?: boolean;
  /** Equal keys order by their values, and only then by input position. */
  tiesByValue?: boolean;
  /** For ties by value: a promise that every value is below 2^valueBits. */
  valueBits?: number;
  /** Only bits [low, high) of the order-mapped key are compared. */
  bits?: readonly [number, number];
  /** Any type as wide as the sorter's. */
  keyType?: KeyType;
  /** The default is the sorter's own. Null forbids scratch. */
  scratch?: GpuArray | null;
}

/** It takes one of `boundaries`, `begins` with `ends`, `rowLength` and `runTable`. */
export interface SegmentedSort extends Sort {
  segmentCount: Count;
  /** Segment i is [boundaries[i], boundaries[i + 1]). */
  boundaries?: GpuArray;
  begins?: GpuArray;
  ends?: GpuArray;
  rowLength?: number;
  /** In elements. The default is `rowLength`. */
  rowStride?: number;
  runTable?: GpuArray;
  /** An argsort's positions count from the start of the segment. */
  localPositions?: boolean;
}

export interface TopK {
  keys: GpuArray;
  k: number;
  rowLength: number;
  /** The default is 1. */
  rowCount?: number;
  /** In elements. The default is `rowLength`. */
  rowStride?: number;
  keysOut?: GpuArray;
  indicesOut?: GpuArray;
  /** A word for each row: where it ends, and where it begins. */
  rowLengths?: GpuArray;
  rowBegins?: GpuArray;
  smallest?: boolean;
  /** The same keys come by rising index. */
  unsorted?: boolean;
  keyType?: KeyType;
  scratch?: GpuArray;
}

interface Totalling {
  count: Count;
  /** Gets the three words of an indirect dispatch over the total, `workgroupSize` to a workgroup. */
  gridOut?: GpuArray;
  workgroupSize?: number;
  scratch?: GpuArray;
}

export interface Scan extends Totalling {
  words: GpuArray;
  /** The default is in place. */
  sumsOut?: GpuArray;
  inclusive?: boolean;
  totalOut?: GpuArray;
}

export interface Select extends Totalling {
  /** A word for each element, which is kept unless that is zero. */
  keep: GpuArray;
  keys?: GpuArray;
  keysOut?: GpuArray;
  values?: GpuArray;
  valuesOut?: GpuArray;
  positionsOut?: GpuArray;
  countOut?: GpuArray;
}

export interface Unique extends Totalling {
  keys: GpuArray;
  /** Only the raw bits [low, high) are compared. */
  bits?: readonly [number, number];
  keysOut?: GpuArray;
  /** Has room for `count` + 1 words. */
  boundariesOut?: GpuArray;
  countOut?: GpuArray;
}

export interface Gather {
  /** An index past its end gives zeros. */
  elements: GpuArray;
  indices: GpuArray;
  elementsOut: GpuArray;
  count: Count;
  /** A multiple of 4, which is the default. */
  elementBytes?: number;
}

export interface RunTable {
  keys: GpuArray;
  count: Count;
  /** The field that the keys are grouped by: at most 24 raw bits. */
  bits: readonly [number, number];
  /** Gets start, count, matches and steps for each value of the field. */
  tableOut: GpuArray;
  matchMask?: bigint;
  matchValue?: bigint;
  sameMask?: bigint;
  differMask?: bigint;
  scratch?: GpuArray;
}

export interface Problems {
  sort: Sort;
  segmentedSort: SegmentedSort;
  topK: TopK;
  scan: Scan;
  select: Select;
  unique: Unique;
  gather: Gather;
  runTable: RunTable;
}

export type Operation = keyof Problems;
