// Checks and times an argsort of random u32 keys on Dawn, beside PlayCanvas's sorts if that is installed.
//
//   npm install hotsort webgpu playcanvas
//   node bench.mjs [--sizes=10000,1000000] [--bundle=FILE.hsb]... [--profile] [--start-up=subgroups|portable]
import {readFileSync} from 'node:fs';
import {basename} from 'node:path';
import {parseArgs} from 'node:util';
import {createSorter} from 'hotsort';
import {create, globals} from 'webgpu';

const {values: flags} = parseArgs({options: {
  'sizes': {type: 'string', default: '10000,30000,100000,300000,1000000,2500000,6000000'},
  'bundle': {type: 'string', multiple: true},  // Timed in place of all the others, with the adapter's limits.
  'profile': {type: 'boolean'},  // Also the time of each dispatch.
  'start-up': {type: 'string'},  // Instead, the time until a `subgroups` or a `portable` sorter is ready.
}});

const SORTS_IN_A_BATCH = 10;
const BATCHES = 7;
const BURST_MS = 20;

Object.assign(globalThis, globals);
const gpu = create(['disable-dawn-features=timestamp_quantization']);
Object.defineProperty(globalThis, 'navigator', {value: {gpu, userAgent: 'Node'}});
const USAGE = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;

async function openDevice(withSubgroups, limitNames = []) {
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error('Dawn found no GPU.');
  return adapter.requestDevice({
    requiredFeatures: ['timestamp-query', ...withSubgroups && adapter.features.has('subgroups') ? ['subgroups'] : []],
    requiredLimits: Object.fromEntries(limitNames.map((name) => [name, adapter.limits[name]])),
  });
}

async function read(device, buffer, size) {
  const copy = device.createBuffer({size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}

// A contender has a device, begins and submits encoders, and makes a job of some keys. A job records
// a sort, and has the buffer of the positions.
async function hotSort(device, options, name) {
  const sorter = await createSorter(device, {values: 'u32', ...options});
  return {
    name: name ?? sorter.target.name,
    device,
    begin: () => device.createCommandEncoder(),
    submit: (encoder) => device.queue.submit([encoder.finish()]),
    load(input) {
      const buffers = [0, 1, 2].map(() => device.createBuffer({size: input.byteLength, usage: USAGE}));
      const [keys, keysOut, valuesOut] = buffers;
      device.queue.writeBuffer(keys, 0, input);
      return {
        record: (commands) => sorter.sort(commands, {keys, keysOut, valuesOut, count: input.length, argsort: true}),
        positions: () => valuesOut,
        destroy: () => buffers.forEach((buffer) => buffer.destroy()),
      };
    },
  };
}

async function playCanvasSorts() {
  const engine = await import('playcanvas').catch(() => undefined);
  if (!engine) return [];
  // It wants a page, though it draws nothing here.
  const ignore = () => {};
  const listeners = {addEventListener: ignore, removeEventListener: ignore};
  const size = {width: 1, height: 1};
  globalThis.window = {...listeners, navigator, devicePixelRatio: 1};
  const canvas = {...listeners, ...size, id: 'none', getBoundingClientRect: () => size,
    getContext: () => ({configure: ignore, unconfigure: ignore})};
  const graphics = await new engine.WebgpuGraphicsDevice(canvas, {}).initWebGpu();
  const kinds = [['portable', engine.RADIX_SORT_PORTABLE]];
  // Its Onesweep waits without bound, and the engine itself keeps it to NVIDIA's GPUs.
  if (graphics.wgpu.adapterInfo.vendor === 'nvidia') kinds.push(['onesweep', engine.RADIX_SORT_ONESWEEP]);
  return kinds.map(([name, kind]) => {
    const sorter = new engine.ComputeRadixSort(graphics, {kind});
    return {
      name: `playcanvas/${name}`,
      device: graphics.wgpu,
      begin: () => graphics.getCommandEncoder(),
      submit: () => graphics.submit(),
      load(input) {
        const keys = new engine.StorageBuffer(graphics, input.byteLength, engine.BUFFERUSAGE_COPY_DST);
        keys.write(0, input);
        return {
          record: () => sorter.sort(keys, input.length, 32),
          positions: () => sorter.sortedIndices.impl.buffer,
          destroy: () => keys.destroy(),
        };
      },
    };
  });
}

// A GPU's clocks fall while the host compiles, records or checks. A burst of empty workgroups keeps them up.
const bursts = new Map();
async function makeBurst(device) {
  const module = device.createShaderModule({code: '@compute @workgroup_size(32) fn main() {}'});
  const pipeline = await device.createComputePipelineAsync({layout: 'auto', compute: {module}});
  let rows = 1;
  const burst = () => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.dispatchWorkgroups(4096, rows);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return device.queue.onSubmittedWorkDone();
  };
  for (await burst(); rows < 32768; rows *= 2) {
    const start = performance.now();
    await burst();
    if (performance.now() - start > BURST_MS) break;
  }
  return burst;
}

async function warmUp(device, ms) {
  if (!bursts.has(device)) bursts.set(device, await makeBurst(device));
  for (const end = performance.now() + ms; performance.now() < end;) await bursts.get(device)();
}

/** The median microseconds of one `record`, by the GPU's clock. */
async function time({device, begin, submit}, record) {
  const querySet = device.createQuerySet({type: 'timestamp', count: BATCHES + 1});
  const stamps = device.createBuffer({size: 8 * querySet.count, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC});
  bursts.get(device)();
  const encoder = begin();
  for (let batch = 0; batch <= BATCHES; ++batch) {
    for (let i = 0; i < SORTS_IN_A_BATCH; ++i) record(encoder);
    encoder.beginComputePass({timestampWrites: {querySet, endOfPassWriteIndex: batch}}).end();
  }
  encoder.resolveQuerySet(querySet, 0, querySet.count, stamps, 0);
  submit(encoder);
  const ns = new BigInt64Array(await read(device, stamps, stamps.size));
  const batches = Array.from(ns.subarray(1), (end, batch) => Number(end - ns[batch]));
  return batches.sort((a, b) => a - b)[BATCHES >> 1] / 1000 / SORTS_IN_A_BATCH;
}

/** What each of a sort's dispatches adds to the time of those before it. */
async function profile(contender, job) {
  const steps = [];
  let pipeline, group;
  job.record({
    setPipeline: (given) => { pipeline = given; },
    setBindGroup: (...given) => { group = given; },
    dispatchWorkgroups: (...grid) => steps.push({pipeline, group, grid}),
  });
  const lines = [];
  for (let count = 1, before = 0; count <= steps.length; ++count) {
    const us = await time(contender, (encoder) => {
      const pass = encoder.beginComputePass();
      for (const step of steps.slice(0, count)) {
        pass.setPipeline(step.pipeline);
        pass.setBindGroup(...step.group);
        pass.dispatchWorkgroups(...step.grid);
      }
      pass.end();
    });
    lines.push(`${steps[count - 1].pipeline.label.split(' ')[1]} ${(us - before).toFixed(1)}`);
    before = us;
  }
  return lines.join(', ');
}

// Pairs that rise strictly are all different, so these positions are also a permutation.
function isStablySorted(keys, positions) {
  let lastKey = -1, last = -1;
  for (const position of positions) {
    const key = keys[position];
    if (!(key > lastKey || (key === lastKey && position > last))) return false;
    lastKey = key;
    last = position;
  }
  return true;
}

async function openContenders() {
  if (flags.bundle) {
    const device = await openDevice(true,
      ['maxComputeWorkgroupStorageSize', 'maxComputeInvocationsPerWorkgroup', 'maxComputeWorkgroupSizeX']);
    return Promise.all(flags.bundle.map((file) => hotSort(device, {bundle: readFileSync(file)}, basename(file))));
  }
  return [await hotSort(await openDevice(true)), await hotSort(await openDevice(false)), ...await playCanvasSorts()];
}

if (flags['start-up']) {
  const device = await openDevice(flags['start-up'] !== 'portable');
  const start = performance.now();
  const {name} = await hotSort(device, {bundle: flags.bundle && readFileSync(flags.bundle[0])});
  console.log(`${name} is ready in ${Math.round(performance.now() - start)} ms.`);
  process.exit(0);
}

const contenders = await openContenders();
console.log(contenders[0].device.adapterInfo.description);
await warmUp(contenders[0].device, 500);
let allRight = true;
for (const count of flags.sizes.split(',').map(Number)) {
  const input = new Uint32Array(count).map(() => Math.random() * 2 ** 32);
  for (const contender of contenders) {
    const job = contender.load(input);
    await warmUp(contender.device, BURST_MS + count / 50_000);
    const us = await time(contender, job.record);
    const right = isStablySorted(input, new Uint32Array(await read(contender.device, job.positions(), input.byteLength)));
    allRight &&= right;
    const cells = [String(count), us.toFixed(1)].map((cell) => cell.padStart(9));
    console.log(contender.name.padEnd(20), ...cells, 'µs', right ? 'checked' : 'WRONG');
    if (flags.profile && !contender.name.startsWith('playcanvas')) console.log('   ', await profile(contender, job));
    job.destroy();
  }
}
process.exit(allRight ? 0 : 1);
