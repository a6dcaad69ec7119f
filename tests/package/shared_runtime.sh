#!/usr/bin/env bash
# The runtime alone, as a shared library, with none of the generator's packages and no loader.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

copy_vulkan_headers
bare=(-DVulkan_INCLUDE_DIR="$work/vulkan-headers" -DCMAKE_FIND_ROOT_PATH="$work"
  -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}"=ONLY")
refused 'To build only the runtime, set HOTSORT_GENERATOR' \
  cmake -S "$SOURCE_FOLDER" -B runtime "${bare[@]}" -DHOTSORT_BUILD_TOOLS=OFF -DHOTSORT_BUILD_HS_VK=OFF
cmake runtime -DHOTSORT_BUILD_GENERATOR=OFF -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_LIBDIR=lib
expect Vulkan_LIBRARY-NOTFOUND cat runtime/CMakeCache.txt
cmake --build runtime
cmake --install runtime --prefix "$work/prefix"

# It is not optimized, so the standard library's templates are there to leak.
library=prefix/lib/libhotsort.so
diff <(api_functions) <(nm -D --defined-only --format=just-symbols $library | sort)
expect 'SONAME +libhotsort\.so\.1' objdump -p $library
expect_none 'libstdc|libvulkan' objdump -p $library

copy_minimal "$SOURCE_FOLDER/examples" app
refused 'Set HOTSORT_GENERATOR' cmake -S app -B build -DCMAKE_PREFIX_PATH="$work/prefix"
cmake build -DHOTSORT_GENERATOR="$BUILD_FOLDER/bin/hotsort-gen"
cmake --build build
expect 'NEEDED +libhotsort\.so\.1' objdump -p build/example-minimal
expect_sorts build/example-minimal
