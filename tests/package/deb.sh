#!/usr/bin/env bash
# The .deb and the .tar.gz, unpacked.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cpack --config "$BUILD_FOLDER/CPackConfig.cmake" -B packages
deb=packages/hotsort_${VERSION}_$(dpkg --print-architecture).deb

expect "^$VERSION\$" dpkg-deb --field "$deb" Version
for package in libvulkan-dev libvulkan1 libjsoncpp 'libstdc\+\+' libc6; do
  expect "(^|, )$package" dpkg-deb --field "$deb" Depends
done
dpkg -x "$deb" root

mkdir archive
tar -xzf packages/hotsort-"$VERSION"-*.tar.gz -C archive --strip-components=1
diff -r archive root/usr

# With make, which is CMake's default, and found as it is when /bin is first on the PATH.
ln -s usr/lib root/lib
copy_minimal root/usr/share/doc/hotsort/examples app
cmake -S app -B build -G 'Unix Makefiles' -DCMAKE_PREFIX_PATH="$work/root"
expect 'root/usr/bin/hotsort-gen' cmake --build build --verbose
expect_sorts build/example-minimal

# A ready bundle needs no generator.
for bundle in "$BUILD_FOLDER"/hotsort-drop-in/*.hsb; do
  cmp "$bundle" "root/usr/share/hotsort/bundles/${bundle##*/}"
done
rm root/usr/bin/hotsort-gen root/usr/lib/cmake/HotSort/HotSortGenerator*.cmake
write_manual_app ready
sed -i "s|^hotsort_add_bundle.*|$(manual_code 'Ready bundles' cmake)|" ready/CMakeLists.txt
cmake -S ready -B ready-build -DCMAKE_PREFIX_PATH="$work/root"
cmake --build ready-build
ready-build/app
