# shellcheck shell=bash
# What the scripts here share, beside that of the package's tests.

# shellcheck disable=SC2034
systems=$(realpath -m "${HOTSORT_TEST_SYSTEMS:-${XDG_CACHE_HOME:-$HOME/.cache}/hotsort-tests}")
# shellcheck source=tests/package/common.sh
source "$SOURCE_FOLDER/tests/package/common.sh"

# cross_build_minimal <Vulkan loader>: build/example-minimal, after write_toolchain.
cross_build_minimal() {
  cross_configure "$SOURCE_FOLDER" runtime -DCMAKE_BUILD_TYPE=Release -DHOTSORT_WERROR=ON
  cmake --build runtime
  cmake --install runtime --prefix "$work/sysroot"
  copy_minimal "$SOURCE_FOLDER/examples" app
  cross_configure app build -DCMAKE_PREFIX_PATH="$work/sysroot" -DVulkan_LIBRARY="$1" "${@:2}"
  cmake --build build
}

# use_driver <manifest>
use_driver() {
  [[ -f $1 ]] || fail "There is no driver at $1."
  export VK_ICD_FILENAMES=$1 MESA_SHADER_CACHE_DIR=$work/mesa
}
