// Helpers for a device of any WebGPU.
import assert from 'node:assert/strict';

/** Fails if WebGPU finds an error in what `work` does. */
export async function withoutErrors(device, work) {
  device.pushErrorScope('validation');
  let error;
  try {
    await work();
  } finally {
    error = await device.popErrorScope();
    if (error) console.error(error.message);
  }
  assert.equal(error, null);
}

export function upload(device, array, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC) {
  const buffer = device.createBuffer({size: array.byteLength, usage, mappedAtCreation: true});
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  buffer.unmap();
  return buffer;
}

export async function download(device, buffer) {
  const copy = device.createBuffer({size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}
