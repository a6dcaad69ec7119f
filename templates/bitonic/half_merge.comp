// In: bitonic runs. Out: each run as CHUNKS bitonic chunks, in order among themselves.
//
// A column is an evenly strided subsequence of its run, so it is bitonic too, and a merge sorts it.
#include "bitonic/columns.glsl"

void main() { merge_columns(false); }
