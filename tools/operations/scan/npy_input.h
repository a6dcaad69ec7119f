// How the commands scan, select, gather and unique bring NumPy's arrays to whole words, and back.
#pragma once

#include "tools/harness/npy.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

// Throws unless it holds integers, or bools where those are allowed. `what` is for the message.
void require_integers(const std::string& name, const NpyArray& array, const char* what,
                      bool or_bools);
void require_one_dimension(const std::string& name, const NpyArray& array);

// The count that --device-count gives, if its text is not empty.
std::optional<uint32_t> parse_device_count(const std::string& text);

// A type that `source` has for the operation, with keys of that width. 0 means any width. If there
// is none, one that the runtime will then refuse by name.
ElementType type_in(const SorterSource& source, format::Operation operation,
                    uint32_t key_bytes = 0);

// The rows of `array` at `indices`, where a row is all that follows the first `axes` axes. The
// result has `shape` in the place of those.
NpyArray gather_rows(const Gpu& gpu, const SorterSource& source, NpyArray array, size_t axes,
                     Column indices, std::vector<uint64_t> shape,
                     std::optional<uint32_t> device_count = {});

}  // namespace hotsort::tools
