#!/usr/bin/env bash
# Everything but the tests, with conda-forge's newest toolchain and warnings as errors.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

export PATH=$systems/toolchain/bin:$PATH
CC=gcc CXX=g++ cmake -S "$SOURCE_FOLDER" -B "$BUILD_FOLDER/newest" -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_PREFIX_PATH="$systems/toolchain" -DHOTSORT_WERROR=ON
for package in LLVM glslang SPIRV-Tools-opt jsoncpp; do
  expect "=$systems/toolchain/" grep "^${package}_DIR:" "$BUILD_FOLDER/newest/CMakeCache.txt"
done
cmake --build "$BUILD_FOLDER/newest"
