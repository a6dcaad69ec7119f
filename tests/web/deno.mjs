// Deno's WebGPU is wgpu, as Firefox's is. Its compiler and its checks are not Dawn's.
import assert from 'node:assert/strict';
import {createSorter, sortArray} from '../dist/index.js';
import {expectResults} from './memory.mjs';
import * as makers from './problems.mjs';
import {Random} from './random.mjs';

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const random = new Random(1);
const input = new Int32Array(50_000).map(() => random.word());
assert.deepEqual(await sortArray(device, input), input.slice().sort());

const types = {keys: 'u32', values: 'u32'};
const operations = Object.keys(makers);
const sorter = await createSorter(device, {...types, operations});
for (const operation of operations) {
  for (const [size, layout] of [[300, 'exact'], [20_000, 'packed'], [20_000, 'guarded']]) {
    await expectResults(device, sorter, operation, [makers[operation](random, types, size)], {random, layout});
  }
}

const keys = device.createBuffer({size: 4, usage: GPUBufferUsage.STORAGE});
await sorter.checkBuffers('sort', {keys, count: 1});
keys.destroy();
await assert.rejects(sorter.checkBuffers('sort', {keys, count: 1}), /keys is in a buffer that is destroyed/);
console.log(`Deno ran ${operations.length} operations rightly.`);
