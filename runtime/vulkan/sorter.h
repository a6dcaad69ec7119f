#pragma once

#include "runtime/vulkan/abilities.h"
#include "runtime/vulkan/key_types.h"
#include "runtime/vulkan/program.h"

struct HotSortSorter {
  hotsort::runtime::Reporter reporter;
  hotsort::runtime::Device device;
  hotsort::runtime::Abilities abilities;
  const hotsort::runtime::KeyType* key_type = nullptr;
  uint32_t value_bytes = 0;
  uint32_t max_count = 0;
  hotsort::runtime::Program programs[static_cast<uint32_t>(hotsort::format::Operation::kEnd)];

  const hotsort::runtime::Program& program(hotsort::format::Operation operation) const {
    return programs[static_cast<uint32_t>(operation)];
  }
};
