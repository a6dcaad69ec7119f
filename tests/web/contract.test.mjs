// The contract's cases, with their answers written out.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {createSorter, sortArray} from 'hotsort';
import {download, upload, withoutErrors} from './buffers.mjs';
import {openDevice} from './dawn.mjs';
import {DeviceCount, Expected, expectResults} from './memory.mjs';
import {Random} from './random.mjs';
import {sortDepths} from './ten_lines.mjs';

const device = await openDevice();
const random = new Random(1);
const operations = ['sort', 'segmentedSort', 'topK', 'scan', 'select', 'gather'];
const sorter = await createSorter(device, {values: 'u32', operations});

const is = (before, after) => new Expected(4, before, after);
const gets = (after) => is(after.map(() => 0xDEAD), after);
const [NAN, MINUS_NAN, INFINITY, MINUS_INFINITY, MINUS_ZERO, ONE] =
  [0x7FC00001, 0xFFC00002, 0x7F800000, 0xFF800000, 0x80000000, 0x3F800000];
const NONE = 0xFFFFFFFF;

for (const [name, operation, problem] of [
  ['NaNs of both signs come last, and keep their bits', 'sort', {keyType: 'f32', count: 7, argsort: true,
    keys: is([MINUS_NAN, ONE, 0, NAN, MINUS_ZERO, INFINITY, MINUS_INFINITY],
      [MINUS_INFINITY, MINUS_ZERO, 0, ONE, INFINITY, NAN, MINUS_NAN]),
    values: gets([6, 4, 2, 1, 5, 3, 0])}],
  ['descending does not reverse ties', 'sort', {keyType: 'i32', descending: true, count: 4,
    keys: is([NONE, 2, NONE, 2], [2, 2, NONE, NONE]), values: is([9, 8, 7, 6], [8, 6, 9, 7])}],
  ['ties by value', 'sort', {tiesByValue: true, descending: true, count: 4,
    keys: is([1, 2, 1, 2], [2, 2, 1, 1]), values: is([9, 8, 7, 6], [6, 8, 7, 9])}],
  ['other bits ride along with a range', 'sort', {bits: [4, 8], count: 3,
    keys: is([0x120, 0x21F, 0x010], [0x21F, 0x010, 0x120]), values: is([0, 1, 2], [1, 2, 0])}],
  ['an empty range moves nothing', 'sort', {bits: [5, 5], count: 2,
    keys: is([2, 1]), keysOut: gets([2, 1]), values: is([4, 3])}],
  ['an argsort may leave out the keys', 'sort', {argsort: true, count: 3,
    keys: is([5, 3, 4]), keysOut: null, valuesOut: gets([1, 2, 0])}],
  ['a count on the device is clamped', 'sort', {count: new DeviceCount(99, {capacity: 2}),
    keys: is([3, 2, 1], [2, 3]), values: is([0, 1, 2], [1, 0])}],
  ['scratch may be forbidden', 'sort', {scratch: null, tiesByValue: true, count: 9000,
    keys: is(random.list(9000, (i) => 8999 - i), random.list(9000, (i) => i)), values: is(random.list(9000, () => 1))}],
  ['offsets are clamped, and gaps are not written', 'segmentedSort', {count: 6, segmentCount: 3, argsort: true,
    begins: is([0, 3, 4]), ends: is([2, 2, 99]), localPositions: true,
    keys: is([2, 1, 9, 8, 7, 6], [1, 2, 9, 8, 6, 7]), values: is([5, 5, 5, 5, 5, 5], [1, 0, 5, 5, 1, 0])}],
  ['top-k takes NaN as largest, and fills spare slots', 'topK', {keyType: 'f32', k: 4, rowLength: 3,
    keys: is([ONE, NAN, ONE]), keysOut: gets([NAN, ONE, ONE, 0]), indicesOut: gets([1, 0, 2, NONE])}],
  ['sums wrap', 'scan', {count: 3, words: is([NONE, 2, 64], [0, NONE, 1]),
    totalOut: gets([65]), workgroupSize: 64, gridOut: gets([2, 1, 1])}],
  ['select keeps the order', 'select', {count: 3, keep: is([7, 0, 1]),
    keys: is([4, 5, 6]), keysOut: is([9, 9, 9], [4, 6]), countOut: gets([2])}],
  ['an index past the end gives zeros', 'gather', {count: 2, elementBytes: 8,
    elements: is([1, 2, 3, 4]), indices: is([1, 2]), elementsOut: gets([3, 4, 0, 0])}],
]) {
  test(name, async () => {
    for (const layout of ['packed', 'exact']) await expectResults(device, sorter, operation, [problem], {random, layout});
  });
}

test('calls share no uniforms, and outgrown scratch stays valid, in any order of submits', () =>
  withoutErrors(device, async () => {
    const growing = await createSorter(device, {values: 'u32'});
    const encoders = [device.createCommandEncoder(), device.createCommandEncoder()];
    const sorts = random.list(12, (i) => {
      const input = new Uint32Array(10 + 300 * i * i).map(() => random.word());
      const sort = {keys: upload(device, input), values: upload(device, input), count: input.length, descending: i % 3 === 0};
      growing.sort(encoders[i % 2], sort);
      return [sort, sort.descending ? input.sort().reverse() : input.sort()];
    });
    for (const encoder of encoders.reverse()) device.queue.submit([encoder.finish()]);
    for (const [{keys, values}, sorted] of sorts) {
      for (const buffer of [keys, values]) assert.deepEqual(new Uint32Array(await download(device, buffer)), sorted);
    }
  }));

test('recording does not touch the queue', (context) => {
  const spies = ['submit', 'writeBuffer'].map((name) => context.mock.method(Object.getPrototypeOf(device.queue), name));
  const [keys, values] = [0, 1].map(() => upload(device, new Uint32Array(50_000)));
  sorter.sort(device.createCommandEncoder(), {keys, values, count: 50_000});
  assert.deepEqual(spies.map((spy) => spy.mock.callCount()), [0, 0]);
  device.queue.submit([]);
  assert.equal(spies[0].mock.callCount(), 1);
});

test("the manual's lines sort pairs", async () => {
  const [depths, ids] = [Float32Array.of(1, 3, -2), Uint32Array.of(10, 11, 12)].map((array) => upload(device, array));
  await sortDepths(device, depths, ids, 3);
  assert.deepEqual(new Uint32Array(await download(device, ids)), Uint32Array.of(11, 10, 12));
});

test('sortArray sorts each type of array, and leaves its input alone', async () => {
  for (const Type of [Uint32Array, Int32Array, Float32Array, BigUint64Array, BigInt64Array, Float64Array]) {
    const cast = Type.name.startsWith('Big') ? BigInt : Number;
    const input = Type.from(random.list(5001, () => cast(random.word() | 0))).subarray(1);
    const before = input.slice();
    assert.deepEqual(await sortArray(device, input), before.slice().sort());
    assert.deepEqual(await sortArray(device, input, {descending: true}), before.slice().sort().reverse());
    assert.deepEqual(input, before);
    assert.deepEqual(await sortArray(device, new Type(0)), new Type(0));
  }
});
