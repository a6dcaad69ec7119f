#!/usr/bin/env bash
# A driver that shares no code with Mesa. It has no 64-bit integers.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

use_driver /usr/lib/chromium/vk_swiftshader_icd.json
expect 'SwiftShader.*generic/subgroup4 .*All [0-9]+ checks passed' \
  "$BUILD_FOLDER/bin/hotsort" check --types=u32,u32+u32 --cases=5 --max-count=30000
