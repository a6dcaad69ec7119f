// Seeded random problems of every operation give the reference's bits, in each layout of memory.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {createSorter} from 'hotsort';
import {expectResults} from './memory.mjs';
import * as makers from './problems.mjs';
import {Random} from './random.mjs';

export const ALL_OPERATIONS = Object.keys(makers);

const SIZES = [0, 1, 2, 33, 255, 256, 1000, 1025, 2048, 4097, 9000, 20_001];
const LARGE = 150_000;
const LAYOUTS = ['packed', 'guarded', 'exact'];
const ROUNDS = process.env.HOTSORT_TEST_THOROUGH ? 10 : 1;

export function testProperties(device, target, types, operations, options = {}) {
  for (const operation of operations) {
    test(`${target}, ${Object.values(types).join('+')}: ${operation}`, async () => {
      const sorter = await createSorter(device, {...types, ...options, operations: [operation]});
      assert.equal(sorter.target.name, target, sorter.target.portableReason);
      const random = new Random(seedOf(JSON.stringify([target, types, operation])));
      for (let round = 0; round < ROUNDS; ++round) {
        for (const layout of LAYOUTS) {
          // The last call has several problems.
          for (const sizes of [...SIZES.map((size) => [size]), [LARGE + random.upTo(LARGE / 10)], [5000, 0, 70, 3000]]) {
            const problems = sizes.map((size) => makers[operation](random, types, size));
            await expectResults(device, sorter, operation, problems, {random, layout, givesScratch: random.chance()});
          }
        }
      }
    });
  }
}

function seedOf(text) {
  return Buffer.from(text).reduce((sum, byte) => sum * 31 + byte | 0, 0);
}
