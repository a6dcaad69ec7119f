#pragma once

#include <functional>

namespace hotsort {

// The shell of both programs: parses the command line, runs `body`, and turns an exception into a
// line on standard error and a failing exit status.
int run_program(int argc, char** argv, const char* name, const char* overview,
                const std::function<void()>& body);

}  // namespace hotsort
