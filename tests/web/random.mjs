// Seeded choices, and keys of the kinds that break sorts.
import {bitsOf, ones} from './reference.mjs';

export class Random {
  constructor(seed) {
    this.state = seed;
  }

  /** SplitMix32. */
  word() {
    let word = this.state = this.state + 0x9E3779B9 | 0;
    word = Math.imul(word ^ word >>> 16, 0x21F0AAAD);
    word = Math.imul(word ^ word >>> 15, 0x735A2D97);
    return (word ^ word >>> 15) >>> 0;
  }

  upTo(most) { return this.word() % (most + 1); }
  chance(oneIn = 2) { return this.word() % oneIn === 0; }
  pick(choices) { return choices[this.word() % choices.length]; }
  bits(count) { return (BigInt(this.word()) << 32n | BigInt(this.word())) & ones(count); }
  list(count, make) { return Array.from({length: count}, (_, i) => make(i)); }

  range(bits) {
    return [this.upTo(bits), this.upTo(bits)].sort((a, b) => a - b);
  }

  keys(count, type) {
    const bits = bitsOf(type);
    const sign = 1n << BigInt(bits - 1);
    const infinity = {16: 0x7C00n, 32: 0x7F800000n, 64: 0x7FFn << 52n}[bits];
    const extremes = [0n, 1n, infinity, infinity + 1n, sign - 1n].flatMap((key) => [key, key | sign]);
    const few = this.list(this.pick([1, 3, 200]), () => this.bits(bits));
    return this.list(count, this.pick([
      () => this.bits(bits),
      () => this.bits(bits),
      () => this.bits(bits) & this.bits(bits) & this.bits(bits),
      () => this.bits(11),
      () => this.pick(few),
      () => this.chance() ? this.pick(extremes) : this.bits(bits),
      (i) => BigInt(count - i) & ones(bits),
    ]));
  }
}
