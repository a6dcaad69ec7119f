// A workgroup runs each step in all its invocations before the next, and of the blocks that they
// wait at, takes the first. Whatever Vulkan leaves open, it does in an unusual way: the order of
// workgroups and of atomics, the place of an invocation in its subgroup, and memory at the start.
#include "tests/strict/machine.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"

namespace hotsort::strict {
namespace {

// Multiplying by it permutes the numbers below any smaller one.
constexpr uint64_t kLargePrime = 4'294'967'311;

}  // namespace

const Descriptor& Dispatch::descriptor(uint32_t key) const {
  const DescriptorSet* set = sets.at(key / binding_key(1, 0));
  const uint32_t binding = key % binding_key(1, 0);
  if (set == nullptr || !set->contains(binding))
    throw Error("binding ", binding, " has no descriptor");
  return set->at(binding);
}

class Workgroup {
 public:
  Workgroup(Machine& machine, const Dispatch& dispatch)
      : machine_(machine),
        clock_(machine.clock_),
        dispatch_(dispatch),
        kernel_(*dispatch.kernel),
        size_(kernel_.invocations),
        lanes_(dispatch.lanes),
        shared_(kernel_.shared_words, true),
        private_(size_t{kernel_.private_words} * size_),
        push_(dispatch.push),
        waits_at_(size_),
        will_meet_at_(kernel_.blocks.size()),
        has_parted_((size_ + lanes_ - 1) / lanes_) {
    machine.registers_.resize(
        std::max(machine.registers_.size(), size_t{kernel_.registers} * size_));
    clock_.lanes_log2 = std::countr_zero(lanes_);
    clock_.subgroup_barrier.assign(has_parted_.size(), 0);
    std::fill_n(words(kZero), kBuiltInEnd * size_, 0);
    for (const auto& [holder, word] : kernel_.constants) fill(holder, word);
    fill(kLanes, lanes_);
    fill(kSubgroups, has_parted_.size());
    for (uint32_t axis = 0; axis < 3; ++axis) fill(kWorkgroups + axis, dispatch.grid[axis]);
    for (uint32_t i = 0; i < size_; ++i) {
      words(kLane)[i] = i % lanes_;
      words(kSubgroup)[i] = i / lanes_;
      words(kLocalIndex)[i] = words(kLocalId)[i] = (i + 1) * kLargePrime % size_;
    }
  }

  void run(const std::array<uint32_t, 3>& id) try {
    begin(id);
    for (uint32_t block = 0; block != kNoBlock; block = std::ranges::min(waits_at_)) {
      enter(block);
      for (const Step& step : kernel_.blocks[block].steps) {
        step_ = &step;
        take(step);
      }
      leave(kernel_.blocks[block]);
    }
  } catch (const Error& error) {
    throw Error(kernel_.origins[step_->origin], ", workgroup ", id[0], ", invocation ", invocation_,
                ": ", error.what(), ".");
  }

 private:
  uint32_t* words(Register holder) { return &machine_.registers_[size_t{holder} * size_]; }
  void fill(Register holder, uint32_t word) { std::fill_n(words(holder), size_, word); }

  void begin(const std::array<uint32_t, 3>& id) {
    const uint32_t salt = noise(clock_.workgroup_start = ++clock_.now);
    for (uint32_t axis = 0; axis < 3; ++axis) {
      fill(kWorkgroupId + axis, id[axis]);
      fill(kGlobalId + axis, id[axis]);
    }
    for (uint32_t i = 0; i < size_; ++i) words(kGlobalId)[i] = id[0] * size_ + words(kLocalId)[i];
    for (std::vector<uint32_t>* fresh : {&shared_.words(), &private_}) {
      for (uint32_t word = 0; word < fresh->size(); ++word) (*fresh)[word] = noise(salt + word);
    }
    std::ranges::fill(waits_at_, 0);
    will_meet_at_.assign(will_meet_at_.size(), false);
    will_meet_at_[0] = true;
    // GPUs mostly serve a subgroup's atomics in the order of its lanes, and kernels may try that
    // first.
    serves_lanes_in_order_ = salt >> 31 != 0;
  }

  // Invocations that have parted are only promised to meet again at the merge block of a construct
  // that the whole workgroup entered together, and only if all come there.
  void enter(uint32_t index) {
    running_.clear();
    for (uint32_t i = 0; i < size_; ++i) {
      if (waits_at_[i] == index) running_.push_back(i);
    }
    if (will_meet_at_[index] && running_.size() == size_) {
      is_uniform_ = true;
      has_parted_.assign(has_parted_.size(), false);
    }
    will_meet_at_[index] = false;
    const uint32_t merge = kernel_.blocks[index].merge;
    if (merge != kNoBlock && is_uniform_) will_meet_at_[merge] = true;
  }

  void leave(const Block& block) {
    const uint32_t* selector = words(block.selector);
    uint32_t before = running_.front();
    for (const uint32_t i : running_) {
      waits_at_[i] = block.otherwise;
      for (const auto& [selected, target] : block.cases) {
        if (selector[i] == selected) waits_at_[i] = target;
      }
      if (waits_at_[i] != waits_at_[before]) {
        is_uniform_ = false;
        if (i / lanes_ == before / lanes_) has_parted_[i / lanes_] = true;
      }
      before = i;
    }
  }

  void take(const Step& step) {
    uint32_t* out = words(step.out);
    const uint32_t* a = words(step.in[0]);
    const uint32_t* b = words(step.in[1]);
    const uint32_t first = invocation_ = running_.front();
    switch (step.action) {
      case Action::kCompute:
        return step.compute(out + first, a + first, b + first, words(step.in[2]) + first,
                            running_.back() + 1 - first);
      case Action::kKeep:
        if (running_.back() + 1 - first == running_.size()) {
          std::copy_n(a + first, running_.size(), out + first);
        } else {
          for (const uint32_t i : running_) out[i] = a[i];
        }
        return;
      case Action::kLoad:
      case Action::kAtomicLoad:
        for (const uint32_t i : running_)
          out[i] = touch(step, step.action == Action::kLoad ? kRead : kAtomicRead, i);
        return;
      case Action::kStore:
        for (const uint32_t i : running_) touch(step, kWrite, i) = a[i];
        return;
      case Action::kAtomic:
        for (size_t turn = 0; turn < running_.size(); ++turn) {
          const uint32_t i =
              running_[serves_lanes_in_order_ ? turn : (turn + 1) * kLargePrime % running_.size()];
          uint32_t& word = touch(step, kAtomicWrite, i);
          out[i] = word;
          step.compute(&word, &out[i], &a[i], &b[i], 1);
        }
        return;
      case Action::kBarrier:
        if (!is_uniform_) throw Error("not all of the workgroup need reach this barrier together");
        clock_.workgroup_barrier = ++clock_.now;
        clock_.visible_before = clock_.memory_barrier;
        return;
      case Action::kMemoryBarrier:
        if (kernel_.is_coherent && is_uniform_) clock_.memory_barrier = ++clock_.now;
        return;
      default:
        for (size_t turn = 0; turn < running_.size(); turn += lanes_) {
          invocation_ = running_[turn];
          if (has_parted_[invocation_ / lanes_] || invocation_ + lanes_ > size_)
            throw Error("not all of the subgroup need reach this operation together");
          take_in_subgroup(step, out + invocation_, a + invocation_, b + invocation_);
        }
    }
  }

  void take_in_subgroup(const Step& step, uint32_t* out, const uint32_t* a, const uint32_t* b) {
    if (step.action == Action::kSubgroupBarrier) {
      clock_.subgroup_barrier[invocation_ / lanes_] = ++clock_.now;
    } else if (step.action == Action::kShuffle) {
      for (uint32_t lane = 0; lane < lanes_; ++lane)
        out[lane] = b[lane] < lanes_ ? a[b[lane]] : noise(b[lane]);
    } else {
      out[0] = a[0];
      for (uint32_t lane = 1; lane < lanes_; ++lane)
        step.compute(&out[lane], &out[lane - 1], &a[lane], a, 1);
      if (step.action == Action::kReduce) std::fill_n(out, lanes_ - 1, out[lanes_ - 1]);
    }
  }

  uint32_t& touch(const Step& step, Use use, uint32_t invocation) {
    invocation_ = invocation;
    const Place& place = step.place;
    const uint32_t low = words(step.in[2])[invocation], high = words(step.in[3])[invocation];
    if (place.space == Space::kDevice) {
      if ((low & (place.alignment - 1)) != 0)
        throw Error("an address is not a multiple of ", place.alignment);
      return machine_.touch((uint64_t{high} << 32 | low) + place.extra_bytes, use, invocation);
    }
    if (place.space == Space::kBuffer) {
      const Descriptor& range = dispatch_.descriptor(place.first);
      const uint64_t offset = uint64_t{low} + place.extra_bytes;
      if (offset + 4 > range.bytes)
        throw Error("byte ", offset, " is outside a binding of ", range.bytes);
      return machine_.touch(range.address + offset, use, invocation);
    }
    if (place.space == Space::kImage) {
      Image& image = *dispatch_.descriptor(place.first).image;
      if (low >= image.width || high >= image.height)
        throw Error("texel ", low, ", ", high, " is outside its image");
      return image.memory.touch((size_t{high} * image.width + low) * 4 + place.extra_bytes / 4, use,
                                invocation, clock_);
    }
    const uint32_t word = low / 4 + place.extra_bytes / 4;
    if (word >= place.words) throw Error("word ", word, " is outside a variable of ", place.words);
    if (place.space == Space::kPush) return push_[word];
    if (place.space == Space::kPrivate) return private_[(place.first + word) * size_ + invocation];
    return shared_.touch(place.first + word, use, invocation, clock_);
  }

  Machine& machine_;
  Clock& clock_;
  const Dispatch& dispatch_;
  const Kernel& kernel_;
  const uint32_t size_;
  const uint32_t lanes_;
  Memory shared_;
  std::vector<uint32_t> private_;
  std::array<uint32_t, kPushWords> push_;
  bool serves_lanes_in_order_ = true;

  std::vector<uint32_t> waits_at_;
  std::vector<uint32_t> running_;
  std::vector<bool> will_meet_at_;
  std::vector<bool> has_parted_;  // For each subgroup.
  bool is_uniform_ = true;

  // For messages.
  const Step* step_ = nullptr;
  uint32_t invocation_ = 0;
};

uint64_t Machine::map(Memory& memory) {
  const uint64_t half_bytes = memory.words().size() * 2 / 256 * 256;
  const uint64_t address = (++maps_ << kSpacingLog2) + (uint64_t{2} << 32) - half_bytes;
  mapped_[maps_] = {address, &memory};
  return address;
}

const Machine::Mapped& Machine::find(uint64_t address) const {
  const auto found = mapped_.find(address >> kSpacingLog2);
  if (found == mapped_.end() ||
      address - found->second.address >= found->second.memory->words().size() * 4) {
    throw Error("address 0x", std::hex, address, " is outside every buffer");
  }
  return found->second;
}

uint32_t& Machine::touch(uint64_t address, Use use, uint32_t invocation) {
  const Mapped& mapped = find(address);
  return mapped.memory->touch((address - mapped.address) / 4, use, invocation, clock_);
}

std::array<uint32_t, 3> Machine::read_grid(uint64_t address) {
  clock_.workgroup_start = ++clock_.now;
  return {touch(address, kRead, 0), touch(address + 4, kRead, 0), touch(address + 8, kRead, 0)};
}

void Machine::run(const Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.grid;
  if (std::max({x, y, z}) > kMaxGridAxis) throw Error("A grid is ", x, " x ", y, " x ", z, ".");
  const uint64_t count = uint64_t{x} * y * z;
  if (count == 0) return;
  // A driver may load through any address that a kernel is given, whatever branch guards the load.
  for (const uint32_t word : dispatch.kernel->push_addresses) {
    if (dispatch.kernel->has_addresses)
      find(dispatch.push[word] | uint64_t{dispatch.push[word + 1]} << 32);
  }
  for (const uint32_t key : dispatch.kernel->buffers) {
    const Descriptor& range = dispatch.descriptor(key);
    find(range.address + range.bytes - 1);
  }
  Workgroup workgroup(*this, dispatch);
  for (uint64_t turn = 0; turn < count; ++turn) {
    const uint64_t index = (turn + 1) * kLargePrime % count;
    workgroup.run({static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
                   static_cast<uint32_t>(index / x / y)});
  }
}

}  // namespace hotsort::strict
