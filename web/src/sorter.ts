import type {Core, Target} from './core.js';
import {HotSortError, invalid} from './errors.js';
import {BINDING_ALIGNMENT, type Gpu, PUSH_BYTES, Usage} from './gpu.js';
import type {Program} from './program.js';
import type {Commands, Recorder} from './recorder.js';
import {OWN_SCRATCH, roundUp, Structs} from './structs.js';
import type {KeyType, Operation, Problems} from './types.js';

/** One problem, or several that are independent: none may write memory that another uses. */
export type Some<O extends Operation> = Problems[O] | readonly Problems[O][];

interface Parts {
  core: Core;
  gpu: Gpu;
  recorder: Recorder;
  programs: Map<Operation, Program>;
  keys: KeyType;
  target: Target;
}

const listOf = (problems: object): readonly object[] => Array.isArray(problems) ? problems as object[] : [problems];

/**
 * Each operation records dispatches into a compute pass, whose pipeline and bind group 0 it leaves
 * changed, or into a new pass of an encoder. It submits nothing, and records nothing if it throws.
 */
export class Sorter {
  readonly target: Readonly<Target>;
  readonly #parts: Parts;
  #scratch: GPUBuffer | undefined;

  /** Apps call createSorter. */
  constructor(parts: Parts) {
    this.#parts = parts;
    this.target = parts.target;
  }

  sort(commands: Commands, problems: Some<'sort'>): void {
    this.#record('sort', commands, problems);
  }

  segmentedSort(commands: Commands, problems: Some<'segmentedSort'>): void {
    this.#record('segmentedSort', commands, problems);
  }

  /** The best `k` keys of each row, best first, with the lower index first on a tie. */
  topK(commands: Commands, problems: Some<'topK'>): void {
    this.#record('topK', commands, problems);
  }

  /** For each 32-bit word, the sum of those before it. */
  scan(commands: Commands, problems: Some<'scan'>): void {
    this.#record('scan', commands, problems);
  }

  /** Keeps, in order, the elements whose word of `keep` is not zero. */
  select(commands: Commands, problems: Some<'select'>): void {
    this.#record('select', commands, problems);
  }

  /** The first key and the boundaries of each run of equal keys. */
  unique(commands: Commands, problems: Some<'unique'>): void {
    this.#record('unique', commands, problems);
  }

  /** elementsOut[i] = elements[indices[i]] */
  gather(commands: Commands, problems: Some<'gather'>): void {
    this.#record('gather', commands, problems);
  }

  /** For each value of a field of grouped keys, where its keys lie. */
  runTable(commands: Commands, problems: Some<'runTable'>): void {
    this.#record('runTable', commands, problems);
  }

  /** The size of `scratch` for this problem, and for the same with any smaller count. */
  scratchBytes<O extends Operation>(operation: O, problem: Partial<Problems[O]>): number {
    const program = this.#program(operation);
    return this.#withStructs(operation, [problem], ({address}) => program.scratchBytes(address));
  }

  /**
   * Rejects if a buffer of these problems is destroyed, mapped or another device's. WebGPU tells
   * that only at a submit, so this makes one for each buffer, with no work in it.
   */
  async checkBuffers<O extends Operation>(operation: O, problems: Some<O>): Promise<void> {
    const {gpu} = this.#parts;
    const {device} = gpu;
    const buffers = this.#withStructs(operation, listOf(problems), (structs) => structs.buffers);
    const uniforms = gpu.buffer('push words', PUSH_BYTES, Usage.UNIFORM);
    for (const [buffer, {name}] of buffers) {
      if (buffer.size < 4) continue;  // No step can bind it.
      await gpu.scoped(() => {
        const entries = [{binding: 0, resource: {buffer: uniforms}}, {binding: 1, resource: {buffer, size: 4}}];
        const encoder = device.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setBindGroup(0, device.createBindGroup({layout: gpu.layout(1).layout, entries}), [0]);
        pass.end();
        device.queue.submit([encoder.finish()]);
      }).catch((error: unknown) => {
        if (error instanceof HotSortError && error.code !== 'device-unfit') throw error;
        const state = buffer.mapState === 'unmapped' ? "destroyed, or another device's" : 'mapped';
        throw invalid(`${name} is in a buffer that is ${state}.`);
      });
    }
  }

  #program(operation: Operation): Program {
    const program = this.#parts.programs.get(operation);
    if (!program) throw invalid(`The sorter was made without ${operation} among its operations.`);
    return program;
  }

  #withStructs<T>(operation: Operation, problems: readonly object[], use: (structs: Structs) => T): T {
    this.#program(operation);
    const structs = new Structs(this.#parts.core, operation, this.#parts.keys, problems);
    try {
      return use(structs);
    } finally {
      structs.release();
    }
  }

  #record(operation: Operation, commands: Commands, problems: object): void {
    const {gpu, recorder} = this.#parts;
    gpu.checkAlive();
    if (typeof commands !== 'object' || !commands || !('dispatchWorkgroups' in commands || 'beginComputePass' in commands)) {
      throw invalid(`${operation} records into a GPUComputePassEncoder or a GPUCommandEncoder.`);
    }
    const program = this.#program(operation);
    const list = listOf(problems);
    this.#withStructs(operation, list, (structs) => {
      const scratchBytes = shareScratch(program, structs, list.length);
      const steps = program.steps(list.length, structs.address);
      const buffers = [gpu.dummy, this.#ownScratch(scratchBytes), ...structs.buffers.keys()];
      recorder.record(commands, `HotSort ${operation}`, program.pipelines, steps, buffers);
    });
  }

  // Calls can share it, since a queue runs them one after another. An outgrown one is left to the
  // garbage collector, since recorded work may still name it.
  #ownScratch(bytes: number): GPUBuffer {
    const {gpu} = this.#parts;
    const held = this.#scratch?.size ?? 0;
    if (bytes > held) {
      const roomy = Math.min(roundUp(held * 1.5, BINDING_ALIGNMENT), gpu.device.limits.maxBufferSize);
      this.#scratch = gpu.buffer('scratch', Math.max(bytes, roomy), Usage.STORAGE);
    }
    return this.#scratch ?? gpu.dummy;
  }
}

/** Gives each problem that has no scratch a range of the sorter's, and returns where they end. */
function shareScratch(program: Program, structs: Structs, count: number): number {
  let end = 0;
  for (const {problem, member} of structs.wantScratch) {
    let bytes;
    try {
      bytes = program.scratchBytes(problem);
    } catch (error) {
      if (count === 1) throw error;
      return end;  // Planning the steps fails alike, and says which problem it is.
    }
    if (bytes > 0) structs.setMemory(member, OWN_SCRATCH, end, bytes);
    end += roundUp(bytes, BINDING_ALIGNMENT);
  }
  return end;
}
