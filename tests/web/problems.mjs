// A random problem of each operation, with the reference's answer in its arrays. Each takes the
// sorter's types and a size.
import {DeviceCount, Expected} from './memory.mjs';
import {bitsOf, ones, order, runStarts, runTable as tableOf, sums} from './reference.mjs';

const KEY_TYPES = {16: ['u16', 'i16', 'f16', 'bf16'], 32: ['u32', 'i32', 'f32'], 64: ['u64', 'i64', 'f64']};

const words = (list) => new Expected(4, list);
const output = (random, width, length, after) => new Expected(width, random.list(length, () => random.bits(width * 8)), after);
const sometimes = (random, options, oneIn = 2) => random.chance(oneIn) ? options : {};

/** The option, and how many elements then count. A word on the device may be past the capacity. */
function countOf(random, capacity) {
  if (!random.chance(3)) return [capacity, capacity];
  const word = random.pick([0, capacity, random.upTo(capacity), random.upTo(capacity), 0xFFFFFFFF]);
  return [new DeviceCount(word, {capacity, typical: random.pick([undefined, capacity >> 1])}), Math.min(word, capacity)];
}

function totals(random, name, total) {
  const workgroupSize = random.pick([64, 100]);
  const groups = Math.ceil(Number(total) / workgroupSize);
  return {
    ...sometimes(random, {[name]: output(random, 4, 1, [total])}),
    ...groups <= 65535 && sometimes(random, {workgroupSize, gridOut: output(random, 4, 3, [groups, 1, 1])}),
  };
}

function sortSegments(random, types, size, segmentsBelow, localPositions) {
  const keyBits = bitsOf(types.keys);
  const keyType = random.pick(KEY_TYPES[keyBits]);
  const [count, live] = countOf(random, size);
  const argsort = types.values === 'u32' && random.chance(4);
  const ordering = {keyType, descending: random.chance(), tiesByValue: random.chance(3),
    ...sometimes(random, {bits: random.range(keyBits)}, 4)};
  const problem = {count, argsort, ...ordering, keys: new Expected(keyBits / 8, random.keys(size, keyType))};
  if (random.chance()) problem.keysOut = argsort && random.chance() ? null : output(random, keyBits / 8, size);
  if (types.values) {
    const width = bitsOf(types.values) / 8;
    const valueBits = random.pick([5, width * 8]);
    problem.values = new Expected(width, random.list(size, () => random.bits(valueBits)));
    Object.assign(problem, sometimes(random, {valuesOut: output(random, width, size)}), sometimes(random, {valueBits}));
  }
  const keys = problem.keys.before;
  const values = argsort ? undefined : problem.values?.before;
  const keysOut = problem.keysOut === undefined ? problem.keys : problem.keysOut;
  const valuesOut = problem.valuesOut ?? problem.values;
  for (const [begin, end] of segmentsBelow(live)) {
    order(keys, values, begin, end, ordering).forEach((from, i) => {
      if (keysOut) keysOut.after[begin + i] = keys[from];
      if (valuesOut) valuesOut.after[begin + i] = values ? values[from] : from - (localPositions ? begin : 0);
    });
  }
  return problem;
}

export function sort(random, types, size) {
  return sortSegments(random, types, size, (live) => [[0, live]]);
}

/** The options, and each segment's begin and end. Some are empty, and the last may pass the array. */
function segmentsOf(random, size) {
  const count = random.pick([1, 3, 40, 1 + (size >> 3)]);
  const cuts = random.list(count + 1, () => random.upTo(size + 2)).sort((a, b) => a - b);
  const touching = random.list(count, (i) => [cuts[i], cuts[i + 1]]);
  const apart = touching.map(([begin, end]) => [begin, Math.max(end - random.upTo(2), 0)]);
  const rowLength = Math.ceil(size / count);
  const rowStride = rowLength + random.upTo(2);
  return random.pick([
    [{boundaries: words(cuts)}, touching],
    [{begins: words(apart.map(([begin]) => begin)), ends: words(apart.map(([, end]) => end))}, apart],
    [{runTable: words(touching.flatMap(([begin, end]) => [begin, end - begin, 7, 7]))}, touching],
    [{rowLength, rowStride}, random.list(count, (i) => [i * rowStride, i * rowStride + rowLength])],
  ]);
}

export function segmentedSort(random, types, size) {
  const [layout, segments] = segmentsOf(random, size);
  const [segmentCount, liveSegments] = countOf(random, segments.length);
  const localPositions = random.chance();
  const below = (live) => segments.slice(0, liveSegments).map((ends) => ends.map((end) => Math.min(end, live)));
  return {...layout, segmentCount, localPositions, ...sortSegments(random, types, size, below, localPositions)};
}

export function topK(random, types, size) {
  const keyType = random.pick(KEY_TYPES[bitsOf(types.keys)]);
  const width = bitsOf(keyType) / 8;
  const rowCount = random.pick([1, 1, 3, 20]);
  const rowLength = Math.ceil(size / rowCount);
  const rowStride = rowLength + random.upTo(3);
  const k = random.pick([0, 1, 5, 50, 300, 2100]);
  const [smallest, unsorted] = [random.chance(), random.chance(4)];
  const offsets = () => words(random.list(rowCount, () => random.upTo(rowLength + 2)));
  const bounds = {...sometimes(random, {rowLengths: offsets()}, 3), ...sometimes(random, {rowBegins: offsets()}, 4)};
  const keys = random.keys((rowCount - 1) * rowStride + rowLength, keyType);
  const [bestKeys, bestIndices] = [[], []];
  for (let row = 0; row < rowCount; ++row) {
    const start = row * rowStride;
    const end = start + Math.min(bounds.rowLengths?.before[row] ?? rowLength, rowLength);
    const best = order(keys, null, start + (bounds.rowBegins?.before[row] ?? 0), end, {keyType, descending: !smallest});
    best.splice(k);
    if (unsorted) best.sort((a, b) => a - b);
    bestKeys.push(...random.list(k, (i) => i < best.length ? keys[best[i]] : 0));
    bestIndices.push(...random.list(k, (i) => i < best.length ? best[i] - start : 0xFFFFFFFF));
  }
  const keysOut = output(random, width, rowCount * k, bestKeys);
  const indicesOut = output(random, 4, rowCount * k, bestIndices);
  return {keys: new Expected(width, keys), keyType, k, rowCount, rowLength, rowStride, smallest, unsorted, ...bounds,
    ...random.pick([{keysOut, indicesOut}, {keysOut, indicesOut}, {keysOut}, {indicesOut}])};
}

export function scan(random, _, size) {
  const [count, live] = countOf(random, size);
  const bits = random.pick([1, 4, 32]);
  const problem = {count, inclusive: random.chance(), words: words(random.list(size, () => random.bits(bits))),
    ...sometimes(random, {sumsOut: output(random, 4, size)})};
  const all = sums(problem.words.before.slice(0, live));
  (problem.sumsOut ?? problem.words).after = problem.inclusive ? all.slice(1) : all.slice(0, -1);
  return {...problem, ...totals(random, 'totalOut', all[live])};
}

export function select(random, types, size) {
  const [count, live] = countOf(random, size);
  const oneIn = random.pick([1, 2, 100]);
  const keep = random.list(size, () => random.chance(oneIn) ? random.word() : 0);
  const kept = random.list(live, (i) => i).filter((i) => keep[i]);
  const pair = (name, type) => {
    const [elements, width] = [random.keys(size, type), bitsOf(type) / 8];
    return {[name]: new Expected(width, elements), [`${name}Out`]: output(random, width, size, kept.map((i) => elements[i]))};
  };
  return {count, keep: words(keep), ...totals(random, 'countOut', kept.length),
    ...!random.chance(4) && pair('keys', types.keys),
    ...types.values && sometimes(random, pair('values', types.values)),
    ...sometimes(random, {positionsOut: output(random, 4, size, kept)})};
}

function groupedKeys(random, type, size, bits) {
  const keys = random.keys(size, type);
  return order(keys, null, 0, size, {keyType: `u${bitsOf(type)}`, bits, descending: random.chance()}).map((i) => keys[i]);
}

export function unique(random, types, size) {
  const [count, live] = countOf(random, size);
  const keyBits = bitsOf(types.keys);
  const range = sometimes(random, {bits: random.range(keyBits)});
  const keys = groupedKeys(random, types.keys, size, range.bits);
  const starts = runStarts(keys.slice(0, live), range.bits ?? [0, keyBits]);
  return {count, ...range, keys: new Expected(keyBits / 8, keys), ...totals(random, 'countOut', starts.length),
    ...!random.chance(4) && {keysOut: output(random, keyBits / 8, size, starts.map((i) => keys[i]))},
    ...!random.chance(4) && {boundariesOut: output(random, 4, size + 1, [...starts, live])}};
}

export function gather(random, _, size) {
  const [count, live] = countOf(random, size);
  const length = random.pick([1, 2, 3, 4]);
  const inputCount = random.upTo(1000);
  const elements = random.list(inputCount * length, () => random.word());
  const indices = random.list(size, () => random.chance(20) ? random.word() : random.upTo(inputCount));
  const gathered = indices.slice(0, live).flatMap((index) => random.list(length, (i) => elements[index * length + i] ?? 0));
  return {count, elementBytes: length * 4, elements: words(elements), indices: words(indices),
    elementsOut: output(random, 4, size * length, gathered)};
}

export function runTable(random, types, size) {
  const [count, live] = countOf(random, size);
  const keyBits = bitsOf(types.keys);
  const low = random.upTo(keyBits - 10);
  const tests = {bits: [low, low + random.upTo(10)], sameMask: random.pick([0n, 1n]), differMask: ones(keyBits) - 1n,
    ...sometimes(random, {matchMask: 6n, matchValue: random.bits(2) << 1n})};
  const keys = groupedKeys(random, types.keys, size, tests.bits);
  const table = tableOf(keys.slice(0, live), tests);
  return {count, ...tests, keys: new Expected(keyBits / 8, keys), tableOut: output(random, 4, table.length, table)};
}
