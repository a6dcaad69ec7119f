#!/usr/bin/env bash
# The runtime's sources, compiled by the manual's commands.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cp "$SOURCE_FOLDER"/examples/minimal/*.[ch] .
manual_code 'Without CMake' sh >recipe.sh
export CXXFLAGS=-DVK_NO_PROTOTYPES
# A 32-bit target's handles are integers. With this they are so here too, where they can run.
CXXFLAGS+=' -DVK_USE_64_BIT_PTR_DEFINES=0'
# Some distributions turn these on, and a C program must still link without the C++ library.
CXXFLAGS+=' -D_GLIBCXX_ASSERTIONS'
HOTSORT=$SOURCE_FOLDER PATH=$BUILD_FOLDER/bin:$PATH bash -e recipe.sh
expect_sorts ./app
