#include "gen/support/program.h"
#include "tools/cli/command.h"

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hotsort",
                              "Sorts, checks and times on a Vulkan device.\n",
                              hotsort::tools::Command::run_chosen);
}
