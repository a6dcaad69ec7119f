// The contract, plainly, on the CPU. Keys and values are their bits, as BigInts.

export const bitsOf = (type) => Number(type.slice(-2));
export const ones = (bits) => (1n << BigInt(bits)) - 1n;
const MANTISSA_BITS = {f16: 10, bf16: 7, f32: 23, f64: 52};

export const field = (key, [low, high]) => key >> BigInt(low) & ones(high - low);

/** A number that orders as the key does. */
export function mapKey(key, type, range = [0, bitsOf(type)]) {
  const bits = bitsOf(type);
  const sign = 1n << BigInt(bits - 1);
  if (type[0] === 'u') return field(key, range);
  if (type[0] === 'i') return field(key ^ sign, range);
  const flipped = key & sign ? key ^ ones(bits) : key ^ sign;
  return range[1] - range[0] < bits ? field(flipped, range) : flipped - ones(MANTISSA_BITS[type]) & ones(bits);
}

const compare = (a, b) => a < b ? -1 : a > b ? 1 : 0;

/** The positions from `begin` to `end`, in sorted order. */
export function order(keys, values, begin, end, {keyType, bits, descending, tiesByValue}) {
  const mapped = keys.slice(begin, end).map((key) => mapKey(key, keyType, bits));
  return mapped.map((_, i) => begin + i).sort((a, b) =>
    compare(mapped[a - begin], mapped[b - begin]) * (descending ? -1 : 1) ||
    (tiesByValue && values ? compare(values[a], values[b]) : 0) || a - b);
}

/** Every exclusive sum, and then the total. */
export function sums(words) {
  let sum = 0n;
  return [0n, ...words.map((word) => sum = sum + word & ones(32))];
}

/** Where each run begins. */
export function runStarts(keys, range) {
  return [...keys.keys()].filter((i) => i === 0 || field(keys[i], range) !== field(keys[i - 1], range));
}

export function runTable(keys, {bits, matchMask, matchValue, sameMask, differMask}) {
  const rows = Array.from({length: 2 ** (bits[1] - bits[0])}, () => [0n, 0n, 0n, 0n]);
  keys.forEach((key, i) => {
    const row = rows[field(key, bits)];
    const changed = row[1] > 0n ? key ^ keys[i - 1] : 0n;
    if (row[1]++ === 0n) row[0] = BigInt(i);
    if (matchMask !== undefined && (key & matchMask) === matchValue) ++row[2];
    if (!(changed & sameMask) && changed & differMask) ++row[3];
  });
  return rows.flat();
}
