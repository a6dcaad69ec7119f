// In: spans of two sorted halves. Out: each span as 2^halvings bitonic runs, in order among
// themselves.
//
// Comparing the left half with the right one reversed leaves both bitonic, and every element of the
// left below every one of the right. Each is then halved further, as in half_merge.
#include "sort/bitonic/halve_runs.glsl"

void main() { halve_runs(true); }
