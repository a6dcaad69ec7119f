#include "tools/harness/refill.h"

#include <algorithm>

namespace hotsort::tools {

Work Refiller::keep(const DeviceArrays& arrays) const {
  // As refill.comp has it.
  struct Copy {
    VkDeviceAddress from, to;
    uint32_t count;
  };
  const auto record = [this](VkCommandBuffer commands, const std::vector<Copy>& copies) {
    for (const Copy& copy : copies) {
      shader_.bind(commands, copy);
      vkCmdDispatch(commands, std::min((copy.count + 127) / 128, 65535U), 1, 1);
    }
    compute_barrier(commands);
  };

  std::vector<Buffer> kept;
  std::vector<Copy> copies;
  for (size_t i = 0; i < arrays.arrays().size(); ++i) {
    const Array& array = arrays.arrays()[i];
    const auto count = static_cast<uint32_t>((array.filled_count * array.width + 15) / 16);
    if (count == 0) continue;
    const Buffer& buffer = kept.emplace_back(gpu_, count * uint64_t{16});
    copies.push_back({address_of(gpu_, arrays.memory(i)), address_of(gpu_, buffer.whole()), count});
  }
  gpu_.run([&](VkCommandBuffer commands) { record(commands, copies); });
  for (Copy& copy : copies) std::swap(copy.from, copy.to);
  return [record, copies, kept](VkCommandBuffer commands) { record(commands, copies); };
}

}  // namespace hotsort::tools
