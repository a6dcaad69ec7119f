// Subgroup kernels: those for lavapipe's 8 lanes run, and the ready ones for 32 compile.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import {createSorter} from 'hotsort';
import {Core} from '../dist/core.js';
import {Gpu} from '../dist/gpu.js';
import {Program} from '../dist/program.js';
import {loadBundle, readyWidths} from '../dist/ready.js';
import {openBestDevice, openDevice} from './dawn.mjs';
import {expectResults} from './memory.mjs';
import {sort} from './problems.mjs';
import {ALL_OPERATIONS, testProperties} from './properties.mjs';
import {Random} from './random.mjs';

const PAIRS = {keys: 'u32', values: 'u32'};
const read = (name) => readFileSync(`${process.env.BUNDLE_FOLDER}/${name}.hsb`);
const device = await openBestDevice();

testProperties(device, 'webgpu/subgroup8', PAIRS, ALL_OPERATIONS, {bundle: read('subgroup8')});
testProperties(device, 'look-back', PAIRS, ['sort'], {bundle: read('look_back')});

test('every ready bundle for 32 lanes compiles', async () => {
  const wanted = new Map();
  for (const operation of ALL_OPERATIONS) {
    for (const keys of ['u32', 'u64', ...['sort', 'topK'].includes(operation) ? ['f16'] : []]) {
      for (const valueBytes of [0, 4]) {
        const widths = readyWidths(operation, {keys, valueBytes});
        wanted.set(JSON.stringify([operation, widths]), [operation, widths]);
      }
    }
  }
  for (const [operation, widths] of wanted.values()) {
    for (const config of ['subgroup32', ...operation === 'sort' ? ['nvidia'] : []]) {
      const bytes = await loadBundle(config, operation, widths);
      const program = new Program(await Core.load(), Gpu.of(device), bytes, operation, widths, 32, {});
      await program.compile();
      assert.equal(program.target.name, `webgpu/${config}`);
      assert.ok(program.pipelines.length > 0);
    }
  }
});

async function claiming(subgroupMinSize, subgroupMaxSize, vendor) {
  return Object.defineProperty(await openBestDevice(), 'adapterInfo', {value: {subgroupMinSize, subgroupMaxSize, vendor}});
}

for (const [reason, open, options] of [
  [/failed the self-test of webgpu\/subgroup32/, () => claiming(32, 32, 'apple')],
  [/failed the self-test of webgpu\/nvidia/, () => claiming(32, 32, 'nvidia')],
  [/not fixed, but 8 to 32/, () => claiming(8, 32)],
  [/no target for subgroups of 8 lanes/, openBestDevice],
  [/without the feature subgroups/, openDevice],
  [/option portable/, () => claiming(32, 32), {portable: true}],
]) {
  test(`the portable target stands in: ${reason}`, async () => {
    const other = await open();
    const sorter = await createSorter(other, {...PAIRS, maxCount: 100, ...options});
    assert.equal(sorter.target.name, 'webgpu/portable');
    assert.match(sorter.target.portableReason, reason);
    const random = new Random(1);
    await expectResults(other, sorter, 'sort', [sort(random, PAIRS, 100)], {random, layout: 'exact'});
  });
}
