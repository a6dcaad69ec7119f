export type ErrorCode =
  | 'invalid-argument' | 'damaged-bundle' | 'newer-bundle' | 'not-in-bundle' | 'device-unfit'
  | 'out-of-memory' | 'device-lost';

/** All that this package throws. A call that throws has recorded nothing. */
export class HotSortError extends Error {
  override readonly name = 'HotSortError';

  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }
}

export function invalid(message: string): HotSortError {
  return new HotSortError('invalid-argument', message);
}

/** WebAssembly would silently wrap or round anything else. */
export function checkWhole(name: string, value: unknown, most = 0xFFFFFFFF): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw invalid(`${name} is ${String(value)}, but must be a whole number from 0 to ${most}.`);
}

/** A misspelt option would otherwise give a quietly wrong result. */
export function checkNames(what: string, given: object, known: readonly string[]): void {
  for (const name of Object.keys(given)) {
    if (!known.includes(name)) throw invalid(`${what} has no option ${name}, only ${known.join(', ')}.`);
  }
}
