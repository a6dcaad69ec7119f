// Runs kernels, one workgroup after another, and throws where one does what Vulkan leaves
// undefined.
#pragma once

#include <map>

#include "tests/strict/kernel.h"
#include "tests/strict/memory.h"

namespace hotsort::strict {

constexpr uint32_t kMaxGridAxis = 65535;

// Four words a texel, whatever the format.
struct Image {
  uint32_t width;
  uint32_t height;
  bool has_halves;
  Memory memory;
};

struct Descriptor {
  Image* image = nullptr;
  uint64_t address = 0;  // Of a range of a buffer.
  uint64_t bytes = 0;
};

using DescriptorSet = std::map<uint32_t, Descriptor>;  // By binding.

struct Dispatch {
  const Kernel* kernel = nullptr;
  uint32_t lanes = 0;
  std::array<uint32_t, kPushWords> push{};
  std::array<const DescriptorSet*, 2> sets{};
  std::array<uint32_t, 3> grid{};

  // By its binding_key(). Throws if it was not written.
  const Descriptor& descriptor(uint32_t key) const;
};

class Machine {
 public:
  // Gives it an address. Its middle lies at a multiple of 4 GiB, so that addresses must carry.
  uint64_t map(Memory& memory);
  void unmap(uint64_t address) { mapped_.erase(address >> kSpacingLog2); }

  void barrier() { clock_.pipeline_barrier = ++clock_.now; }
  std::array<uint32_t, 3> read_grid(uint64_t address);
  void run(const Dispatch& dispatch);

 private:
  friend class Workgroup;
  static constexpr uint32_t kSpacingLog2 = 34;

  struct Mapped {
    uint64_t address = 0;
    Memory* memory = nullptr;
  };

  const Mapped& find(uint64_t address) const;
  uint32_t& touch(uint64_t address, Use use, uint32_t invocation);

  std::map<uint64_t, Mapped> mapped_;
  uint64_t maps_ = 0;
  Clock clock_;
  std::vector<uint32_t> registers_;
};

}  // namespace hotsort::strict
