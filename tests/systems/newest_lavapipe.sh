#!/usr/bin/env bash
# The newest toolchain's kernels, and those of release 1.0, on conda-forge's newest lavapipe.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

use_driver "$systems/lavapipe/share/vulkan/icd.d/lvp_icd.$(uname -m).json"
check=("$BUILD_FOLDER/newest/bin/hotsort" check --cases=5 --max-count=30000)
expect 'llvmpipe.*generic/subgroup8 .*All [0-9]+ checks passed' "${check[@]}"
expect 'llvmpipe.*All [0-9]+ checks passed' "${check[@]}" \
  --target="$SOURCE_FOLDER/tests/release/1.0/bundle.hsb"
