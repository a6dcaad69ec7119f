// In: spans of two sorted halves. Out: each span as CHUNKS bitonic chunks, in order among themselves.
//
// Comparing the left half with the right one reversed leaves both bitonic, and every element of the
// left below every one of the right. The network then halves each, as half_merge does.
#include "bitonic/columns.glsl"

void main() { merge_columns(true); }
