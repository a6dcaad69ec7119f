#include "gen/pack.h"

#include <llvm/Support/LEB128.h>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

void add_section(WordWriter& to, format::Tag tag, const WordWriter& body) {
  to.word(static_cast<uint32_t>(tag)).list(body.words());
}

// As format::PackedSpirv reads it.
std::string pack_spirv(const Spirv& spirv) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  for (const uint32_t word : spirv) llvm::encodeULEB128(word, stream);
  return stream.str();
}

}  // namespace

uint32_t BundleWriter::add_kernel(const std::string& name, const CompiledKernel& kernel) {
  WordWriter code;
  code.word(static_cast<uint32_t>(kernel.spirv.size())).text(pack_spirv(kernel.spirv));
  if (!kernel.slot_masks.empty() || !kernel.wgsl.empty()) code.list(kernel.slot_masks);
  if (!kernel.wgsl.empty()) code.text(kernel.wgsl);
  const auto [place, fresh] = kernel_ids_.try_emplace(code.words(), kernel_ids_.size());
  if (fresh) {
    add_section(kernels_, format::Tag::kKernel,
                WordWriter()
                    .word(place->second)
                    .text(name)
                    .word(kernel.needs.invocations)
                    .word(kernel.needs.shared_bytes)
                    .word(kernel.needs.push_bytes())
                    .append(code.words()));
  }
  return place->second;
}

void BundleWriter::add_target(const Config& config, ElementWidth element,
                              const format::Requirements& needs,
                              const std::vector<WordWriter>& plans) {
  WordWriter target;
  target.text(config.name).word(element.key_bits).word(element.value_bytes);
  target.append({needs.lanes, needs.subgroup_operations, needs.features, needs.invocations,
                 needs.shared_bytes});
  target.word(config.vendor_id).list(config.device_ids);
  for (const WordWriter& plan : plans) add_section(target, format::Tag::kPlan, plan);
  add_section(targets_, format::Tag::kTarget, target);
}

std::string BundleWriter::bytes() const {
  const size_t length = format::kHeaderWords + targets_.words().size() + kernels_.words().size();
  const std::string summed = WordWriter()
                                 .word(HOTSORT_VERSION_WORD)
                                 .word(static_cast<uint32_t>(length))
                                 .append(targets_.words())
                                 .append(kernels_.words())
                                 .bytes();
  const uint64_t checksum = format::checksum({summed.data(), summed.size() / 4});
  std::string bundle =
      WordWriter().word(format::kMagic).word(format::kFormatVersion).wide(checksum).bytes() +
      summed;
  if (const format::Fault fault = format::Bundle().open(bundle.data(), bundle.size())) {
    throw Error("The runtime would refuse this bundle: ", fault.cause, ".");
  }
  return bundle;
}

std::string bundle_as_c(const std::string& bundle, const std::string& symbol) {
  constexpr size_t kBytesPerLine = 32;
  std::string numbers;
  for (size_t i = 0; i < bundle.size(); ++i) {
    if (i % kBytesPerLine == 0) numbers += "\n";
    numbers += std::to_string(static_cast<unsigned char>(bundle[i])) + ",";
  }
  return concat("/* A HotSort bundle, written by hotsort-gen. */\n#include <stddef.h>\n\n",
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",  //
                "extern const unsigned char ", symbol, "[];\n",  //
                "extern const size_t ", symbol, "_bytes;\n",     //
                "#ifdef __cplusplus\n}\n#endif\n\n",             //
                "const size_t ", symbol, "_bytes = ", bundle.size(), ";\n", "const unsigned char ",
                symbol, "[] = {", numbers, "\n};\n");
}

}  // namespace hotsort::gen
