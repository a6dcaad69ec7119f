#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

// What buffers and images share.
HotSortResult translate_request(const Sorter& sorter, const Reporter& reporter, const void* problem,
                                HotSortTopK& top_k, Call& call) {
  HOTSORT_TRY(read_sized(reporter, "HotSortTopK", problem,
                         offsetof(HotSortTopK, images) + sizeof(VkDescriptorSet), &top_k,
                         sizeof top_k));
  HOTSORT_TRY(check_reserved(reporter, "HotSortTopK", top_k.reserved));
  if (top_k.flags >= HOTSORT_TOP_K_UNSORTED * 2) {
    return reporter.fail(kInvalid, "The top-k flags 0x%X are unknown.", top_k.flags);
  }
  HOTSORT_TRY(translate_key_type(sorter, reporter, top_k.key_type, call));
  if (top_k.flags & HOTSORT_TOP_K_LENGTHS_ON_DEVICE) {
    call.inputs[Input::kRowLengthsOnDevice] = 1;
    call.add({"row_lengths", top_k.row_lengths, Input::kRowLengths, uint64_t{top_k.row_count} * 4,
              4, Use::kRead});
  } else if (top_k.row_lengths.bytes != 0) {
    return reporter.fail(kInvalid, "row_lengths is given without HOTSORT_TOP_K_LENGTHS_ON_DEVICE.");
  }
  if (top_k.flags & HOTSORT_TOP_K_BEGINS_ON_DEVICE) {
    call.inputs[Input::kRowBeginsOnDevice] = 1;
    call.add({"row_begins", top_k.row_begins, Input::kBegins, uint64_t{top_k.row_count} * 4, 4,
              Use::kRead});
  } else if (top_k.row_begins.bytes != 0) {
    return reporter.fail(kInvalid, "row_begins is given without HOTSORT_TOP_K_BEGINS_ON_DEVICE.");
  }
  call.inputs[Input::kCount] = top_k.row_length;
  call.inputs[Input::kRowCount] = top_k.row_count;
  call.inputs[Input::kK] = top_k.k;
  call.inputs[Input::kDescending] = (top_k.flags & HOTSORT_TOP_K_SMALLEST) == 0;
  call.inputs[Input::kNoKeyOutput] = (top_k.flags & HOTSORT_TOP_K_NO_KEY_OUTPUT) != 0;
  call.inputs[Input::kNoValueOutput] = (top_k.flags & HOTSORT_TOP_K_NO_INDEX_OUTPUT) != 0;
  call.inputs[Input::kUnsorted] = (top_k.flags & HOTSORT_TOP_K_UNSORTED) != 0;
  call.scratch = top_k.scratch;
  return HOTSORT_SUCCESS;
}

// It saturates, so that a size past 64 bits is refused like any other past 4 GiB.
uint64_t bytes_of(uint64_t elements, uint32_t element_bytes) {
  return elements > UINT64_MAX / element_bytes ? UINT64_MAX : elements * element_bytes;
}

HotSortResult translate_buffers(const Sorter& sorter, const Reporter& reporter, const void* problem,
                                Call& call) {
  HotSortTopK top_k;
  HOTSORT_TRY(translate_request(sorter, reporter, problem, top_k, call));
  const uint64_t stride = top_k.row_stride != 0 ? top_k.row_stride : top_k.row_length;
  call.inputs[Input::kRowStride] = top_k.row_stride;

  const uint32_t key_bytes = sorter.key_type->bits / 8;
  const uint64_t rows = top_k.row_count;
  if (stride < top_k.row_length && bytes_of(rows * top_k.row_length, key_bytes) > UINT32_MAX) {
    return reporter.fail(kInvalid, "Though they overlap, %u rows of %u keys pass 4 GiB in all.",
                         top_k.row_count, top_k.row_length);
  }
  if (rows > 0 && top_k.row_length > 0) {
    call.add({"keys_in", top_k.keys_in, Input::kKeysIn,
              bytes_of((rows - 1) * stride + top_k.row_length, key_bytes), key_bytes, Use::kRead});
  }
  if (!(top_k.flags & HOTSORT_TOP_K_NO_KEY_OUTPUT)) {
    call.add({"keys_out", top_k.keys_out, Input::kKeysOut, bytes_of(rows * top_k.k, key_bytes),
              key_bytes, Use::kWritten});
  }
  if (!(top_k.flags & HOTSORT_TOP_K_NO_INDEX_OUTPUT)) {
    call.add({"indices_out", top_k.indices_out, Input::kValuesOut, bytes_of(rows * top_k.k, 4), 4,
              Use::kWritten});
  }
  return HOTSORT_SUCCESS;
}

HotSortResult check_image(const Sorter& sorter, const Reporter& reporter, const char* name,
                          uint32_t rows, uint32_t elements, uint32_t element_bytes) {
  const uint64_t texels = (uint64_t{elements} + 3) / 4;
  const uint32_t most = sorter.abilities.image_texels;
  if (texels > most || rows > most) {
    return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT,
                         "The %s image would have %llu x %u texels, but maxImageDimension2D is %u.",
                         name, Long(texels), rows, most);
  }
  if (const uint64_t bytes = bytes_of(uint64_t{rows} * elements, element_bytes);
      bytes > UINT32_MAX) {
    return reporter.fail(kInvalid, "The %s image would have %llu bytes, but must be under 4 GiB.",
                         name, Long(bytes));
  }
  return HOTSORT_SUCCESS;
}

// A size needs no descriptor set, so this does not ask for one.
HotSortResult translate_image_sizes(const Sorter& sorter, const Reporter& reporter,
                                    const void* problem, Call& call) {
  HotSortTopK top_k;
  HOTSORT_TRY(translate_request(sorter, reporter, problem, top_k, call));
  if (call.inputs[Input::kKeyKind] != static_cast<uint64_t>(format::KeyKind::kFloat)) {
    return reporter.fail(
        kInvalid, "Top-k on images takes f32 or f16 keys, not %s.",
        (top_k.key_type != 0 ? find_key_type(top_k.key_type) : sorter.key_type)->name);
  }
  HOTSORT_TRY(check_image(sorter, reporter, "input", top_k.row_count, top_k.row_length,
                          sorter.key_type->bits / 8));
  HOTSORT_TRY(check_image(sorter, reporter, "output", top_k.row_count, top_k.k, 4));
  call.set = top_k.images;
  call.stand_in_bytes = uint64_t{top_k.row_count} * 4;  // For row_begins and row_lengths.
  return HOTSORT_SUCCESS;
}

HotSortResult translate_images(const Sorter& sorter, const Reporter& reporter, const void* problem,
                               Call& call) {
  HOTSORT_TRY(translate_image_sizes(sorter, reporter, problem, call));
  if (call.set == VK_NULL_HANDLE && call.inputs[Input::kRowCount] > 0 &&
      call.inputs[Input::kK] > 0) {
    return reporter.fail(kInvalid, "images is null; it needs a set of hotsort_top_k_set_layout.");
  }
  return HOTSORT_SUCCESS;
}

}  // namespace

const Translator kTopK{format::Operation::kTopK, translate_buffers};
const Translator kTopKImages{format::Operation::kTopKImages, translate_images};
const Translator kTopKImageSizes{format::Operation::kTopKImages, translate_image_sizes};

}  // namespace hotsort::runtime
