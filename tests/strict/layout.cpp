// The order of a kernel's blocks, and the sharing of its registers.
#include <algorithm>
#include <numeric>

#include "tests/strict/kernel.h"

namespace hotsort::strict {
namespace {

void for_each_target(Block& block, const auto& visit) {
  visit(block.merge);
  visit(block.continue_target);
  visit(block.otherwise);
  for (Block::Case& next : block.cases) visit(next.target);
}

void list_backwards(Kernel& kernel, uint32_t block, std::vector<bool>& seen,
                    std::vector<uint32_t>& list) {
  if (block == kNoBlock || seen[block]) return;
  seen[block] = true;
  for_each_target(kernel.blocks[block],
                  [&](uint32_t target) { list_backwards(kernel, target, seen, list); });
  list.push_back(block);
}

// What is computed and used within one block needs a register only from there to its last use.
struct Life {
  uint32_t block = kNoBlock;
  size_t last_step = 0;
  bool lasts = false;
  Register holder = kZero;
};

std::vector<Life> find_lives(const Kernel& kernel) {
  std::vector<Life> lives(kernel.registers);
  for (uint32_t block = 0; block < kernel.blocks.size(); ++block) {
    const std::vector<Step>& steps = kernel.blocks[block].steps;
    const auto use = [&](Register used, size_t step) {
      lives[used].lasts |= lives[used].block != block;
      lives[used].last_step = step;
    };
    for (size_t step = 0; step < steps.size(); ++step) {
      for (const Register used : steps[step].in) use(used, step);
      lives[steps[step].out].block = block;
      use(steps[step].out, step);
      lives[steps[step].out].lasts |= steps[step].action == Action::kKeep;
    }
    use(kernel.blocks[block].selector, steps.size());
  }
  return lives;
}

}  // namespace

void order_blocks(Kernel& kernel) {
  std::vector<bool> seen(kernel.blocks.size());
  std::vector<uint32_t> order, position(kernel.blocks.size());
  list_backwards(kernel, 0, seen, order);
  std::reverse(order.begin(), order.end());
  std::vector<Block> blocks;
  for (const uint32_t block : order) {
    position[block] = static_cast<uint32_t>(blocks.size());
    blocks.push_back(std::move(kernel.blocks[block]));
  }
  for (Block& block : blocks) {
    for_each_target(block, [&](uint32_t& target) {
      if (target != kNoBlock) target = position[target];
    });
  }
  kernel.blocks = std::move(blocks);
}

void allocate_registers(Kernel& kernel) {
  std::vector<Life> lives = find_lives(kernel);
  for (Register built_in = 0; built_in < kBuiltInEnd; ++built_in)
    lives[built_in] = {kNoBlock, 0, true, built_in};
  kernel.registers = kBuiltInEnd;
  for (const Kernel::Constant& constant : kernel.constants) lives[constant.holder].lasts = true;
  for (size_t life = kBuiltInEnd; life < lives.size(); ++life) {
    if (lives[life].lasts) lives[life].holder = kernel.registers++;
  }
  for (Kernel::Constant& constant : kernel.constants)
    constant.holder = lives[constant.holder].holder;

  const Register passing = kernel.registers++;
  const Register first_shared = kernel.registers;
  for (Block& block : kernel.blocks) {
    std::vector<Register> spare(kernel.registers - first_shared);
    std::iota(spare.rbegin(), spare.rend(), first_shared);
    std::vector<Step> steps;
    for (size_t index = 0; index < block.steps.size(); ++index) {
      const Step& step = block.steps[index];
      Life& result = lives[step.out];
      if (!result.lasts) {
        if (spare.empty()) spare.push_back(kernel.registers++);
        result.holder = spare.back();
        spare.pop_back();
      }
      Step& placed = steps.emplace_back(step);
      placed.out = result.holder;
      for (Register& used : placed.in) used = lives[used].holder;
      // An invocation that has left a loop must keep what it computed in its own last turn.
      if (result.lasts && step.action == Action::kCompute) {
        placed.out = passing;
        steps.push_back({Action::kKeep, result.holder, {passing}});
      }
      for (const Register used : {step.out, step.in[0], step.in[1], step.in[2], step.in[3]}) {
        Life& life = lives[used];
        if (life.lasts || life.last_step != index) continue;
        spare.push_back(life.holder);
        life.last_step = SIZE_MAX;  // A step may use it twice.
      }
    }
    block.steps = std::move(steps);
    block.selector = lives[block.selector].holder;
  }
}

}  // namespace hotsort::strict
