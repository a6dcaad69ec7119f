// One operation of one target: its plan in the core, and its kernels.
import type {Core, Kernel, Step, Target} from './core.js';
import {checkWhole} from './errors.js';
import {keyTypeId, OPERATIONS} from './fields.js';
import {type Gpu, type Pipeline, Usage} from './gpu.js';
import type {Widths} from './ready.js';
import type {Recorder} from './recorder.js';
import type {Operation, SorterOptions} from './types.js';

const SELF_TEST_PASSED = 0x600D;
const NVIDIA_VENDOR_ID = 0x10DE;

const collected = new FinalizationRegistry((release: () => void) => release());

/** The Request of core/exports.cpp. */
function requestOf({limits, adapterInfo}: GPUDevice, operation: Operation, widths: Widths, lanes: number,
  {maxCount, multiprocessors = 0}: SorterOptions): Uint32Array {
  return Uint32Array.of(
    OPERATIONS[operation].bit,
    keyTypeId(widths.keys),
    widths.valueBytes,
    maxCount === undefined ? 0 : Math.max(checkWhole('maxCount', maxCount), 1),
    checkWhole('multiprocessors', multiprocessors),
    Number(lanes === 0),
    lanes,
    Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
    limits.maxComputeWorkgroupStorageSize,
    limits.maxComputeWorkgroupsPerDimension,
    limits.maxStorageBuffersPerShaderStage,
    Math.min(limits.maxStorageBufferBindingSize, 0xFFFFFFFC),
    Number(/llvmpipe/.test(`${adapterInfo?.device} ${adapterInfo?.description}`)),
    adapterInfo?.vendor === 'nvidia' ? NVIDIA_VENDOR_ID : 0);
}

export class Program {
  readonly target: Target;
  readonly pipelines: Pipeline[] = [];
  readonly #core: Core;
  readonly #gpu: Gpu;
  readonly #address: number;
  readonly #selfTestKernels: Kernel[];
  #kernels: Kernel[];

  /** With no `lanes`, it takes a portable target. */
  constructor(core: Core, gpu: Gpu, bundle: ArrayBufferView, operation: Operation, widths: Widths, lanes: number,
    options: SorterOptions) {
    const request = core.copyIn(requestOf(gpu.device, operation, widths, lanes, options));
    const algorithm = options.algorithm ? core.copyIn(new TextEncoder().encode(`${options.algorithm}\0`)) : 0;
    const bytes = core.copyIn(bundle);
    collected.register(this, core.release.bind(core, bytes));
    try {
      const opened = core.call((exports) => exports.open_program(request, bytes, bundle.byteLength, algorithm));
      collected.register(this, core.release.bind(core, opened.result));
      this.#address = opened.result;
      this.target = opened.target;
      this.#kernels = opened.kernels;
      this.#selfTestKernels = opened.selfTestKernels;
    } finally {
      core.release(request, algorithm);
    }
    this.#core = core;
    this.#gpu = gpu;
  }

  async compile(): Promise<void> {
    // The longest go first, so that no thread is left with one at the end.
    const byLength = [...this.#kernels.entries()].sort(([, a], [, b]) => b.wgsl.length - a.wgsl.length);
    await Promise.all(byLength.map(async ([slot, kernel]) => { this.pipelines[slot] = await this.#gpu.compile(kernel); }));
    this.#kernels = [];
  }

  async passesSelfTest(recorder: Recorder): Promise<boolean> {
    const gpu = this.#gpu;
    const pipelines = await Promise.all(this.#selfTestKernels.map((kernel) => gpu.compile(kernel)));
    const {steps} = this.#core.call((exports) => exports.plan_self_test(this.#address));
    const result = await gpu.run((encoder) => {
      const verdict = gpu.buffer('verdict', 4, Usage.STORAGE | Usage.COPY_SRC);
      recorder.record(encoder, 'HotSort self-test', pipelines, steps, [gpu.dummy, verdict]);
      return verdict;
    });
    return new Uint32Array(result)[0] === SELF_TEST_PASSED;
  }

  scratchBytes(problem: number): number {
    return this.#core.call((exports) => exports.size_scratch(this.#address, problem)).result;
  }

  steps(count: number, problems: number): Step[] {
    return this.#core.call((exports) => exports.plan_problems(this.#address, count, problems)).steps;
  }
}
