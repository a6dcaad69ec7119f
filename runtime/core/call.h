// What all operations share. An operation translates its API struct into a Call: the plan's inputs
// and the arrays that it touches. Checking, sizing and recording are then the same for all.
#pragma once

#include <span>

#include "runtime/core/sorter.h"

namespace hotsort::runtime {

using format::Input;

enum class Use { kRead, kWritten };

struct Array {
  const char* name;
  HotSortMemory memory;
  Input input;     // Gets its address.
  uint64_t bytes;  // How much of `memory` the work touches.
  uint32_t alignment;
  Use use;
  Input in_place_of = Input::kEnd;  // An input array, added earlier, that it may coincide with.
  uint64_t address = 0;             // With bindings, its offset.
  uint64_t buffer = 0;              // Only with bindings.

  uint64_t end() const { return address + bytes; }
};

// The app's own pipelines, which a job queue's plan dispatches.
struct Kinds {
  uint32_t count = 0;
  HotSortBindKindCallback bind = nullptr;
  void* user = nullptr;
};

struct Call {
  static constexpr uint32_t kMaxArrays = 10;

  format::Inputs inputs;
  Array list[kMaxArrays] = {};
  uint32_t array_count = 0;
  HotSortMemory scratch = {};
  const char* scratch_name = "scratch";
  bool scratch_names_buffer = false;  // Whether it must, even with no indirect dispatch.
  // For a request that may have no array to stand in for those that it leaves out: scratch to ask
  // for where the plan needs none. The caller may still give less, or none.
  uint64_t stand_in_bytes = 0;
  VkDescriptorSet set = VK_NULL_HANDLE;
  Kinds kinds;

  std::span<const Array> arrays() const { return {list, array_count}; }
  // The address that the plan gets. With bindings it is made up, so that buffers lie far apart.
  uint64_t in_plan(const Array& array) const {
    if (array.buffer == 0) return array.address;
    uint64_t first = 0;
    while (first < array_count && list[first].buffer != array.buffer) ++first;
    return ((first + 1) << 48) + array.address;
  }
  // An empty array is not looked at, so the caller may leave it out.
  void add(const Array& array) {
    if (array.bytes > 0) list[array_count++] = array;
  }
};

// Checks what does not depend on memory, and fills in `call`.
using Translate = HotSortResult(const Sorter& sorter, const Reporter& reporter, const void* problem,
                                Call& call);

struct Translator {
  format::Operation operation;
  Translate* translate;
};

// A range of a buffer. A slot that needs none has buffer 0.
struct Binding {
  uint64_t buffer = 0;
  uint64_t begin = 0;
  uint64_t end = 0;

  bool operator==(const Binding&) const = default;
};

// What a dispatch binds, in a target with bindings.
struct Slots {
  uint32_t used = 0;  // A bit for each that its kernel names.
  Binding bindings[format::kMaxSlots];

  bool operator==(const Slots&) const = default;
};

// The graphics API's part: it finds memory, and takes the steps. These are not virtual functions,
// which would need the C++ library.
struct Backend {
  void* self;
  uint64_t (*address_of)(void* self, const HotSortMemory& memory);  // Not with bindings.
  void (*barrier)(void* self, format::Barrier barrier);
  void (*dispatch)(void* self, const format::Dispatch& dispatch, const Call& call,
                   const Slots& slots);
};

}  // namespace hotsort::runtime
