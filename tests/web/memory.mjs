// Runs problems whose arrays say what they hold before and after, and compares every byte of
// their buffers, the guards between arrays included.
import assert from 'node:assert/strict';
import {Buffer} from 'node:buffer';
import {download, upload, withoutErrors} from './buffers.mjs';

export class Expected {
  /** Elements that `after` lacks must not change. With null, anything may. */
  constructor(width, before, after = []) {
    Object.assign(this, {width, before, after});
  }
}

export class DeviceCount {
  constructor(word, rest) {
    Object.assign(this, {word: new Expected(4, [BigInt(word)]), rest});
  }
}

function write(bytes, offset, width, elements) {
  const view = new DataView(bytes.buffer, offset);
  elements.forEach((element, i) => {
    if (width === 8) view.setBigUint64(i * 8, BigInt(element), true);
    else if (width === 4) view.setUint32(i * 4, Number(element), true);
    else view.setUint16(i * 2, Number(element), true);
  });
}

/** Lays the arrays out in one buffer, and adds the range of each to `ranges`. */
function place(device, random, arrays, guarded, ranges) {
  let end = 0;
  const guard = () => guarded ? random.pick([2, 4, 12, 300]) : 0;
  const placed = arrays.map(([array, name]) => {
    const offset = Math.ceil((end + guard()) / array.width) * array.width;
    end = offset + array.before.length * array.width;
    return {array, name, offset, size: end - offset};
  });
  const before = new Uint8Array(new Uint32Array(Math.ceil((end + guard()) / 4)).map(() => random.word()).buffer);
  const checked = placed.filter(({array}) => array.after);
  for (const {array, offset} of checked) write(before, offset, array.width, array.before);
  const after = before.slice();
  for (const {array, offset} of checked) write(after, offset, array.width, array.after);
  const buffer = upload(device, before);
  for (const {array, offset, size} of placed) ranges.set(array, guarded ? {buffer, offset, size} : buffer);
  return {buffer, after, placed};
}

async function compare(device, {buffer, after, placed}) {
  const found = new Uint8Array(await download(device, buffer));
  buffer.destroy();
  for (const {array, offset, size} of placed) {
    if (!array.after) found.set(after.subarray(offset, offset + size), offset);
  }
  if (Buffer.compare(found, after) === 0) return;
  const at = found.findIndex((byte, i) => byte !== after[i]);
  const within = placed.find(({offset, size}) => at >= offset && at < offset + size);
  const where = within ? `${within.name}[${Math.floor((at - within.offset) / within.array.width)}]` : 'a guard';
  assert.fail(`Byte ${at}, in ${where}, is ${found[at]}, not ${after[at]}.`);
}

function mapArrays(problem, rangeOf) {
  return Object.fromEntries(Object.entries(problem).map(([name, value]) => {
    if (!(value instanceof DeviceCount)) return [name, value instanceof Expected ? rangeOf(value, name) : value];
    const range = rangeOf(value.word, name);
    return [name, {buffer: range.buffer ?? range, offset: range.offset, ...value.rest}];
  }));
}

// A step has 8 bindings, and scratch takes one.
function needsSharedBuffer(problem) {
  const isArray = (value) => value instanceof Expected || value instanceof DeviceCount;
  return Object.values({...problem, scratch: undefined}).filter(isArray).length > 7;
}

/** `layout` is packed, in one buffer; guarded, in a buffer each; or exact, in a whole buffer each. */
export async function expectResults(device, sorter, operation, problems, {random, layout, givesScratch}) {
  if (givesScratch && operation !== 'gather') {
    const anyBuffer = upload(device, new Uint32Array(1));
    problems = problems.map((problem) => {
      const bytes = sorter.scratchBytes(operation, mapArrays(problem, () => anyBuffer));
      return bytes === 0 ? problem : {...problem, scratch: new Expected(16, {length: Math.ceil(bytes / 16)}, null)};
    });
  }
  const arrays = new Map();
  problems.forEach((problem) => mapArrays(problem, (array, name) => arrays.set(array, name)));
  if (problems.some(needsSharedBuffer)) layout = 'packed';
  const groups = layout === 'packed' ? [[...arrays]] : [...arrays].map((array) => [array]);
  const ranges = new Map();
  try {
    await withoutErrors(device, async () => {
      const buffers = groups.map((group) => place(device, random, group, layout !== 'exact', ranges));
      const given = problems.map((problem) => mapArrays(problem, (array) => ranges.get(array)));
      const encoder = device.createCommandEncoder();
      const commands = random.chance() ? encoder : encoder.beginComputePass();
      sorter[operation](commands, given.length === 1 ? given[0] : given);
      if (commands !== encoder) commands.end();
      device.queue.submit([encoder.finish()]);
      for (const buffer of buffers) await compare(device, buffer);
    });
  } catch (error) {
    const short = (_, value) => value instanceof Expected ? `${value.before.length} x ${value.width}` :
      typeof value === 'bigint' ? String(value) : value;
    throw new Error(`${error.message} ${layout} ${operation}: ${JSON.stringify(problems, short)}`, {cause: error});
  }
}
