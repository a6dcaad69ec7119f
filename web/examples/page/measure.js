// Checks and times an argsort of random keys. It is out of place, so each repeat does the same work.

// Browsers blur their clocks, so a sample is a batch of sorts that takes about so long.
const BATCH_MS = 30;
const MOST_REPEATS = 200;
const SAMPLES = 5;

export function describe({adapterInfo: info = {}, features}, {target}) {
  return [
    `- GPU: ${[info.vendor, info.architecture, info.device, info.description].filter(Boolean).join(', ')}`,
    `- Browser: ${navigator.userAgent}`,
    `- Subgroups: ${features.has('subgroups') ? `${info.subgroupMinSize} to ${info.subgroupMaxSize} lanes` : 'none'}`,
    `- Target: ${target.name}. ${target.portableReason}`,
    `- Clock: ${features.has('timestamp-query') ? "the GPU's" : "the page's, with the submit"}; median of ${SAMPLES} batches`,
  ];
}

async function read(device, buffer) {
  const copy = device.createBuffer({size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}

/** The milliseconds of one sort, among `repeats`. */
async function time(device, sorter, sort, repeats) {
  const querySet = device.features.has('timestamp-query') && device.createQuerySet({type: 'timestamp', count: 2});
  const stamps = device.createBuffer({size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC});
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass(
    querySet ? {timestampWrites: {querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1}} : {});
  for (let i = 0; i < repeats; ++i) sorter.sort(pass, sort);
  pass.end();
  if (querySet) encoder.resolveQuerySet(querySet, 0, 2, stamps, 0);
  const commands = encoder.finish();
  const start = performance.now();
  device.queue.submit([commands]);
  await device.queue.onSubmittedWorkDone();
  if (!querySet) return (performance.now() - start) / repeats;
  const [begin, end] = new BigUint64Array(await read(device, stamps));
  querySet.destroy();
  return Number(end - begin) / 1e6 / repeats;
}

// Pairs that rise strictly are all different, so these positions are also a permutation.
function isStablySorted(input, keys, positions) {
  return keys.every((key, i) => key === input[positions[i]] &&
    (i === 0 || keys[i - 1] < key || (keys[i - 1] === key && positions[i - 1] < positions[i])));
}

export async function measure(device, sorter, count) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffers = [0, 1, 2].map(() => device.createBuffer({size: count * 4, usage}));
  const [keys, keysOut, valuesOut] = buffers;
  const input = new Uint32Array(count).map(() => Math.random() * 2 ** 32);
  device.queue.writeBuffer(keys, 0, input);
  const sort = {keys, keysOut, valuesOut, count, keyType: 'u32', argsort: true};

  await time(device, sorter, sort, 1);  // A driver may compile now.
  const once = Math.max(await time(device, sorter, sort, 1), BATCH_MS / MOST_REPEATS);
  const samples = [];
  while (samples.length < SAMPLES) samples.push(await time(device, sorter, sort, Math.ceil(BATCH_MS / once)));

  const right = isStablySorted(input, new Uint32Array(await read(device, keysOut)),
    new Uint32Array(await read(device, valuesOut)));
  for (const buffer of buffers) buffer.destroy();
  return {right, ms: samples.sort((a, b) => a - b)[SAMPLES >> 1]};
}
