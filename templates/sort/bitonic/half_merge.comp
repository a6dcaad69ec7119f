// In: bitonic runs. Out: each as SLABS * ROWS bitonic runs, in order among themselves.
//
// Comparing the two halves of a bitonic run, place by place, leaves both bitonic, and every element
// of the left below every one of the right.
#include "sort/bitonic/halve_runs.glsl"

void main() { halve_runs(false); }
