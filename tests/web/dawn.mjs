// Devices on Dawn, with the driver that VK_ICD_FILENAMES names.
import assert from 'node:assert/strict';
import {create, globals} from 'webgpu';

Object.assign(globalThis, globals);
// Dawn stops if this is collected.
export const gpu = create([]);

/** It has WebGPU's default limits and no features, unless `descriptor` asks. */
export async function openDevice(descriptor = {}) {
  const adapter = await gpu.requestAdapter();
  assert.ok(adapter, 'Dawn found no adapter.');
  return adapter.requestDevice(descriptor);
}

/** With subgroups, and as much shared memory as the adapter has. */
export async function openBestDevice() {
  const {limits} = await gpu.requestAdapter();
  const names = ['maxComputeWorkgroupStorageSize', 'maxComputeInvocationsPerWorkgroup', 'maxComputeWorkgroupSizeX'];
  const requiredLimits = Object.fromEntries(names.map((name) => [name, limits[name]]));
  return openDevice({requiredFeatures: ['subgroups'], requiredLimits});
}
