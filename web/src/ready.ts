// The files that ship in the package. Each is a module of its own, loaded when it is first needed.
import {HotSortError} from './errors.js';
import {OPERATIONS} from './fields.js';
import {files} from './generated/index.js';
import type {KeyType, Operation} from './types.js';

export interface Widths {
  keys: KeyType;
  valueBytes: number;
}

export const READY_LANES = 32;

export async function loadFile(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const load = files[name];
  if (!load) throw new HotSortError('not-in-bundle', `The package has no ${name}; pass a bundle from hotsort-gen.`);
  const packed = Uint8Array.from(atob((await load()).default), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** An operation ships only in the widths that its kernels depend on. */
export function readyWidths(operation: Operation, {keys, valueBytes}: Widths): Widths {
  if (operation === 'scan' || operation === 'gather') return {keys: 'u32', valueBytes: 0};
  const hasValues = operation === 'sort' || operation === 'segmentedSort' || operation === 'select';
  return {keys, valueBytes: hasValues ? valueBytes : 0};
}

/** With no `lanes`, the portable one. Only the sort has one for a vendor. */
export function readyConfig({adapterInfo}: GPUDevice, lanes: number, operation: Operation): string {
  if (lanes === 0) return 'portable';
  return operation === 'sort' && adapterInfo?.vendor === 'nvidia' ? 'nvidia' : `subgroup${READY_LANES}`;
}

export function loadBundle(config: string, operation: Operation, {keys, valueBytes}: Widths) {
  const type = (keys.endsWith('16') ? 'f16' : `u${keys.slice(1)}`) + (valueBytes ? `_u${valueBytes * 8}` : '');
  return loadFile(`${config}-${type}-${OPERATIONS[operation].generated}`);
}
