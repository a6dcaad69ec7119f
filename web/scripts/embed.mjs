// Usage: node embed.mjs FOLDER FILE...
// Writes each file as a module that holds its gzip in base64, and an index that imports them by
// literal names, which every bundler can follow.
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join, parse} from 'node:path';
import {gzipSync} from 'node:zlib';

const [folder, ...files] = process.argv.slice(2);
mkdirSync(folder, {recursive: true});
const entries = files.map((file) => {
  const {name} = parse(file);
  const packed = gzipSync(readFileSync(file), {level: 9}).toString('base64');
  writeFileSync(join(folder, `${name}.js`), `export default '${packed}';\n`);
  return `  '${name}': () => import('./${name}.js'),\n`;
});
writeFileSync(join(folder, 'index.js'), `export const files = {\n${entries.join('')}};\n`);
