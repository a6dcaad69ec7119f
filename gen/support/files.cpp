#include "gen/support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <set>

#include "gen/support/error.h"

namespace hotsort {
namespace {

namespace fs = llvm::sys::fs;

// Where the bytes of `path` really go, so that writing through a link keeps the link.
std::string destination_of(const std::string& path) {
  std::error_code unresolved;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unresolved), unresolved);
  return unresolved ? path : real.string();
}

bool is_device_or_pipe(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_other(path, absent);
}

// One output on its way. A device or a pipe cannot be replaced, so it is written at the commit.
class StagedFile {
 public:
  explicit StagedFile(const OutputFile& file) : file_(file) {
    if (fs::is_directory(file.path)) fail("it is a folder");
    if (is_device_or_pipe(file.path)) return;
    auto made = fs::TempFile::create(destination_of(file.path) + ".%%%%%%.tmp");
    if (!made) fail(llvm::toString(made.takeError()));
    temporary_.emplace(std::move(*made));
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (temporary_) llvm::consumeError(temporary_->discard());
  }

  bool is_device() const { return is_device_or_pipe(file_.path); }

  void write() {
    if (!temporary_) return;
    llvm::raw_fd_ostream stream(temporary_->FD, /*shouldClose=*/false);
    write_to(stream);
  }

  void commit() {
    if (temporary_) {
      llvm::Error failure = temporary_->keep(destination_of(file_.path));
      temporary_.reset();
      if (failure) fail(llvm::toString(std::move(failure)));
      return;
    }
    std::error_code failure;
    llvm::raw_fd_ostream stream(file_.path, failure);
    if (failure) fail(failure.message());
    write_to(stream);
  }

 private:
  void write_to(llvm::raw_fd_ostream& stream) const {
    for (const std::string_view part : file_.parts) stream.write(part.data(), part.size());
    stream.flush();
    const std::error_code failure = stream.error();
    stream.clear_error();
    if (failure) fail(failure.message());
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("Cannot write ", file_.path, ": ", cause, ".");
  }

  OutputFile file_;
  std::optional<fs::TempFile> temporary_;
};

}  // namespace

std::string read_file(const std::string& path, uint64_t max_bytes) {
  const auto failure = [&](llvm::Error cause) {
    return Error("Cannot read ", path, ": ", llvm::toString(std::move(cause)), ".");
  };
  auto file = fs::openNativeFileForRead(path);
  if (!file) throw failure(file.takeError());
  const std::unique_ptr<fs::file_t, void (*)(fs::file_t*)> closer(
      &*file, [](fs::file_t* open) { (void)fs::closeFile(*open); });
  uint64_t expected = 0;
  if (fs::file_size(path, expected)) expected = 0;

  // A pipe's size is not known. A string that grew by doubling would hold up to three times it.
  constexpr size_t kPieceBytes = size_t{1} << 20;
  std::list<std::string> pieces;
  uint64_t total = 0;
  for (bool ended = false; !ended;) {
    if (std::max(expected, total) > max_bytes) {
      throw Error(path, " is larger than the limit of ", max_bytes >> 20, " MiB.");
    }
    std::string piece(total < expected ? expected : kPieceBytes, '\0');
    size_t filled = 0;
    while (filled < piece.size() && !ended) {
      auto size = fs::readNativeFile(*file, {piece.data() + filled, piece.size() - filled});
      if (!size) throw failure(size.takeError());
      filled += *size;
      ended = *size == 0;
    }
    piece.resize(filled);
    total += filled;
    if (filled > 0) pieces.push_back(std::move(piece));
  }
  if (total > max_bytes)
    throw Error(path, " is larger than the limit of ", max_bytes >> 20, " MiB.");
  if (pieces.size() == 1 && total == expected) return std::move(pieces.front());
  std::string bytes;
  bytes.reserve(total);
  for (; !pieces.empty(); pieces.pop_front()) bytes += pieces.front();
  return bytes;
}

void write_files(const std::vector<OutputFile>& files) {
  std::set<std::string> destinations;
  std::list<StagedFile> staged;
  for (const OutputFile& file : files) {
    if (!destinations.insert(destination_of(file.path)).second && !is_device_or_pipe(file.path)) {
      throw Error(file.path, " is named for two outputs.");
    }
    staged.emplace_back(file).write();
  }
  // Writing to a device can still fail, so that comes before any file takes its place.
  for (const bool devices : {true, false}) {
    for (StagedFile& file : staged) {
      if (file.is_device() == devices) file.commit();
    }
  }
}

void check_writable(const std::string& path) { const StagedFile trial({path, ""}); }

}  // namespace hotsort
