#!/usr/bin/env bash
# The installed tree, after a move to a path with a space.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cmake --install "$BUILD_FOLDER" --prefix "$work/first" >/dev/null
prefix="$work/moved here"
mv first "$prefix"
examples=$prefix/share/doc/hotsort/examples
export CMAKE_PREFIX_PATH=$prefix PATH=$prefix/bin:$PATH

diff -r "$SOURCE_FOLDER/runtime/include/hotsort" "$prefix/include/hotsort"
diff -r "$SOURCE_FOLDER/configs" "$prefix/share/hotsort/configs"
diff -r "$SOURCE_FOLDER/docs" "$prefix/share/doc/hotsort/docs"
diff "$SOURCE_FOLDER/LICENSE" "$prefix/share/doc/hotsort/LICENSE"
if grep -rP "(?<!\w)(\Q$SOURCE_FOLDER/\E|\Q$BUILD_FOLDER/\E|\Q$work/first\E)" --include='*.cmake' \
  --include='*.pc' "$prefix"; then
  fail "The package names a folder that is not its own."
fi
expect 'generic/subgroup8 +chosen' "$prefix/bin/hotsort" devices

# GNU ld's depfile does not escape spaces, so from CMake 3.27 Ninja would link in every build.
links_once=(-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF --no-warn-unused-cli)

# The bundle is made again when a config that its own extends has changed, and only then.
copy_minimal "$examples" "my app"
echo '{"extends": "../tiny.json"}' >"my app/mine.json"
sed -i 's|CONFIGS "[^"]*"|CONFIGS mine.json|' "my app/CMakeLists.txt"
cmake -S "my app" -B "my build" "${links_once[@]}"
expect 'moved here/bin/hotsort-gen' cmake --build "my build" --verbose
expect_sorts "my build/example-minimal"
expect 'no work to do' cmake --build "my build"
sed -i 's/"rows": 2/"rows": 3/' tiny.json
cmake --build "my build"
expect 'block_sort 8x3x2' hotsort inspect "my build/minimal-bundle.hsb"
cp "$SOURCE_FOLDER/tests/package/tiny.json" .

# Every example finds the package, and its shaders find their includes.
shader_count=0
for list in "$examples"/*/CMakeLists.txt; do
  folder=$(dirname "$list")
  build=example-$(basename "$folder")
  cmake -S "$folder" -B "$build"
  for shader in $(ninja -C "$build" -t targets all | sed -nE 's/^(\w+\.\w+\.h): CUSTOM.*/\1/p'); do
    # Its own command alone, since Ninja would generate the example's bundle first.
    expect 'moved here/include' bash -xec "$(ninja -C "$build" -t commands -s "$shader")"
    [[ -s $build/$shader ]] || fail "$shader was not compiled."
    shader_count=$((shader_count + 1))
  done
done
((shader_count > 0)) || fail "No example has a shader."

# The manual's Makefile, through pkg-config.
copy_minimal "$examples" with-make
manual_code 'Without CMake' make >with-make/Makefile
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name hotsort.pc)")
export PKG_CONFIG_PATH
expect "^$VERSION\$" pkg-config --modversion hotsort
make -C with-make
(cd with-make && LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. expect_sorts ./app)

# A program for the first HotSort.
diff -r "$BUILD_FOLDER/hs_vk/include/hs/vk" "$prefix/include/hs/vk" --exclude='hs_vk*.h'
mkdir old
cp "$SOURCE_FOLDER"/tests/hs_vk/device.[ch] old
cat >old/client.c <<'EOF'
#include <hs/vk/hs_vk.h>
#include <hs/vk/intel/gen8/u32/hs_target.h>
#include "device.h"
int main(void) { return !hs_vk_create(&HS_TARGET_NAME, open_device(false).handle, NULL, 0); }
EOF
cat >old/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.22)
project(Old LANGUAGES C)
find_package(HotSort ${WANTED} REQUIRED)
add_executable(client client.c device.c)
target_link_libraries(client PRIVATE HotSort::hs_vk HotSort::hotsort)
hotsort_add_bundle(shipped CONFIGS generic/subgroup8 ALGORITHMS bitonic ${KEYWORDS})
EOF
cmake -S old -B old-build "${links_once[@]}" '-DKEYWORDS=GLSL_HEADER;shaders/sort.glsl'
cmake --build old-build
old-build/client

# What comes from shipped configs alone is made only once too.
expect hotsort_sort_workgroup cat old-build/shaders/sort.glsl
expect 'no work to do' cmake --build old-build

reconfigure() { cmake old-build -DWANTED= -DKEYWORDS= "$@"; }
refused 'compatible with requested version "2"' reconfigure -DWANTED=2
refused 'has no value after TYPES' reconfigure -DKEYWORDS=TYPES
refused 'go with GLSL_HEADER' reconfigure '-DKEYWORDS=HEADER_ROWS;4'
refused 'FROM goes with EMBED, and nothing else' reconfigure '-DKEYWORDS=FROM;a.hsb;EMBED'
refused 'one of OUTPUT and EMBED' reconfigure '-DKEYWORDS=EMBED;OUTPUT;a.hsb'
refused "not the path of a program: $work/absent" reconfigure -DHOTSORT_GENERATOR=absent
refused 'HotSort needs the Vulkan headers' reconfigure -DVulkan_INCLUDE_DIR="$work" \
  -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON
