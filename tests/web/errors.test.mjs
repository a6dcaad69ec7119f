// Each mistake gives one clear error, records nothing, and raises no error of WebGPU's.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {createSorter, HotSortError, sortArray} from 'hotsort';
import {loadFile} from '../dist/ready.js';
import {download, upload, withoutErrors} from './buffers.mjs';
import {openDevice} from './dawn.mjs';

const device = await openDevice();
const sorter = await createSorter(device, {values: 'u32', operations: ['sort', 'segmentedSort', 'scan', 'select']});
const words = (count, usage) => upload(device, new Uint32Array(count).map((_, i) => count - i), usage);
const good = {keys: words(100), values: words(100), count: 100};
const large = {keys: words(50_000), values: words(50_000), count: 50_000};
const hugeBytes = device.limits.maxStorageBufferBindingSize + 4;
const huge = device.createBuffer({size: hugeBytes, usage: GPUBufferUsage.STORAGE});

const refusal = (code, message) => (error) => {
  assert.ok(error instanceof HotSortError, error);
  assert.match(error.message, message);
  assert.doesNotMatch(error.message, /[a-z]_[a-z]|HOTSORT_|VK_/);
  assert.equal(error.code, code);
  return true;
};

for (const [message, problem, operation = 'sort', code = 'invalid-argument'] of [
  [/^words needs a binding of 134217732 bytes, but maxStorageBufferBindingSize is 134217728\.$/,
    {words: huge, count: hugeBytes / 4}, 'scan', 'device-unfit'],
  [/^A step has only 8 bindings/, {...good, keep: words(100), keysOut: words(100), valuesOut: words(100),
    positionsOut: words(100), countOut: words(1), gridOut: words(3), workgroupSize: 64,
    count: {buffer: words(1), capacity: 100}}, 'select', 'device-unfit'],
  [/^values is in a buffer without GPUBufferUsage\.STORAGE\.$/, {...good, values: words(100, GPUBufferUsage.VERTEX)}],
  [/^count is in a buffer without/, {...good, count: {buffer: words(1, GPUBufferUsage.INDIRECT), capacity: 100}}],
  [/^keys is too short: it has 400 bytes, and needs 404\.$/, {...good, count: 101}],
  [/^keys\.size is 800, but must be a whole number from 0 to 400/, {...good, keys: {buffer: good.keys, size: 800}}],
  [/^keys is at offset 0x2, which is not aligned/, {...good, count: 9, keys: {buffer: good.keys, offset: 2}}],
  [/^keys is neither a GPUBuffer/, {...good, keys: new Uint32Array(100)}],
  [/^values is missing/, {keys: good.keys, count: 100}],
  [/^values overlaps keysOut/, {...good, values: good.keys}],
  [/^count is -1/, {...good, count: -1}],
  [/^count is undefined/, {keys: good.keys, values: good.values}],
  [/^sort has no option decending/, {...good, decending: true}],
  [/^The keys are f64, but the sorter was made for 32-bit keys/, {...good, keyType: 'f64'}],
  [/^The bit range \[0, 33\)/, {...good, bits: [0, 33]}],
  [/^scratch is too short/, {...large, scratch: words(4)}],
  [/scratch/, {...large, scratch: null}],
  [/^Problem 1: .* of problem 0/, [good, good]],
  [/^Problem 1: The bit range/, [large, {...good, bits: [2, 1]}]],
  [/^Problem 1: count is 0\.5/, [large, {...good, count: 0.5}]],
  [/^Segments take one of/, {...good, segmentCount: 1}, 'segmentedSort'],
  [/^The sorter was made without topK/, {}, 'topK'],
]) {
  test(`${operation}: ${message}`, () => withoutErrors(device, async () => {
    const encoder = device.createCommandEncoder();
    assert.throws(() => sorter[operation](encoder, problem), refusal(code, message));
    device.queue.submit([encoder.finish()]);
    for (const {keys, count} of [good, large]) assert.equal(new Uint32Array(await download(device, keys))[0], count);
  }));
}

test('a small array in a buffer past the binding limit is served', () => withoutErrors(device, async () => {
  const encoder = device.createCommandEncoder();
  const sumsOut = words(3);
  sorter.scan(encoder, {words: {buffer: huge, offset: hugeBytes - 12}, sumsOut, count: 3});
  device.queue.submit([encoder.finish()]);
  assert.deepEqual(new Uint32Array(await download(device, sumsOut)), new Uint32Array(3));
}));

test('only a pass or an encoder takes commands', () => {
  assert.throws(() => sorter.sort(device, good), refusal('invalid-argument', /GPUComputePassEncoder or a GPUCommandEncoder/));
});

test("checkBuffers names a buffer that is destroyed, mapped or another device's", () => withoutErrors(device, async () => {
  await sorter.checkBuffers('sort', good);
  const destroyed = words(100);
  destroyed.destroy();
  const mapped = device.createBuffer({size: 400, usage: GPUBufferUsage.STORAGE, mappedAtCreation: true});
  const foreign = upload(await openDevice(), new Uint32Array(100));
  for (const [values, state] of [[destroyed, 'destroyed'], [mapped, 'mapped'], [foreign, "another device's"]]) {
    await assert.rejects(sorter.checkBuffers('sort', {...good, values}),
      refusal('invalid-argument', new RegExp(`^values is in a buffer that is .*${state}`)));
  }
}));

test('a lost device', async () => {
  const [used, unused] = [await openDevice(), await openDevice()];
  const orphan = await createSorter(used, {maxCount: 4});
  const [encoder, keys] = [used.createCommandEncoder(), upload(used, new Uint32Array(4))];
  for (const each of [used, unused]) {
    each.destroy();
    await each.lost;
  }
  const lost = refusal('device-lost', /^The device is lost/);
  assert.throws(() => orphan.sort(encoder, {keys, count: 4}), lost);
  await assert.rejects(createSorter(unused), lost);
  await assert.rejects(sortArray(used, new Uint32Array(4)), lost);
});

test('a sorter that cannot be made', async () => {
  const bundle = await loadFile('portable-u32-sort');
  for (const [code, message, options] of [
    ['invalid-argument', /^The key type u8/, {keys: 'u8'}],
    ['invalid-argument', /^operations is jobs/, {operations: ['jobs']}],
    ['not-in-bundle', /pass a bundle from hotsort-gen/, {values: 'u64'}],
    ['not-in-bundle', /--types=u64/, {bundle, keys: 'u64'}],
    ['damaged-bundle', /^The bundle is damaged/, {bundle: bundle.with(999, ~bundle[999])}],
  ]) {
    await assert.rejects(createSorter(device, options), refusal(code, message));
  }
  await assert.rejects(createSorter(undefined), refusal('invalid-argument', /GPUDevice/));
  await assert.rejects(sortArray(device, [2, 1]), refusal('invalid-argument', /^sortArray takes/));
});

test('a count past maxCount', async () => {
  const small = await createSorter(device, {values: 'u32', maxCount: 99});
  assert.throws(() => small.sort(device.createCommandEncoder(), good), refusal('invalid-argument', /maxCount is 99/));
});
