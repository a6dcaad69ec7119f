#include "tools/harness/npy.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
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

// Removes everything before the elements from `bytes`, and returns the header in UTF-8.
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
  if (version == 3) return header;
  const auto* latin1 = reinterpret_cast<const unsigned char*>(header.data());
  std::string utf8;
  llvm::convertUTF16ToUTF8String(std::vector<llvm::UTF16>(latin1, latin1 + header.size()), utf8);
  return utf8;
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

// Reverses each number of `width` bytes, among the `bytes` at `offset` of every element.
void swap_bytes(Column& elements, uint32_t offset, uint32_t bytes, uint32_t width) {
  for (size_t at = offset; at < elements.bytes.size(); at += elements.width) {
    for (char* number = &elements.bytes[at]; number < &elements.bytes[at] + bytes; number += width)
      std::reverse(number, number + width);
  }
}

// `list` is such as "('depth', '<f4'), ('rgba', '|u1', (4,))". It turns the elements little-endian.
void take_fields(const std::string& name, llvm::StringRef list, NpyArray& array) {
  const llvm::Regex pattern(
      R"(^ *\((['"]([^'"]*)['"]), *['"]([<>|=]?)([a-zA-Z])([124])['"](, *\(([124]),\))?\),?)");
  for (llvm::SmallVector<llvm::StringRef> found;
       array.fields.size() < 2 && pattern.match(list, &found);) {
    const char kind = found[4][0];
    const uint32_t width = (found[5][0] - '0') * (kind == 'U' ? 4 : 1);
    if (width * (found[7].empty() ? 1 : found[7][0] - '0') != 4) break;
    if (found[3] == ">") swap_bytes(array.elements, array.fields.empty() ? 0 : 4, 4, width);
    array.fields.push_back(
        {found[2].str(), kind, width,
         concat("(", found[1].str(), ", '<", kind, found[5].str(), "'", found[6].str(), ")")});
    list = list.drop_front(found[0].size());
  }
  if (array.fields.size() != 2 || !list.trim().empty())
    throw Error(name, " is a structured array, which must have two fields of 4 bytes.");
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
  const std::string type =
      array.fields.empty() ? concat("'<", array.kind, array.elements.width, "'")
                           : concat("[", array.fields[0].entry, ", ", array.fields[1].entry, "]");
  std::string header =
      concat("{'descr': ", type, ", 'fortran_order': False, 'shape': ", array.shape_name(), ", }");
  const bool is_plain = header.size() < 65000 && llvm::isASCII(header);
  const uint32_t length_bytes = is_plain ? 2 : 4;
  // The elements begin at a multiple of 64.
  header += std::string(63 - (header.size() + 8 + length_bytes) % 64, ' ') + "\n";
  return std::string(kMagic) + (is_plain ? '\1' : '\3') + '\0' +
         Column(length_bytes, std::vector<uint64_t>{header.size()}).bytes + header;
}

}  // namespace

std::string NpyArray::type_name() const {
  return fields.empty() ? dtype_name(kind, elements.width * 8)
                        : concat("records of ", fields[0].name, " and ", fields[1].name);
}

std::string NpyArray::shape_name() const {
  return concat("(", join(shape), shape.size() == 1 ? ",)" : ")");
}

NpyArray parse_npy(const std::string& name, std::string bytes) {
  const std::string header = take_header(name, bytes);
  const auto type = find_entry(header, "descr", "['\"]([<>|=]?)([biufcV])([1248]|16|32)['\"]");
  const auto order = find_entry(header, "fortran_order", "(True|False)");
  const auto shape = find_entry(header, "shape", "\\(([^)]*)\\)");
  if (order.empty() || shape.empty()) throw Error(name, " has a header that cannot be read.");
  const auto list = find_entry(header, "descr", "\\[(.*)\\]");
  if (type.empty() && list.empty())
    throw Error(name, " does not hold plain numbers of up to 8 bytes.");

  const char kind = type.empty() ? 'V' : type[2][0];
  const auto width = type.empty() ? 8 : static_cast<uint32_t>(std::stoul(type[3].str()));
  if (width > 8) {
    throw Error(name, " holds ", dtype_name(kind, width * 8), ", which has more than 8 bytes.");
  }
  NpyArray array{kind, parse_shape(name, shape[1]), {width, std::move(bytes)}};
  // A file that is cut short is refused below, once its type has a name.
  const uint64_t stored = array.elements.bytes.size();
  array.elements.bytes.resize(stored / width * width);
  if (type.empty()) take_fields(name, list[1], array);
  uint64_t expected = width;
  for (const uint64_t extent : array.shape) expected = llvm::SaturatingMultiply(expected, extent);
  if (stored != expected) {
    throw Error(name, stored < expected ? " is cut short" : " is too long", ": it has ", stored,
                " bytes of data, but ", array.type_name(), " of shape ", array.shape_name(),
                " takes ", expected, ".");
  }
  if (!type.empty() && type[1] == ">" && width > 1)
    swap_bytes(array.elements, 0, width, kind == 'c' ? width / 2 : width);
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

const runtime::KeyType& key_type_of(const std::string& name, const NpyArray& array,
                                    uint32_t least_bits) {
  std::vector<std::string> known;
  for (const runtime::KeyType& type : runtime::kKeyTypes) {
    if (type.bits < least_bits || type.id == HOTSORT_KEY_BF16) continue;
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
