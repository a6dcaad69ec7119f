#include "gen/support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <random>
#include <set>

#include "gen/support/error.h"
#include "gen/support/paths.h"
#include "gen/support/system.h"

namespace hotsort {
namespace {

namespace fs = llvm::sys::fs;
using Kind = Place::Kind;

std::string shown(const std::string& path, Direction direction) {
  if (path != "-") return path;
  return direction == Direction::kRead ? "the standard input" : "the standard output";
}

// LLVM's own unique names would replace each % of the folder too.
std::string unused_name_in(const std::filesystem::path& folder) {
  std::random_device random;
  return as_text(folder / concat(".hotsort-", std::hex, random(), random(), ".tmp"));
}

// A second reader would find nothing left.
void claim_input(int descriptor, const std::string& name) {
  static std::mutex mutex;
  static std::set<int> claimed;
  const std::lock_guard lock(mutex);
  if (!claimed.insert(descriptor).second) throw Error("Two inputs cannot both be ", name, ".");
  if (descriptor == 0) llvm::sys::ChangeStdinToBinary();
}

// Messages, a driver's too, must not get in among the data.
int claim_standard_output() {
  static const int kOriginal = (llvm::sys::ChangeStdoutToBinary(), divert_standard_output());
  return kOriginal;
}

Error cannot_read(const std::string& name, const std::string& cause) {
  return Error("Cannot read ", name, ": ", cause, ".");
}

// Short only at the end of the file.
std::string read_piece(fs::file_t file, const std::string& name, size_t bytes) {
  std::string piece(bytes, '\0');
  size_t filled = 0;
  while (filled < bytes) {
    auto size = fs::readNativeFile(file, {piece.data() + filled, bytes - filled});
    if (!size) throw cannot_read(name, llvm::toString(size.takeError()));
    if (*size == 0) break;
    filled += *size;
  }
  piece.resize(filled);
  return piece;
}

// A pipe's size is not known, and a string that grew by doubling would hold up to three times it.
std::string read_to_end(fs::file_t file, const std::string& name, uint64_t expected,
                        uint64_t max_bytes) {
  constexpr size_t kPieceBytes = size_t{1} << 20;
  std::list<std::string> pieces;
  uint64_t total = 0;
  for (bool ended = false;;) {
    if (std::max(expected, total) > max_bytes) {
      throw cannot_read(name, concat("it is larger than the limit of ", max_bytes >> 20, " MiB"));
    }
    if (ended) break;
    // The byte more finds the end, or that the file has grown.
    const size_t wanted = total < expected ? expected + 1 : kPieceBytes;
    pieces.push_back(read_piece(file, name, wanted));
    total += pieces.back().size();
    ended = pieces.back().size() < wanted;
  }
  if (pieces.size() == 1 && total == expected && total > 0) return std::move(pieces.front());
  std::string bytes;
  bytes.reserve(total);
  for (; !pieces.empty(); pieces.pop_front()) bytes += pieces.front();
  return bytes;
}

// One output on its way. A file is staged beside its place, and then renamed.
class Output {
 public:
  explicit Output(OutputFile file) : file_(std::move(file)), place_(file_.path, Direction::kWrite) {
    if (place_.descriptor == 1) {
      place_.descriptor = claim_standard_output();
      place_.failure = fs::status(place_.descriptor, place_.status);
    }
    if (file_.path.empty()) throw Error("The name of an output is empty.");
    if (fs::is_directory(place_.status) || !place_.path.has_filename()) fail("it is a folder");
    if (is_file() && place_.failure == std::errc::no_such_file_or_directory) return;
    check(place_.failure);
    // A rename would ask only the folder.
    if (place_.kind != Kind::kDescriptor) check(fs::access(file_.path, fs::AccessMode::Write));
  }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() {
    if (staged_.empty()) return;
    (void)fs::remove(staged_);
    llvm::sys::DontRemoveFileOnSignal(staged_);
  }

  const Place& place() const { return place_; }
  bool is_file() const { return place_.kind == Kind::kFile; }

  void stage() {
    staged_ = unused_name_in(place_.path.parent_path());
    llvm::sys::RemoveFileOnSignal(staged_);
    // Whoever opens a file can go on reading it, so it is private until it has its permissions.
    const unsigned mode = replaces() ? place_.status.permissions() & fs::owner_all : 0666;
    int descriptor = -1;
    const std::error_code failure =
        fs::openFileForWrite(staged_, descriptor, fs::CD_CreateNew, fs::OF_None, mode);
    if (replaces() && failure == std::errc::permission_denied) {
      fail("its folder is not writable, so it cannot be replaced safely");
    }
    check(failure);
    if (replaces()) copy_access(file_.path, place_.status, descriptor);
    write_and_close(descriptor);
  }

  void write_stream() const {
    if (place_.kind == Kind::kDescriptor) return write_to(place_.descriptor);
    int descriptor = -1;
    check(fs::openFileForWrite(file_.path, descriptor, fs::CD_OpenExisting,
                               fs::is_regular_file(place_.status) ? fs::OF_Append : fs::OF_None));
    write_and_close(descriptor);
  }

  // Keeps the old file until the commit is confirmed or undone.
  void set_old_aside() {
    if (!replaces()) return;
    const std::string name = unused_name_in(place_.path.parent_path());
    check(fs::rename(as_text(place_.path), name));
    old_ = name;
  }

  void commit() {
    check(fs::rename(staged_, as_text(place_.path)));
    committed_ = true;
  }

  void confirm() const {
    if (!old_.empty()) (void)fs::remove(old_);
  }

  void undo() const {
    if (!old_.empty()) {
      (void)fs::rename(old_, as_text(place_.path));
    } else if (committed_) {
      (void)fs::remove(as_text(place_.path));
    }
  }

 private:
  bool replaces() const { return !place_.failure; }

  void write_to(int descriptor) const {
    const auto write = [&](std::string_view part) {
      llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
      stream.write(part.data(), part.size());
      const std::error_code failure = stream.error();
      stream.clear_error();
      check(failure);
    };
    for (const std::string_view part : file_.parts) write(part);
    if (file_.make) file_.make(write);
  }

  // A network's file system may report a full disk only at the close.
  void write_and_close(int descriptor) const {
    try {
      write_to(descriptor);
    } catch (...) {
      (void)llvm::sys::Process::SafelyCloseFileDescriptor(descriptor);
      throw;
    }
    check(llvm::sys::Process::SafelyCloseFileDescriptor(descriptor));
  }

  void check(std::error_code failure) const {
    if (failure) fail(failure.message());
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("Cannot write ", shown(file_.path, Direction::kWrite), ": ", cause, ".");
  }

  OutputFile file_;
  Place place_;
  std::string staged_, old_;
  bool committed_ = false;
};

void commit_together(const std::vector<Output*>& files) {
  try {
    for (Output* file : files) {
      if (file != files.back()) file->set_old_aside();
      file->commit();
    }
  } catch (...) {
    for (const Output* file : files) file->undo();
    throw;
  }
  for (const Output* file : files) file->confirm();
}

}  // namespace

std::string read_file(const std::string& path, uint64_t max_bytes) {
  const Place place(path, Direction::kRead);
  const std::string name = shown(path, Direction::kRead);
  if (place.failure) throw cannot_read(name, place.failure.message());
  const uint64_t size = fs::is_regular_file(place.status) ? place.status.getSize() : 0;
  if (place.kind == Kind::kDescriptor) {
    claim_input(place.descriptor, name);
    return read_to_end(fs::convertFDToNativeFile(place.descriptor), name, size, max_bytes);
  }
  auto file = fs::openNativeFileForRead(path);
  if (!file) throw cannot_read(name, llvm::toString(file.takeError()));
  const std::unique_ptr<fs::file_t, void (*)(fs::file_t*)> closer(
      &*file, [](fs::file_t* open) { (void)fs::closeFile(*open); });
  return read_to_end(*file, name, size, max_bytes);
}

void write_files(const std::vector<OutputFile>& files) {
  std::list<Output> outputs;
  std::vector<Output*> staged, streams;
  for (const OutputFile& file : files) {
    Output& output = outputs.emplace_back(file);
    for (const Output& other : outputs) {
      if (&other == &output || !output.place().same_as(other.place())) continue;
      throw Error("Cannot write ", shown(file.path, Direction::kWrite),
                  ": it is named for two outputs.");
    }
    (output.is_file() ? staged : streams).push_back(&output);
  }
  // From what is most easily undone to what is least likely to fail.
  for (Output* output : staged) output->stage();
  for (const Output* output : streams) without_pipe_signal([&] { output->write_stream(); });
  if (staged.size() == 1) staged[0]->commit();
  if (staged.size() > 1) without_interruption([&] { commit_together(staged); });
}

void check_writable(const std::string& path) {
  Output trial({path, ""});
  if (trial.is_file()) trial.stage();
}

bool is_stream(const std::string& path) {
  return Place(path, Direction::kWrite).kind != Kind::kFile;
}

std::string make_temporary_folder() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  const std::string folder = unused_name_in(as_path(std::string(parent)));
  return fs::create_directory(folder, /*IgnoreExisting=*/false, fs::owner_all) ? "" : folder;
}

}  // namespace hotsort
