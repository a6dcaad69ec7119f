// A bijection in which each bit depends on all.
uint scramble(uint bits) {
  bits = (bits ^ bits >> 16) * 0x21F0AAADu;
  bits = (bits ^ bits >> 15) * 0x735A2D97u;
  return bits ^ bits >> 15;
}
