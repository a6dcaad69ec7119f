// An app written against release 1.1 of the npm package. It names every method and every option.
// Usage: node client.mjs [BUNDLE]
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {createSorter, HotSortError, sortArray} from 'hotsort';
import {create, globals} from 'webgpu';

Object.assign(globalThis, globals);
// Dawn stops if this is collected.
export const gpu = create([]);
const device = await (await gpu.requestAdapter()).requestDevice();
const sorter = await createSorter(device, {
  keys: 'u32', values: 'u32', maxCount: 100, portable: true, multiprocessors: 2,
  operations: ['sort', 'segmentedSort', 'topK', 'scan', 'select', 'unique', 'gather', 'runTable'],
  ...process.argv[2] && {bundle: readFileSync(process.argv[2]), algorithm: 'auto'},
});
assert.equal(sorter.target.subgroupLanes, 0);
assert.ok(sorter.target.name && sorter.target.portableReason);

const expected = new Map();

function words(before, after = before) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({size: 4 * before.length, usage});
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(before));
  expected.set(buffer, after);
  return buffer;
}
const gets = (after, room = after.length) => words(Array(room).fill(0xDEAD), after);
const scratch = () => device.createBuffer({size: 1 << 16, usage: GPUBufferUsage.STORAGE});

const problems = [
  ['sort', {keys: {buffer: words([7, 0x21, 0x12, 0x23, 9], [7, 0x21, 0x23, 0x12, 9]), offset: 4, size: 16},
    values: words([0, 1, 2, 3], [0, 2, 1, 3]), descending: true, bits: [4, 8], scratch: scratch(),
    count: {buffer: words([0, 3]), offset: 4, capacity: 4, typical: 3}}],
  ['sort', {keys: words([1, -1, 1]), keysOut: gets([0xFFFFFFFF, 1, 1]), values: words([5, 6, 4]), valuesOut: gets([6, 4, 5]),
    count: 3, keyType: 'i32', tiesByValue: true, valueBits: 3, scratch: null}],
  ['sort', {keys: words([5, 3, 4]), keysOut: null, valuesOut: gets([1, 2, 0]), argsort: true, count: 3}],
  ['segmentedSort', {keys: words([2, 1, 4, 3], [1, 2, 3, 4]), values: gets([1, 0, 1, 0]), count: 4,
    segmentCount: 2, boundaries: words([0, 2, 4]), argsort: true, localPositions: true}],
  ['segmentedSort', {keys: words([9, 2, 1], [9, 1, 2]), values: words([0, 1, 2], [0, 2, 1]), count: 3,
    segmentCount: {buffer: words([1]), capacity: 1}, begins: words([1]), ends: words([3])}],
  ['segmentedSort', {keys: words([2, 1, 0, 4, 3], [1, 2, 0, 3, 4]), values: words([0, 1, 2, 3, 4], [1, 0, 2, 4, 3]), count: 5,
    segmentCount: 2, rowLength: 2, rowStride: 3}],
  ['segmentedSort', {keys: words([2, 1, 0], [1, 2, 0]), values: words([0, 1, 2], [1, 0, 2]), count: 3,
    segmentCount: 1, runTable: words([0, 2, 0, 0])}],
  ['topK', {keys: words([0, 3, 2, 9, 0, 5, 4, 6, 1]), k: 2, rowLength: 4, rowCount: 2, rowStride: 5, keyType: 'u32',
    rowBegins: words([1, 0]), rowLengths: words([4, 3]), smallest: true, unsorted: true, scratch: scratch(),
    keysOut: gets([3, 2, 5, 4]), indicesOut: gets([1, 2, 0, 1])}],
  ['scan', {words: words([1, 2, 3]), sumsOut: gets([1, 3, 6]), count: 3, inclusive: true, scratch: scratch(),
    totalOut: gets([6]), gridOut: gets([2, 1, 1]), workgroupSize: 4}],
  ['select', {keep: words([1, 0, 7]), count: 3, keys: words([4, 5, 6]), keysOut: gets([4, 6], 3), values: words([7, 8, 9]),
    valuesOut: gets([7, 9], 3), countOut: gets([2])}],
  ['select', {keep: words([0, 1, 1]), count: 3, positionsOut: gets([1, 2], 3), gridOut: gets([2, 1, 1]), workgroupSize: 1}],
  ['unique', {keys: words([0x11, 0x12, 0x23]), count: 3, bits: [4, 8], keysOut: gets([0x11, 0x23], 3),
    boundariesOut: gets([0, 2, 3], 4), countOut: gets([2])}],
  ['gather', {elements: words([1, 2, 3, 4]), indices: words([1, 0]), elementsOut: gets([3, 4, 1, 2]), count: 2, elementBytes: 8}],
  ['runTable', {keys: words([0, 1, 2]), count: 3, bits: [1, 2], tableOut: gets([0, 2, 1, 1, 2, 1, 0, 0]),
    matchMask: 1n, matchValue: 1n, sameMask: 2n, differMask: 1n}],
];

const encoder = device.createCommandEncoder();
for (const [operation, problem] of problems) {
  assert.ok(sorter.scratchBytes(operation, problem) <= 1 << 16);
  await sorter.checkBuffers(operation, problem);
  sorter[operation](encoder, problem);
}
const pass = encoder.beginComputePass();
sorter.sort(pass, [0, 1].map(() => ({keys: words([2, 1], [1, 2]), values: words([3, 4], [4, 3]), count: 2})));
pass.end();
const copies = [...expected].map(([buffer, after]) => {
  const copy = device.createBuffer({size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  return [copy, after];
});
device.queue.submit([encoder.finish()]);
for (const [copy, after] of copies) {
  await copy.mapAsync(GPUMapMode.READ);
  assert.deepEqual([...new Uint32Array(copy.getMappedRange(), 0, after.length)], [...Uint32Array.from(after)]);
}

assert.deepEqual(await sortArray(device, Float32Array.of(1, 3, -2), {descending: true}), Float32Array.of(3, 1, -2));
assert.throws(() => sorter.sort(device.createCommandEncoder(), {count: 1}),
  (error) => error instanceof HotSortError && error.code === 'invalid-argument');
console.log(`Checked ${copies.length} arrays.`);
process.exit(0);
