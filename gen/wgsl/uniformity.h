// WGSL takes a barrier only where it can prove that the whole workgroup comes by, and it trusts no
// value that was loaded from memory that can be written. Our kernels reach barriers uniformly, so a
// condition that decides whether one is reached is the same in all invocations. Passing it through
// workgroupUniformLoad then changes nothing, and gives WGSL its proof.
#pragma once

#include "gen/wgsl/tree.h"

namespace hotsort::gen::wgsl {

// Sets `broadcast` on the branches that need it, and returns whether there is any. Refuses a kernel
// that WGSL would take only with a broadcast of some other condition, which may truly differ.
bool mark_broadcasts(Body& kernel);

}  // namespace hotsort::gen::wgsl
