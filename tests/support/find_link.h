#pragma once

#include <vulkan/vulkan_core.h>

namespace hotsort::test {

// The struct of that type in a pNext chain, or null.
template <class Struct>
Struct* find_link(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

}  // namespace hotsort::test
