// Checks an app's problems, and lays them out as C structs in the core's memory.
import type {Core} from './core.js';
import {checkNames, checkWhole, HotSortError, invalid} from './errors.js';
import {type Field, OPERATIONS, SORT} from './fields.js';
import {Usage} from './gpu.js';
import type {KeyType, Operation} from './types.js';

const BYTES = {word: 4, sort: 4, wide: 8, array: 24};

/** Every scratch that the app leaves to the sorter is a range of the buffer with this id. */
export const OWN_SCRATCH = 1;

interface Layout {
  fields: (Field<never> & {offset: number})[];
  bytes: number;
  options: string[];
}

const layouts = new Map<Field<never>[], Layout>();

function layoutOf(fields: Field<never>[]): Layout {
  let layout = layouts.get(fields);
  if (layout) return layout;
  let end = 4;
  const placed = fields.map((field) => {
    const offset = roundUp(end, Math.min(BYTES[field.kind], 8));
    end = offset + BYTES[field.kind];
    return {...field, offset};
  });
  layout = {fields: placed, bytes: roundUp(end, 8), options: [...new Set(fields.flatMap(({options}) => options))]};
  layouts.set(fields, layout);
  return layout;
}

export function roundUp(bytes: number, multiple: number): number {
  return Math.ceil(bytes / multiple) * multiple;
}

function isBuffer(value: unknown): value is GPUBuffer {
  return typeof value === 'object' && value !== null && 'usage' in value && 'mapAsync' in value;
}

function rangeOf(name: string, array: unknown) {
  const {buffer, offset = 0, size} = (isBuffer(array) ? {buffer: array} : array) as Record<string, unknown>;
  if (!isBuffer(buffer)) throw invalid(`${name} is neither a GPUBuffer nor {buffer, offset, size}.`);
  if (!(buffer.usage & Usage.STORAGE)) throw invalid(`${name} is in a buffer without GPUBufferUsage.STORAGE.`);
  // A binding holds whole words, so the odd bytes at a buffer's end cannot be reached.
  const end = buffer.size - buffer.size % 4;
  const begin = checkWhole(`${name}.offset`, offset, end);
  return {buffer, offset: begin, size: checkWhole(`${name}.size`, size ?? end - begin, end - begin)};
}

/** The problems of one call. Release it when the core has read them. */
export class Structs {
  /** The app's buffers, by id, each with the name of an array in it. */
  readonly buffers = new Map<GPUBuffer, {id: number; name: string}>();
  /** For each problem that leaves its scratch to the sorter: its struct, and that member. */
  readonly wantScratch: {problem: number; member: number}[] = [];
  readonly address: number;
  readonly #core: Core;
  readonly #keys: KeyType;
  #nested: number;

  constructor(core: Core, operation: Operation, keys: KeyType, problems: readonly object[]) {
    const layout = layoutOf(OPERATIONS[operation].fields);
    const nestedBytes = operation === 'segmentedSort' ? layoutOf(SORT).bytes : 0;
    this.#core = core;
    this.#keys = keys;
    this.address = core.allocate(problems.length * (layout.bytes + nestedBytes));
    this.#nested = this.address + problems.length * layout.bytes;
    problems.forEach((problem, index) => {
      try {
        if (typeof problem !== 'object' || problem === null) throw invalid(`${operation} takes an object.`);
        checkNames(operation, problem, layout.options);
        const at = this.address + index * layout.bytes;
        this.#write(layout, problem, at, at);
      } catch (error) {
        this.release();
        if (problems.length === 1 || !(error instanceof HotSortError)) throw error;
        throw new HotSortError(error.code, `Problem ${index}: ${error.message}`);
      }
    });
  }

  release(): void {
    this.#core.release(this.address);
  }

  /** Fills in a HotSortMemory. */
  setMemory(at: number, id: number, offset: number, size: number): void {
    const view = this.#core.view();
    [id, offset, size].forEach((value, index) => view.setBigUint64(at + index * 8, BigInt(value), true));
  }

  #write(layout: Layout, problem: object, struct: number, outermost: number): void {
    const view = this.#core.view();
    view.setUint32(struct, layout.bytes, true);
    for (const field of layout.fields) {
      const value = field.get(problem as never, this.#keys);
      const at = struct + field.offset;
      if (value === undefined) {
        if (field.member === 'scratch') this.wantScratch.push({problem: outermost, member: at});
      } else if (field.kind === 'word') {
        view.setUint32(at, checkWhole(field.name, value ?? undefined), true);
      } else if (field.kind === 'wide') {
        const bits = typeof value === 'bigint' ? value : checkWhole(field.name, value, Number.MAX_SAFE_INTEGER);
        view.setBigUint64(at, BigInt(bits), true);
      } else if (field.kind === 'sort') {
        view.setUint32(at, this.#nested, true);
        this.#write(layoutOf(SORT), problem, this.#nested, outermost);
        this.#nested += layoutOf(SORT).bytes;
      } else if (value !== null) {
        const {buffer, offset, size} = rangeOf(field.name, value);
        const entry = this.buffers.get(buffer) ?? {id: OWN_SCRATCH + 1 + this.buffers.size, name: field.name};
        this.buffers.set(buffer, entry);
        this.setMemory(at, entry.id, offset, size);
      }
    }
  }
}
