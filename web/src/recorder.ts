// Records the core's steps as WebGPU commands.
import type {Step} from './core.js';
import {BINDING_ALIGNMENT, type Gpu, type Pipeline, PUSH_BYTES, Usage} from './gpu.js';

export type Commands = GPUComputePassEncoder | GPUCommandEncoder;

// A dispatch may not take its grid from a buffer that it binds for writing, as it does scratch.
const COPY_GRID = `
@group(0) @binding(0) var<uniform> first: vec4u;
@group(0) @binding(1) var<storage, read_write> scratch: array<u32>;
@group(0) @binding(2) var<storage, read_write> grid: array<u32>;
@compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
  grid[i] = scratch[first.x + i];
}`;
const GRID_BYTES = 12;

interface Dispatch {
  kernel: Pipeline;
  push: ArrayLike<number>;
  ranges: GPUBufferBinding[];
  /** Equal for dispatches that can share a bind group. */
  key: string;
  /** With none, it is indirect. */
  grid?: [number, number, number];
}

export class Recorder {
  readonly #gpu: Gpu;
  readonly #copyGrid: Pipeline;
  // Each dispatch reads it before the next copy writes it, so one is enough.
  readonly #grid: GPUBuffer;

  static async create(gpu: Gpu): Promise<Recorder> {
    return new Recorder(gpu, await gpu.compile({name: 'copy_grid', wgsl: COPY_GRID, slots: 0b11}));
  }

  private constructor(gpu: Gpu, copyGrid: Pipeline) {
    this.#gpu = gpu;
    this.#copyGrid = copyGrid;
    this.#grid = gpu.buffer('grid', GRID_BYTES, Usage.STORAGE | Usage.INDIRECT);
  }

  /** `buffers` are by the ids that the steps name. */
  record(commands: Commands, label: string, kernels: Pipeline[], steps: Step[], buffers: GPUBuffer[]): void {
    const dispatches = steps.flatMap((step) => this.#dispatchesOf(step, kernels[step.kernel]!, buffers));
    if (dispatches.length === 0) return;
    const groups = this.#bindGroups(dispatches);
    const pass = 'beginComputePass' in commands ? commands.beginComputePass({label}) : commands;
    dispatches.forEach(({kernel, key, grid}, index) => {
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, groups.get(key), [index * BINDING_ALIGNMENT]);
      if (grid) pass.dispatchWorkgroups(...grid);
      else pass.dispatchWorkgroupsIndirect(this.#grid, 0);
    });
    if (pass !== commands) pass.end();
  }

  #dispatchesOf(step: Step, kernel: Pipeline, buffers: GPUBuffer[]): Dispatch[] {
    const ranges = step.bindings.map(({buffer, begin, end}, index) => buffer === 0
      ? {buffer: this.#gpu.dummy, offset: index * BINDING_ALIGNMENT, size: BINDING_ALIGNMENT}
      : {buffer: buffers[buffer]!, offset: begin, size: end - begin});
    const key = step.bindings.map(({buffer, begin, end}, index) => `${kernel.slots[index]}:${buffer}:${begin}:${end}`).join();
    if (step.gridBuffer === 0) return [{kernel, push: step.push, ranges, key, grid: step.grid}];

    const before = step.gridOffset % BINDING_ALIGNMENT;
    const source = {buffer: buffers[step.gridBuffer]!, offset: step.gridOffset - before, size: before + GRID_BYTES};
    return [
      {kernel: this.#copyGrid, push: [before / 4], ranges: [source, {buffer: this.#grid}],
        key: `grid:${step.gridBuffer}:${step.gridOffset}`, grid: [1, 1, 1]},
      {kernel, push: step.push, ranges, key},
    ];
  }

  // The push words are in a new buffer, since nothing says when the app will submit an earlier call.
  #bindGroups(dispatches: Dispatch[]): Map<string, GPUBindGroup> {
    const uniforms = this.#gpu.buffer('push words', dispatches.length * BINDING_ALIGNMENT, Usage.UNIFORM, true);
    const words = new Uint32Array(uniforms.getMappedRange());
    dispatches.forEach(({push}, index) => words.set(push, index * BINDING_ALIGNMENT / 4));
    uniforms.unmap();

    const groups = new Map<string, GPUBindGroup>();
    for (const {kernel: {layout, slots}, ranges, key} of dispatches) {
      if (groups.has(key)) continue;
      const entries = [
        {binding: 0, resource: {buffer: uniforms, size: PUSH_BYTES}},
        ...ranges.map((resource, index) => ({binding: 1 + slots[index]!, resource})),
      ];
      groups.set(key, this.#gpu.device.createBindGroup({layout, entries}));
    }
    return groups;
  }
}
