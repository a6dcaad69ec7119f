#include "tools/harness/npy.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <deque>

#include "gen/support/error.h"
#include "gen/support/files.h"

namespace hotsort::tools {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxDimensions = 64;

// The header is a Python dictionary. Returns the groups of `value`, a pattern for one entry's
// value.
llvm::SmallVector<llvm::StringRef> find_entry(llvm::StringRef header, const char* key,
                                              const char* value) {
  llvm::SmallVector<llvm::StringRef> groups;
  llvm::Regex(concat("['\"]", key, "['\"] *: *", value)).match(header, &groups);
  return groups;
}

// Removes everything before the elements from `bytes`, and returns the header.
std::string take_header(const std::string& name, std::string& bytes) {
  if (bytes.starts_with("PK")) throw Error(name, " is a .npz archive; save one array as .npy.");
  if (!bytes.starts_with(kMagic) || bytes.size() < 10) throw Error(name, " is not a .npy file.");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3) throw Error(name, " has the unknown .npy version ", version, ".");
  const uint32_t length_bytes = version == 1 ? 2 : 4;
  const Column length(length_bytes, bytes.substr(8, length_bytes));
  const uint64_t begin = 8 + length_bytes;
  if (length.size() == 0 || begin + length[0] > bytes.size()) {
    throw Error(name, " is cut short within its header.");
  }
  std::string header = bytes.substr(begin, length[0]);
  bytes.erase(0, begin + length[0]);
  return header;
}

std::vector<uint64_t> parse_shape(const std::string& name, llvm::StringRef text) {
  std::vector<uint64_t> shape;
  while (!text.trim().empty()) {
    const auto [first, rest] = text.split(',');
    // Python 2 wrote long integers with an L.
    if (first.trim().rtrim('L').getAsInteger(10, shape.emplace_back()) ||
        shape.size() > kMaxDimensions) {
      throw Error(name, " has a shape that cannot be read.");
    }
    text = rest;
  }
  return shape;
}

Column to_row_major(const Column& column_major, const std::vector<uint64_t>& shape) {
  return Column::generate(column_major.width, column_major.size(), [&](uint64_t index) {
    uint64_t source = 0;
    for (auto extent = shape.rbegin(); extent != shape.rend(); ++extent) {
      source = source * *extent + index % *extent;
      index /= *extent;
    }
    return column_major[source];
  });
}

std::string dtype_name(char kind, uint32_t bits) {
  switch (kind) {
    case 'b': return "bool";
    case 'c': return concat("complex", bits);
    case 'f': return concat("float", bits);
    case 'i': return concat("int", bits);
    case 'u': return concat("uint", bits);
    default: return concat("void", bits);
  }
}

std::string header_of(const NpyArray& array) {
  std::string header = concat("{'descr': '<", array.kind, array.elements.width,
                              "', 'fortran_order': False, 'shape': ", array.shape_name(), ", }");
  // The elements begin at a multiple of 64.
  header += std::string(63 - (header.size() + 10) % 64, ' ') + "\n";
  return std::string(kMagic) + '\1' + '\0' + Column(2, std::vector<uint64_t>{header.size()}).bytes +
         header;
}

}  // namespace

std::string NpyArray::type_name() const { return dtype_name(kind, elements.width * 8); }

std::string NpyArray::shape_name() const {
  return concat("(", join(shape), shape.size() == 1 ? ",)" : ")");
}

NpyArray parse_npy(const std::string& name, std::string bytes) {
  const std::string header = take_header(name, bytes);
  const auto type = find_entry(header, "descr", "['\"]([<>|=]?)([biufcV])([1248]|16|32)['\"]");
  const auto order = find_entry(header, "fortran_order", "(True|False)");
  const auto shape = find_entry(header, "shape", "\\(([^)]*)\\)");
  if (order.empty() || shape.empty()) throw Error(name, " has a header that cannot be read.");
  if (type.empty()) throw Error(name, " does not hold plain numbers of up to 8 bytes.");

  const auto width = static_cast<uint32_t>(std::stoul(type[3].str()));
  if (width > 8) {
    throw Error(name, " holds ", dtype_name(type[2][0], width * 8),
                ", which has more than 8 bytes.");
  }
  NpyArray array{type[2][0], parse_shape(name, shape[1]), {width, std::move(bytes)}};
  uint64_t expected = width;
  for (const uint64_t extent : array.shape) expected = llvm::SaturatingMultiply(expected, extent);
  std::string& data = array.elements.bytes;
  if (data.size() != expected) {
    throw Error(name, data.size() < expected ? " is cut short" : " is too long", ": it has ",
                data.size(), " bytes of data, but ", array.type_name(), " of shape ",
                array.shape_name(), " takes ", expected, ".");
  }
  if (type[1] == ">") {
    const uint32_t part = array.kind == 'c' ? width / 2 : width;
    for (size_t at = 0; part > 1 && at < data.size(); at += part)
      std::reverse(&data[at], &data[at] + part);
  }
  if (order[1] == "True" && array.shape.size() > 1) {
    array.elements = to_row_major(array.elements, array.shape);
  }
  return array;
}

NpyArray read_npy(const std::string& path) {
  constexpr uint64_t kLargestArrayAndHeader = uint64_t{4097} << 20;
  return parse_npy(path, read_file(path, kLargestArrayAndHeader));
}

std::string npy_bytes(const NpyArray& array) { return header_of(array) + array.elements.bytes; }

void write_npy(const std::vector<NpyOutput>& outputs) {
  std::deque<std::string> headers;
  std::vector<OutputFile> files;
  for (const auto& [path, array] : outputs) {
    if (path.empty()) continue;
    const std::string& header = headers.emplace_back(header_of(array));
    files.emplace_back(path, std::vector<std::string_view>{header, array.elements.bytes});
  }
  write_files(files);
}

// Our names begin with NumPy's letters.
std::string numpy_name(const runtime::KeyType& type) { return dtype_name(type.name[0], type.bits); }

const runtime::KeyType& key_type_of(const std::string& name, const NpyArray& array) {
  std::vector<std::string> known;
  for (const runtime::KeyType& type : runtime::kKeyTypes) {
    if (type.bits < 32) continue;
    if (known.emplace_back(numpy_name(type)) == array.type_name()) return type;
  }
  throw Error(name, " holds ", array.type_name(), ", but keys must be one of ", join(known), ".");
}

std::vector<uint32_t> offsets_of(const std::string& name, const NpyArray& array, uint32_t limit) {
  const Column& elements = array.elements;
  // An empty list is a list of floats to NumPy.
  if (array.kind != 'u' && array.kind != 'i' && elements.size() > 0) {
    throw Error(name, " holds ", array.type_name(), ", but offsets must be integers.");
  }
  std::vector<uint32_t> offsets(elements.size());
  for (size_t i = 0; i < offsets.size(); ++i) {
    const int64_t with_sign = llvm::SignExtend64(elements[i], elements.width * 8);
    if (array.kind == 'i' && with_sign < 0) {
      throw Error(name, ": offset ", i, " is ", with_sign, ", which is negative.");
    }
    if (elements[i] > limit) {
      throw Error(name, ": offset ", i, " is ", elements[i], ", past the array's end at ", limit,
                  ".");
    }
    offsets[i] = static_cast<uint32_t>(elements[i]);
  }
  return offsets;
}

}  // namespace hotsort::tools
