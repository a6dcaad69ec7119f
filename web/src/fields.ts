// The one table of the structs in hotsort.h: each member in order, and the option that fills it.
// Those structs only ever grow at the end.
import {invalid} from './errors.js';
import type {
  Count, Gather, KeyType, Operation, Problems, RunTable, Scan, SegmentedSort, Select, Sort, TopK, Unique,
} from './types.js';

export interface Field<P> {
  /** 32 bits, 64 bits, a HotSortMemory, or a pointer to a HotSortSort of the same problem. */
  kind: 'word' | 'wide' | 'array' | 'sort';
  /** What the core's messages call it, and what ours do. */
  member: string;
  name: string;
  get: (problem: P, keys: KeyType) => unknown;
  /** The options that it reads. */
  options: readonly string[];
}

export const KEY_TYPES: readonly KeyType[] = ['u32', 'i32', 'f32', 'u64', 'i64', 'f64', 'f16', 'bf16', 'u16', 'i16'];

export function keyTypeId(type: KeyType): number {
  const id = KEY_TYPES.indexOf(type) + 1;
  if (id === 0) throw invalid(`The key type ${type} is not one of ${KEY_TYPES.join(', ')}.`);
  return id;
}

function fieldOf(kind: Field<never>['kind']) {
  return <P>(member: string, name: keyof P & string, get?: Field<P>['get']): Field<P> =>
    ({kind, member, name, get: get ?? ((problem) => problem[name]), options: [name]});
}
const word = fieldOf('word');
const wide = fieldOf('wide');
const array = fieldOf('array');

/** From bit 0 up: an option that is true or false, or a test. */
function flags<P>(...bits: (keyof P & string | ((problem: P) => unknown))[]): Field<P> {
  const get = (problem: P) => bits.reduce(
    (all, bit, at) => (typeof bit === 'string' ? problem[bit] : bit(problem)) ? all | 1 << at : all, 0);
  return {kind: 'word', member: 'flags', name: 'flags', get, options: bits.filter((bit) => typeof bit === 'string')};
}

const onDevice = (count: Count | undefined) => typeof count === 'object' && count !== null ? count : undefined;
// A count has no default, and null is no number.
const capacity = (count: Count | undefined) => onDevice(count)?.capacity ?? count ?? null;
function countWord(count: Count) {
  const given = onDevice(count);
  return given && {buffer: given.buffer, offset: given.offset};
}

type Counted = {count: Count};
const counted = (problem: Counted) => onDevice(problem.count);
const count = word<Counted>('count', 'count', (problem) => capacity(problem.count));
const deviceCount = array<Counted>('device_count', 'count', (problem) => countWord(problem.count));

type Ranged = {bits?: readonly [number, number]};
const bitRange = [
  word<Ranged>('low_bit', 'bits', ({bits}) => bits && (bits[0] ?? null)),
  word<Ranged>('high_bit', 'bits', ({bits}) => bits && (bits[1] ?? null)),
];

const keyType = word<{keyType?: KeyType}>('key_type', 'keyType', (problem, keys) => keyTypeId(problem.keyType ?? keys));
const unused: Field<unknown> = {kind: 'word', member: 'reserved', name: 'reserved', get: () => 0, options: []};

export const SORT: Field<Sort>[] = [
  flags<Sort>('descending', 'argsort', (sort) => sort.keysOut === null, 'tiesByValue', (sort) => sort.bits,
    counted, (sort) => sort.scratch === null),
  count,
  keyType,
  array('keys_in', 'keys'),
  array('keys_out', 'keysOut', (sort) => sort.keysOut === undefined ? sort.keys : sort.keysOut),
  array('values_in', 'values'),
  array('values_out', 'valuesOut', (sort) => sort.valuesOut ?? sort.values),
  array('scratch', 'scratch'),
  deviceCount,
  word('typical_count', 'count', (sort) => onDevice(sort.count)?.typical),
  ...bitRange,
  word('value_bits', 'valueBits'),
];

function layoutOf(sort: SegmentedSort): number {
  const given = [sort.boundaries, sort.begins, sort.rowLength, sort.runTable].map((each) => each !== undefined);
  if (given.filter(Boolean).length !== 1 || (sort.ends && !sort.begins) || (sort.rowStride && !given[2])) {
    throw invalid('Segments take one of boundaries, begins with ends, rowLength with any rowStride, and runTable.');
  }
  return given.indexOf(true);
}

const SEGMENTED_SORT: Field<SegmentedSort>[] = [
  flags<SegmentedSort>((sort) => onDevice(sort.segmentCount), 'localPositions'),
  {kind: 'sort', member: 'sort', name: 'sort', get: (sort) => sort, options: SORT.flatMap((field) => field.options)},
  word('layout', 'boundaries', layoutOf),
  word('segment_count', 'segmentCount', (sort) => capacity(sort.segmentCount)),
  word('row_length', 'rowLength'),
  word('row_stride', 'rowStride'),
  {...array<SegmentedSort>('begins', 'begins', (sort) => sort.boundaries ?? sort.begins ?? sort.runTable),
    options: ['begins', 'boundaries', 'runTable']},
  array('ends', 'ends'),
  array('device_segment_count', 'segmentCount', (sort) => countWord(sort.segmentCount)),
];

const TOP_K: Field<TopK>[] = [
  flags<TopK>('smallest', (top) => !top.keysOut, (top) => !top.indicesOut, (top) => top.rowLengths,
    (top) => top.rowBegins, 'unsorted'),
  keyType,
  word('k', 'k', (top) => top.k ?? null),
  word('row_count', 'rowCount', (top) => top.rowCount ?? 1),
  word('row_length', 'rowLength', (top) => top.rowLength ?? null),
  word('row_stride', 'rowStride'),
  unused,
  array('keys_in', 'keys'),
  array('keys_out', 'keysOut'),
  array('indices_out', 'indicesOut'),
  array('row_lengths', 'rowLengths'),
  array('scratch', 'scratch'),
  {...unused, kind: 'wide', member: 'images'},
  array('row_begins', 'rowBegins'),
];

const SCAN: Field<Scan>[] = [
  flags<Scan>(counted, 'inclusive'),
  count,
  word('workgroup_size', 'workgroupSize'),
  array('words_in', 'words'),
  array('sums_out', 'sumsOut', (scan) => scan.sumsOut ?? scan.words),
  array('scratch', 'scratch'),
  deviceCount,
  array('total_out', 'totalOut'),
  array('grid_out', 'gridOut'),
];

const SELECT: Field<Select>[] = [
  flags<Select>(counted, (select) => !select.keys && !select.keysOut,
    (select) => !select.values && !select.valuesOut, (select) => select.positionsOut),
  count,
  word('workgroup_size', 'workgroupSize'),
  array('keep', 'keep'),
  array('keys_in', 'keys'),
  array('keys_out', 'keysOut'),
  array('values_in', 'values'),
  array('values_out', 'valuesOut'),
  array('positions_out', 'positionsOut'),
  array('scratch', 'scratch'),
  deviceCount,
  array('count_out', 'countOut'),
  array('grid_out', 'gridOut'),
];

const UNIQUE: Field<Unique>[] = [
  flags<Unique>(counted, (unique) => unique.bits, (unique) => !unique.keysOut, (unique) => !unique.boundariesOut),
  count,
  word('workgroup_size', 'workgroupSize'),
  ...bitRange,
  array('keys_in', 'keys'),
  array('keys_out', 'keysOut'),
  array('boundaries_out', 'boundariesOut'),
  array('scratch', 'scratch'),
  deviceCount,
  array('count_out', 'countOut'),
  array('grid_out', 'gridOut'),
];

const GATHER: Field<Gather>[] = [
  flags<Gather>(counted),
  count,
  word('element_bytes', 'elementBytes'),
  array('elements_in', 'elements'),
  array('indices', 'indices'),
  array('elements_out', 'elementsOut'),
  deviceCount,
];

const RUN_TABLE: Field<RunTable>[] = [
  flags<RunTable>(counted, (runs) => runs.matchMask !== undefined || runs.matchValue !== undefined),
  count,
  ...bitRange,
  unused,
  array('keys', 'keys'),
  array('table', 'tableOut'),
  array('scratch', 'scratch'),
  deviceCount,
  wide('match_mask', 'matchMask'),
  wide('match_value', 'matchValue'),
  wide('same_mask', 'sameMask'),
  wide('differ_mask', 'differMask'),
];

/** Its HOTSORT_OPERATION_* bit, its name for hotsort-gen, and its members after `size`. */
export const OPERATIONS: {[O in Operation]: {bit: number; generated: string; fields: Field<Problems[O]>[]}} = {
  sort: {bit: 1 << 0, generated: 'sort', fields: SORT},
  segmentedSort: {bit: 1 << 1, generated: 'segmented', fields: SEGMENTED_SORT},
  runTable: {bit: 1 << 2, generated: 'runs', fields: RUN_TABLE},
  topK: {bit: 1 << 3, generated: 'top-k', fields: TOP_K},
  scan: {bit: 1 << 6, generated: 'scan', fields: SCAN},
  select: {bit: 1 << 7, generated: 'select', fields: SELECT},
  gather: {bit: 1 << 8, generated: 'gather', fields: GATHER},
  unique: {bit: 1 << 9, generated: 'unique', fields: UNIQUE},
};
