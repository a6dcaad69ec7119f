#!/usr/bin/env bash
# A driver that shares no code with Mesa. It has no 64-bit integers.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

use_driver /usr/lib/chromium/vk_swiftshader_icd.json
check() {
  expect 'SwiftShader.*generic/subgroup4 .*All [0-9]+ checks passed' \
    "$BUILD_FOLDER/bin/hotsort" check --cases=5 --max-count=30000 "$@"
}

# It compiles slowly and keeps no cache, so the usual run takes each operation in one width.
if [[ -n ${HOTSORT_TEST_THOROUGH:-} ]]; then
  check --types=u32,u32+u32
else
  check --types=u32+u32 --algorithm=auto,radix
  check --types=u32 --ops=top-k,top-k-images,runs
fi
