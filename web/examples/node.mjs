// Sorts pairs and a typed array on Dawn, and checks both. Run it after `npm install hotsort webgpu`.
import {createSorter, sortArray} from 'hotsort';
import {create, globals} from 'webgpu';

const {GPUBufferUsage, GPUMapMode} = globals;
// Dawn stops if this is collected, and Node does not exit while it is held.
globalThis.dawn = create([]);
const adapter = await globalThis.dawn.requestAdapter();
if (!adapter) throw new Error('Dawn found no GPU.');
const device = await adapter.requestDevice({requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : []});

function upload(array) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({size: array.byteLength, usage});
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

const count = 100_000;
const depths = new Float32Array(count).map(() => Math.random() - 0.5);
const ids = new Uint32Array(count).map((_, i) => i);
const [keys, values] = [upload(depths), upload(ids)];
const result = device.createBuffer({size: values.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});

const sorter = await createSorter(device, {keys: 'f32', values: 'u32'});
const encoder = device.createCommandEncoder();
sorter.sort(encoder, {keys, values, count});
encoder.copyBufferToBuffer(values, 0, result, 0, values.size);
device.queue.submit([encoder.finish()]);
await result.mapAsync(GPUMapMode.READ);

const equal = (found, expected) => expected.every((element, i) => element === found[i]);
const right = equal(new Uint32Array(result.getMappedRange()), ids.toSorted((a, b) => depths[a] - depths[b])) &&
  equal(await sortArray(device, depths), depths.toSorted());
console.log(`Sorted ${count} pairs ${right ? 'correctly' : 'WRONGLY'} with ${sorter.target.name}.`);
process.exit(right ? 0 : 1);
