// What all operations share. An operation translates its API struct into a Call: the plan's inputs
// and the arrays that it touches. Checking, sizing and recording are then the same for all.
#pragma once

#include "runtime/vulkan/sorter.h"

namespace hotsort::runtime {

enum class Use { kRead, kWritten };

struct Array {
  const char* name;
  HotSortMemory memory;
  format::Input input;  // Gets its address.
  uint64_t bytes;       // How much of `memory` the work touches.
  uint32_t alignment;
  Use use;
  format::Input in_place_of = format::Input::kEnd;  // The input array that it may coincide with.
  uint64_t address = 0;
};

struct Call {
  static constexpr uint32_t kMaxArrays = 10;

  format::Inputs inputs;
  Array arrays[kMaxArrays] = {};
  uint32_t array_count = 0;
  HotSortMemory scratch = {};
  const char* scratch_name = "scratch";
  bool scratch_names_buffer = false;  // Whether the API demands that of this request.
  // For a request that may have no array to stand in for those that it leaves out: scratch to ask
  // for where the plan needs none. The caller may still give less, or none.
  uint64_t stand_in_bytes = 0;
  VkDescriptorSet set = VK_NULL_HANDLE;
  Kinds kinds;

  // An empty array is not looked at, so the caller may leave it out.
  void add(const Array& array) {
    if (array.bytes > 0) arrays[array_count++] = array;
  }
};

struct Translator {
  format::Operation operation;
  // Checks what does not depend on memory, and fills in `call`.
  HotSortResult (*translate)(const HotSortSorter& sorter, const Reporter& reporter,
                             const void* problem, Call& call);
};

// Sets Input::kKeyKind from an API key type, which must be as wide as the sorter's.
HotSortResult translate_key_type(const HotSortSorter& sorter, const Reporter& reporter,
                                 uint32_t key_type, Call& call);

HotSortResult scratch_bytes(const HotSortSorter* sorter, const Translator& translator,
                            const void* problem, VkDeviceSize* bytes);

// `problems` is an array of structs that begin with their size. Their plans are recorded `rounds`
// times over.
HotSortResult record(const HotSortSorter* sorter, const Translator& translator,
                     VkCommandBuffer commands, uint32_t problem_count, const void* problems,
                     uint32_t rounds = 1);

}  // namespace hotsort::runtime
