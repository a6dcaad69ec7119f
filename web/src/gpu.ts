// What all sorters of a device share: whether it is lost, the layouts, and small helpers.
import type {Kernel} from './core.js';
import {HotSortError} from './errors.js';

// Node has no GPUBufferUsage unless the app makes it global.
export const Usage = {MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128, INDIRECT: 256};
const COMPUTE_STAGE = 4;
const MAP_READ = 1;

export const PUSH_BYTES = 128;
export const MAX_SLOTS = 16;
/** No device asks for more of a binding's offset. */
export const BINDING_ALIGNMENT = 256;

export interface Pipeline {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  slots: number[];
}

export class Gpu {
  static readonly #all = new WeakMap<GPUDevice, Gpu>();
  readonly #layouts = new Map<number, Omit<Pipeline, 'pipeline'>>();
  #lost: GPUDeviceLostInfo | undefined;
  /** A range for each slot that a kernel declares but a step leaves empty. */
  readonly dummy: GPUBuffer;

  static of(device: GPUDevice): Gpu {
    const gpu = Gpu.#all.get(device) ?? new Gpu(device);
    Gpu.#all.set(device, gpu);
    return gpu;
  }

  private constructor(readonly device: GPUDevice) {
    void device.lost.then((info) => { this.#lost = info; });
    this.dummy = this.buffer('empty slots', MAX_SLOTS * BINDING_ALIGNMENT, Usage.STORAGE);
  }

  checkAlive(): void {
    if (!this.#lost) return;
    throw new HotSortError('device-lost', `The device is lost (${this.#lost.message.trim() || this.#lost.reason}).`);
  }

  buffer(name: string, size: number, usage: number, mappedAtCreation = false): GPUBuffer {
    const most = this.device.limits.maxBufferSize;
    if (size > most) {
      throw new HotSortError('device-unfit', `The ${name} would take ${size} bytes, but maxBufferSize is ${most}.`);
    }
    return this.device.createBuffer({label: `HotSort ${name}`, size, usage, mappedAtCreation});
  }

  /** Binding 0 holds the push words, and binding 1 + s is slot s. */
  layout(mask: number): Omit<Pipeline, 'pipeline'> {
    let found = this.#layouts.get(mask);
    if (found) return found;
    const slots = [...Array(MAX_SLOTS).keys()].filter((slot) => mask >> slot & 1);
    const entries: GPUBindGroupLayoutEntry[] = [
      {binding: 0, visibility: COMPUTE_STAGE, buffer: {type: 'uniform', hasDynamicOffset: true, minBindingSize: PUSH_BYTES}},
      ...slots.map((slot) => ({binding: 1 + slot, visibility: COMPUTE_STAGE, buffer: {type: 'storage' as const}})),
    ];
    found = {slots, layout: this.device.createBindGroupLayout({entries})};
    this.#layouts.set(mask, found);
    return found;
  }

  async compile({name, wgsl, slots: mask}: Kernel): Promise<Pipeline> {
    const {device} = this;
    const label = `HotSort ${name}`;
    try {
      const {layout, slots} = this.layout(mask);
      // Asked for at once, it compiles on another thread while the next kernel is parsed.
      const pipeline = await this.scoped(() => {
        const module = device.createShaderModule({label, code: wgsl});
        const pending = device.createComputePipelineAsync({
          label, layout: device.createPipelineLayout({bindGroupLayouts: [layout]}), compute: {module, entryPoint: 'main'},
        });
        // If the module fails, its own error is the one to throw.
        pending.catch(() => undefined);
        return pending;
      });
      return {pipeline, layout, slots};
    } catch (error) {
      this.checkAlive();
      throw new HotSortError('device-unfit', `The device cannot compile ${name}: ${(error as Error).message}`);
    }
  }

  /** Throws WebGPU's first error in `work`, which the app then never sees. */
  async scoped<T>(work: () => T): Promise<T> {
    const {device} = this;
    device.pushErrorScope('out-of-memory');
    device.pushErrorScope('validation');
    let result: T;
    let popped;
    try {
      result = work();
    } finally {
      // Some implementations reject these once the device is lost.
      popped = [device.popErrorScope(), device.popErrorScope()].map((scope) => scope.catch(() => null));
    }
    const [validation, memory] = await Promise.all(popped);
    this.checkAlive();
    if (memory) throw new HotSortError('out-of-memory', `The device is out of memory: ${memory.message}`);
    if (validation) throw new HotSortError('device-unfit', validation.message);
    return result;
  }

  /** Submits work of this package's own, and returns a copy of the buffer that `record` returns. */
  async run(record: (encoder: GPUCommandEncoder) => GPUBuffer): Promise<ArrayBuffer> {
    const copy = await this.scoped(() => {
      const encoder = this.device.createCommandEncoder();
      const result = record(encoder);
      const readable = this.buffer('result', result.size, Usage.MAP_READ | Usage.COPY_DST);
      encoder.copyBufferToBuffer(result, 0, readable, 0, result.size);
      this.device.queue.submit([encoder.finish()]);
      return readable;
    });
    try {
      await copy.mapAsync(MAP_READ);
      return copy.getMappedRange().slice(0);
    } catch (error) {
      this.checkAlive();
      throw new HotSortError('device-lost', `The device is lost (${(error as Error).message}).`);
    } finally {
      copy.destroy();
    }
  }
}
