// The runtime's core, compiled to WebAssembly. core/exports.cpp is the other side of these calls.
import {type ErrorCode, HotSortError} from './errors.js';
import {ownWords} from './messages.js';
import {loadFile} from './ready.js';

export interface Kernel {
  name: string;
  wgsl: string;
  /** A bit for each slot that it may declare. */
  slots: number;
}

/** A range of the buffer with that id. Buffer 0 is none. */
export interface Binding {
  buffer: number;
  begin: number;
  end: number;
}

export interface Step {
  kernel: number;
  push: Uint32Array;
  /** One for each of the kernel's slots. */
  bindings: Binding[];
  grid: [number, number, number];
  /** If it is not 0, the grid is in that buffer. */
  gridBuffer: number;
  gridOffset: number;
}

export interface Target {
  /** The config's name, such as webgpu/portable. */
  name: string;
  /** The subgroup size that it runs at; 0 if it is portable. */
  subgroupLanes: number;
  /** If it is portable, which is slower, one sentence that says why. */
  portableReason: string;
}

/** What one call hands over. */
class Answer {
  error?: HotSortError;
  target: Target = {name: '', subgroupLanes: 0, portableReason: ''};
  kernels: Kernel[] = [];
  selfTestKernels: Kernel[] = [];
  steps: Step[] = [];
  bindings: Binding[] = [];
}

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate(bytes: number): number;
  release(address: number): void;
  open_program(request: number, bundle: number, bundleBytes: number, algorithm: number): number;
  size_scratch(program: number, problem: number): number;
  plan_problems(program: number, count: number, problems: number): void;
  plan_self_test(program: number): void;
}

const WASI_BAD_FILE = 8;

// From HotSortResult 1 on.
const CODES: ErrorCode[] =
  ['invalid-argument', 'damaged-bundle', 'newer-bundle', 'not-in-bundle', 'device-unfit', 'out-of-memory'];

export class Core {
  static #loading: Promise<Core> | undefined;
  #exports!: Exports;
  #answer = new Answer();

  static load(): Promise<Core> {
    return Core.#loading ??= new Core().#start().catch((error: unknown) => {
      Core.#loading = undefined;  // A download may succeed next time.
      throw error;
    });
  }

  async #start(): Promise<Core> {
    // The C library's snprintf brings these in, though it opens no file.
    const noFile = () => WASI_BAD_FILE;
    const {instance} = await WebAssembly.instantiate(await loadFile('core'), {
      env: this.#imports(),
      wasi_snapshot_preview1: {fd_close: noFile, fd_seek: noFile, fd_write: noFile},
    });
    this.#exports = instance.exports as unknown as Exports;
    this.#exports._initialize();
    return this;
  }

  #imports() {
    return {
      take_error: (result: number, message: number) => {
        this.#answer.error = new HotSortError(CODES[result - 1] ?? 'invalid-argument', ownWords(this.#text(message)));
      },
      take_target: (name: number, subgroupLanes: number, reason: number) => {
        this.#answer.target = {name: this.#text(name), subgroupLanes, portableReason: ownWords(this.#text(reason))};
      },
      take_kernel: (selfTest: number, name: number, wgsl: number, slots: number) => {
        this.#answer[selfTest ? 'selfTestKernels' : 'kernels'].push({name: this.#text(name), wgsl: this.#text(wgsl), slots});
      },
      take_binding: (buffer: number, begin: number, end: number) => {
        this.#answer.bindings.push({buffer, begin, end});
      },
      take_dispatch: (kernel: number, words: number, wordCount: number, x: number, y: number, z: number,
        gridBuffer: number, gridOffset: number) => {
        const push = new Uint32Array(this.#exports.memory.buffer, words, wordCount).slice();
        const bindings = this.#answer.bindings.splice(0);
        this.#answer.steps.push({kernel, push, bindings, grid: [x >>> 0, y >>> 0, z >>> 0], gridBuffer, gridOffset});
      },
    };
  }

  #text(address: number): string {
    const bytes = new Uint8Array(this.#exports.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Calls the core, and throws its error or returns all that it gave. */
  call<T>(calling: (exports: Exports) => T): Answer & {result: T} {
    const answer = this.#answer = new Answer();
    const result = calling(this.#exports);
    if (answer.error) throw answer.error;
    return Object.assign(answer, {result});
  }

  /** Zeroed memory. */
  allocate(bytes: number): number {
    const address = this.#exports.allocate(Math.max(bytes, 1));
    if (address === 0) throw new HotSortError('out-of-memory', "WebAssembly's memory is full.");
    return address;
  }

  copyIn({buffer, byteOffset, byteLength}: ArrayBufferView): number {
    const address = this.allocate(byteLength);
    new Uint8Array(this.#exports.memory.buffer, address).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  release(...addresses: number[]): void {
    for (const address of addresses) this.#exports.release(address);
  }

  /** It lasts until the next allocation. */
  view(): DataView {
    return new DataView(this.#exports.memory.buffer);
  }
}
