// Writes the fuzzers' first inputs to FOLDER/<fuzzer>/, so that they follow the formats. Each
// FOLDER/<fuzzer>.list names them, for libFuzzer's -seed_inputs.
#include <filesystem>
#include <random>

#include "gen/config/document.h"
#include "gen/generate.h"
#include "gen/plan/encode.h"
#include "gen/support/error.h"
#include "gen/support/files.h"

namespace hotsort::test {
namespace {

using Seeds = std::vector<std::string>;

// What the kernel in `slot` must take, to judge by its first dispatch.
std::vector<gen::PushMember> push_members(const gen::PlanBuilder& plan, uint32_t slot) {
  std::vector<gen::PushMember> members;
  for (const gen::PlanBuilder::Step& step : plan.steps()) {
    if (step.kernel != slot || !members.empty()) continue;
    for (const gen::PlanBuilder::Word& word : step.push) {
      const uint32_t offset = members.empty() ? 0 : members.back().offset + members.back().bytes;
      members.push_back({word.name, offset, word.high == gen::PlanBuilder::kNone ? 4U : 8U});
    }
  }
  return members;
}

// Real plans, with one empty kernel: the runtime does not look into SPIR-V, and real kernels would
// soak up most mutations.
std::string bundle_of(const gen::Order& order) {
  gen::BundleWriter writer;
  const bool binds = order.addressings.front() == gen::Addressing::kBindings;
  gen::CompiledKernel empty{{0x07230203, 0x10300}};
  if (binds) empty.slot_masks = {0, 0, 1, 0, 2, 0, 7, 0, 15};
  const uint32_t kernel = writer.add_kernel("empty", empty);
  for (const gen::Target& target : gen::plan_targets(order)) {
    std::vector<gen::WordWriter> plans;
    for (const gen::PlanBuilder& plan : target.plans) {
      std::vector<gen::KernelSlot> slots;
      slots.reserve(plan.kernels().size());
      for (uint32_t slot = 0; slot < plan.kernels().size(); ++slot) {
        slots.push_back({kernel, push_members(plan, slot)});
      }
      plans.push_back(gen::encode_plan(plan, slots, binds ? 4 : 0));
    }
    const uint32_t lanes = target.device().emulated ? 0 : 8;
    writer.add_target(target.config, target.element,
                      {lanes, 1, binds ? uint32_t{format::kBindings} : 3, 128, 1024}, plans);
  }
  return writer.bytes();
}

Seeds bundles() {
  const gen::Config intel = gen::load_config("intel/xe");
  const gen::Config portable = gen::load_config("generic/portable");
  std::vector<gen::Order> orders = {
      {{intel, portable}, {"u64"}, {"runs"}},
      {{portable}, {"u64+u32"}, {"sort"}, {"bitonic"}},
      {{intel}, {"u32+u32"}, {"sort"}, {"radix"}},
      {{portable}, {"u32+u32"}, {"sort", "select"}, {"radix"}, {gen::Addressing::kBindings}}};
  for (uint32_t id = 2; id < static_cast<uint32_t>(format::Operation::kEnd); ++id) {
    orders.push_back({{intel}, {"f32"}, {format::name_of(static_cast<format::Operation>(id))}});
  }
  // The fuzzer draws its requests from the end. All zeros are the simplest ones.
  std::minstd_rand random;
  Seeds seeds;
  for (const gen::Order& order : orders) {
    const std::string bundle = bundle_of(order);
    for (const uint32_t mask : {0U, 0x0F0F0F0FU, 0x4F4F4F4FU}) {
      std::vector<uint32_t> choices(128);
      for (uint32_t& word : choices) word = random() & mask;
      seeds.push_back(bundle + gen::WordWriter().word(format::kOptionalTag).list(choices).bytes());
    }
  }
  return seeds;
}

Seeds npy_files() {
  const auto file = [](char version, const std::string& header, size_t data_bytes) {
    const std::string length = gen::WordWriter().word(header.size()).bytes();
    return "\x93NUMPY" + std::string{version, 0} + length.substr(0, version == 1 ? 2 : 4) + header +
           std::string(data_bytes, 1);
  };
  return {file(1, "{'descr': '<u4', 'fortran_order': False, 'shape': (0,), }\n", 0),
          file(1, "{'descr': '|i1', 'fortran_order': False, 'shape': (3L,), }\n", 3),
          file(2, "{'descr': '>f8', 'fortran_order': True, 'shape': (2, 1, 3), }\n", 48),
          file(1,
               "{'descr': [('cl\xE9', '>f4'), ('rgba', '|u1', (4,))], 'fortran_order': False, "
               "'shape': (2,), }\n",
               16),
          file(3, R"({"shape":(),"fortran_order":False,"descr":">c8"})", 8)};
}

// Each shipped config, and a short one for each section, with the first bytes taking turns.
Seeds configs() {
  Seeds seeds;
  const auto add = [&](const std::string& text) {
    seeds.push_back(static_cast<char>(seeds.size()) + text);
  };
  for (const char* section : {"bitonic", "radix", "partition", "rank", "segmented", "runs", "top_k",
                              "scan", "select", "unique", "gather"}) {
    add(concat(R"({"extends": "amd/gcn", ")", section, R"(": {}})"));
  }
  add("\xEF\xBB\xBF{\"extends\": \"intel/xe\", \"auto\": {},} // As people save it.\r\n");
  for (const std::string& name : gen::shipped_config_names()) add(gen::find_config(name).text);
  return seeds;
}

Seeds texts() {
  Seeds seeds = {
      "# peer,case,n,median_us\r\ncub,u32,1024,9.0\ncub, u32 ,1048576,6.9e1\n",
      "3:0x11",
      "2^20",
      "f32+u64",
      "top-k",
      "#include \"b\"\nvoid main() {}\n",
      "#extension GL_a : require\nstruct S { uint x; };\nS hotsort_f() { return S(1); }"};
  for (size_t index = 0; index < seeds.size(); ++index) {
    seeds[index].insert(0, 1, static_cast<char>(index));
  }
  return seeds;
}

Seeds clouds() {
  const auto ply = [](const char* format, const char* rest) {
    return concat("ply\nformat ", format, " 1.0\nelement face 1\nproperty list uchar short edges\n",
                  "element vertex 2\nproperty float x\nproperty double y\nproperty int z\n", rest);
  };
  return {"v 0 0 0 1\r\nv 1 2e1 -3 0.5 0.5 1 # Coloured.\nf 1 2 1\n",
          ply("ascii", "property uchar red\nend_header\n2 0 1\n0 0 0 255\n1 +2 3 9\n"),
          ply("binary_big_endian", "end_header\n") + std::string(35, 1),
          ply("binary_little_endian", "property char f_dc_0\nproperty uint opacity\nend_header\n") +
              std::string(45, 1)};
}

void write(const std::string& folder, const Seeds& seeds) {
  std::filesystem::create_directories(folder);
  std::vector<std::string> paths;
  for (const std::string& seed : seeds) {
    paths.push_back(concat(folder, "/", paths.size()));
    write_files({{paths.back(), seed}});
  }
  write_files({{folder + ".list", join(paths, ",")}});
}

}  // namespace
}  // namespace hotsort::test

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace hotsort::test;
  const std::string folder = argv[1];
  write(folder + "/bundle", bundles());
  write(folder + "/npy", npy_files());
  write(folder + "/config", configs());
  write(folder + "/text", texts());
  write(folder + "/cloud", clouds());
}
