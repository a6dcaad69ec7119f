// The code that docs/webgpu.md and the package's README begin with.
import {createSorter} from 'hotsort';

export async function sortDepths(device, depths, ids, count) {
  const sorter = await createSorter(device, {keys: 'f32', values: 'u32'}); // Once.

  const encoder = device.createCommandEncoder(); // In each frame.
  const pass = encoder.beginComputePass();
  sorter.sort(pass, {keys: depths, values: ids, count, descending: true});
  pass.end();
  device.queue.submit([encoder.finish()]);
}
