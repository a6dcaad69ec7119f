#!/usr/bin/env bash
# The newest glslang and SPIRV-Tools compile and validate every operation of every shipped config.
# One width stands for all, since newest_lavapipe.sh has the others.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

mapfile -t configs < <(cd "$SOURCE_FOLDER/configs" && printf '%s\n' */*.json | sed '/^schema/d; s/\.json$//')
"$BUILD_FOLDER/newest/bin/hotsort-gen" "${configs[@]}" --ops=sort,segmented,top-k,runs,jobs,scan,select,gather,unique \
  -o all.hsb
expect 'nvidia/hopper.*top-k' "$BUILD_FOLDER/bin/hotsort" inspect all.hsb
