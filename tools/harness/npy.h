// NumPy's .npy files, holding plain numbers or records.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/key_types.h"
#include "tools/harness/column.h"

namespace hotsort::tools {

// One of the two in a structured array. It has 4 bytes.
struct NpyField {
  std::string name;  // In UTF-8.
  char kind;
  uint32_t width;     // Of each of its numbers, if it is an array.
  std::string entry;  // In the header, for little-endian numbers.
};

struct NpyArray {
  char kind = 'u';  // NumPy's letter: u, i, f, and so on.
  std::vector<uint64_t> shape;
  Column elements;                    // Little-endian and row-major, however the file had them.
  std::vector<NpyField> fields = {};  // None unless it is structured; its kind is then V.

  std::string type_name() const;   // As NumPy has it, such as "float32".
  std::string shape_name() const;  // Such as "(3, 4)".
};

// `name` is for messages.
NpyArray parse_npy(const std::string& name, std::string bytes);
NpyArray read_npy(const std::string& path);
std::string npy_bytes(const NpyArray& array);

struct NpyOutput {
  std::string path;  // Empty for an output that is not wanted.
  const NpyArray& array;
};
// All or none, and with no copy of the elements.
void write_npy(const std::vector<NpyOutput>& outputs);

// NumPy's name for a key type other than bf16, which it lacks.
std::string numpy_name(const runtime::KeyType& type);

// Throws if the elements of the file `name` are no keys of at least `least_bits`.
const runtime::KeyType& key_type_of(const std::string& name, const NpyArray& array,
                                    uint32_t least_bits = 32);

// The elements of any integer type. Throws, naming the first that is negative or above `limit`.
std::vector<uint32_t> offsets_of(const std::string& name, const NpyArray& array, uint32_t limit);

}  // namespace hotsort::tools
