// embed_shader SHADER.comp OUT.h: the SPIR-V, as numbers for a C array. Your own shader compiler
// does as well (glslc -mfmt=num); this borrows the generator's, so that the example needs no other.
#include <iostream>

#include "gen/compile/compiler.h"
#include "gen/support/error.h"
#include "gen/support/files.h"

int main(int argc, char** argv) try {
  if (argc != 3) throw hotsort::Error("Usage: embed_shader SHADER.comp OUT.h");
  const std::string words =
      hotsort::join(hotsort::gen::compile_shader(hotsort::read_file(argv[1])));
  hotsort::write_files({{argv[2], words}});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
