// What the runtime reads from a kernel's SPIR-V.
#pragma once

#include "runtime/format/words.h"

namespace hotsort::format {

// Bit i is set if an address begins at word i of the kernel's push block. The generator lets only
// words and addresses into that block, so its addresses are its vectors.
uint32_t find_push_addresses(Words spirv);

}  // namespace hotsort::format
