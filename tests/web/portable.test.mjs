// The ready portable bundles, on a device with default limits and no features.
import {openDevice} from './dawn.mjs';
import {ALL_OPERATIONS, testProperties} from './properties.mjs';

const device = await openDevice();
for (const [types, operations] of [
  [{keys: 'u32', values: 'u32'}, ALL_OPERATIONS],
  [{keys: 'u32'}, ['sort']],
  [{keys: 'u64'}, ['sort', 'topK', 'unique', 'runTable']],
  [{keys: 'u64', values: 'u32'}, ['sort', 'segmentedSort', 'select']],
  [{keys: 'f16'}, ['topK']],
  [{keys: 'u16', values: 'u32'}, ['sort']],
]) {
  testProperties(device, 'webgpu/portable', types, operations);
}
