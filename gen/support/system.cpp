#include "gen/support/system.h"

#ifdef _WIN32

#include <io.h>

namespace hotsort {

int divert_standard_output() {
  const int original = _dup(1);
  _dup2(2, 1);
  return original;
}

// A new file takes its permissions from its folder.
void copy_access(const std::string&, const llvm::sys::fs::file_status&, int) {}

void set_signal_handlers(const std::function<void()>& install) { install(); }
void without_pipe_signal(const std::function<void()>& work) { work(); }
void without_interruption(const std::function<void()>& work) { work(); }

}  // namespace hotsort

#else

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <atomic>
#include <csignal>
#include <list>
#include <vector>

namespace hotsort {
namespace {

constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

// For the whole process, unlike a mask: a driver's threads get signals too.
class ScopedHandler {
 public:
  ScopedHandler(int signal, void (*handler)(int)) : signal_(signal) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, &before_);
  }
  ScopedHandler(const ScopedHandler&) = delete;
  ScopedHandler& operator=(const ScopedHandler&) = delete;
  ~ScopedHandler() { sigaction(signal_, &before_, nullptr); }

 private:
  int signal_;
  struct sigaction before_ = {};
};

std::atomic<int> held_signal = 0;

// With an access control list, a mode's group bits are only the limit on the list's entries.
// Returns false if `to` is left with another list than the model's.
bool copy_access_list([[maybe_unused]] const std::string& model, [[maybe_unused]] int to) {
#ifdef __linux__
  constexpr const char* kName = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(model.c_str(), kName, list.data(), list.size());
  if (size > 0) return fsetxattr(to, kName, list.data(), size, 0) == 0;
  fremovexattr(to, kName);  // The folder may have handed one down.
#endif
  return true;
}

}  // namespace

int divert_standard_output() {
  const int original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return original;
}

void copy_access(const std::string& model, const llvm::sys::fs::file_status& status, int to) {
  const bool same_group = fchown(to, status.getUser(), status.getGroup()) == 0 ||
                          fchown(to, static_cast<uid_t>(-1), status.getGroup()) == 0;
  mode_t mode = status.permissions() & llvm::sys::fs::all_all;
  // Another group gets no more than everyone had: 664 becomes 644, and 640 becomes 600.
  if (!same_group || !copy_access_list(model, to)) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  fchmod(to, mode);
}

void set_signal_handlers(const std::function<void()>& install) {
  std::vector<int> ignored = {SIGXFSZ};
  for (const int signal : kEndingSignals) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) ignored.push_back(signal);
  }
  install();
  for (const int signal : ignored) std::signal(signal, SIG_IGN);
}

void without_pipe_signal(const std::function<void()>& work) {
  const ScopedHandler ignore(SIGPIPE, SIG_IGN);
  work();
}

void without_interruption(const std::function<void()>& work) {
  {
    std::list<ScopedHandler> handlers;
    for (const int signal : kEndingSignals) {
      handlers.emplace_back(signal, [](int caught) { held_signal = caught; });
    }
    work();
  }
  if (const int signal = held_signal.exchange(0)) std::raise(signal);
}

}  // namespace hotsort

#endif
