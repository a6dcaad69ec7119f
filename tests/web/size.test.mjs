// What an app downloads to sort 32-bit pairs, with each file gzipped by itself as a server would.
import assert from 'node:assert/strict';
import {readdirSync, readFileSync} from 'node:fs';
import {test} from 'node:test';
import {gzipSync} from 'node:zlib';

const dist = new URL('../dist/', import.meta.url);
const code = [...readdirSync(dist).filter((name) => name.endsWith('.js')), 'generated/index.js', 'generated/core.js'];

for (const config of ['portable', 'subgroup32', 'nvidia']) {
  test(`the download for ${config} is under 150 KB`, (context) => {
    const bytes = [...code, `generated/${config}-u32_u32-sort.js`]
      .reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, dist))).length, 0);
    context.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 150_000);
  });
}

test('it has no run-time dependencies, and its lock names no host', () => {
  const read = (name) => readFileSync(new URL(`../${name}`, import.meta.url), 'utf8');
  assert.deepEqual(Object.keys(JSON.parse(read('package.json'))).filter((name) => /dependencies/i.test(name)),
    ['devDependencies']);
  assert.doesNotMatch(read('package-lock.json'), /:\/\//);
});
