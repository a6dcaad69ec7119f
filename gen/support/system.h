// The calls that differ between POSIX and Windows, and that LLVM does not wrap.
#pragma once

#include <llvm/Support/FileSystem.h>

#include <functional>
#include <string>

namespace hotsort {

// Returns a new descriptor for standard output, and sends the old one to standard error.
int divert_standard_output();

// Gives a new file the owner, group and permissions of the file `model`, as far as the user may,
// and never opens it to more people than that.
void copy_access(const std::string& model, const llvm::sys::fs::file_status& status, int to);

// LLVM's signal handlers remove temporary files. Runs `install`, which sets them, but leaves
// ignored what was ignored, as under nohup. A file size limit becomes an error of the write.
void set_signal_handlers(const std::function<void()>& install);

// Meanwhile a closed pipe is an error of the write, and does not end the program.
void without_pipe_signal(const std::function<void()>& work);

// A signal to end the program takes effect only after `work`. For one thread at a time.
void without_interruption(const std::function<void()>& work);

}  // namespace hotsort
