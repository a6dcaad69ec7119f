// A top-k on images. Its arrays are buffers of texels, which are copied to three images before the
// work and back after it, so that guards and readers need not know.
#pragma once

#include "tools/operations/top_k/case.h"

namespace hotsort::tools {

// "keys_in", "keys_out" and "indices_out". Element i of row r is component i & 3 of texel
// (i >> 2, r).
std::vector<Array> texel_arrays(const TopKCase& job);

// Makes the images and the descriptor set that an app would own, and adds their copies to `call`,
// which then owns them.
VkDescriptorSet add_images(Call& call, const TopKCase& job, const Placed& placed);

// The k elements of each row of an output. Throws unless the spare components are zero.
Column without_spare_components(Column texels, uint32_t k);

}  // namespace hotsort::tools
