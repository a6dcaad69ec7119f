#!/usr/bin/env bash
# The newest glslang and SPIRV-Tools compile and validate every operation of every shipped config.
# One width stands for all, since newest_lavapipe.sh has the others.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

"$BUILD_FOLDER/newest/bin/hotsort-gen" all --ops=sort,segmented,top-k,runs,jobs,scan,select,gather,unique \
  -o all.hsb
expect 'nvidia/hopper.*top-k' "$BUILD_FOLDER/bin/hotsort" inspect all.hsb
"$BUILD_FOLDER/newest/bin/hotsort-gen" webgpu/portable --ops=sort,segmented,top-k,runs,scan,select,gather,unique \
  -o web.hsb
