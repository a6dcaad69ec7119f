#!/usr/bin/env bash
# HotSort inside an app's build, fetched from a repository of the working tree.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

mkdir hotsort
tar -C "$SOURCE_FOLDER" --exclude=./.git --exclude='./build*' -c . | tar -C hotsort -x
export GIT_CONFIG_GLOBAL=/dev/null
git -C hotsort init --quiet --initial-branch=main
git -C hotsort add .
git -C hotsort -c user.name=HotSort -c user.email= commit --quiet --message=Snapshot

copy_minimal "$SOURCE_FOLDER/examples" app
cmake -S app -B build -DHOTSORT_GIT_URL="file://$work/hotsort" -DCMAKE_BUILD_TYPE=Release

# The app gets nothing that it did not ask for.
expect hotsort-gen ninja -C build -t commands minimal-bundle
expect_none 'hs_vk|hotsort_command|hotsort_shared|example-tiles|install|package' \
  ninja -C build -t targets depth 1
expect_none ' -[Wf]|-std=|VK_NO_PROTOTYPES' ninja -C build -t commands -s \
  CMakeFiles/example-minimal.dir/main.c.o
[[ ! -e build/compile_commands.json && ! -e build/CPackConfig.cmake ]] || fail "It left files."

# From here on with the generator that is built already, which saves minutes.
cmake build -DHOTSORT_GENERATOR="$BUILD_FOLDER/bin/hotsort-gen"
cmake --build build
expect_sorts build/example-minimal
cmake --install build --prefix "$work/prefix"
[[ ! -e prefix ]] || fail "The app installs HotSort's files."

# The whole app is within what the runtime alone may add, and the runtime can neither print, abort
# nor throw. It has no global state either.
strip build/example-minimal
(($(stat --format=%s build/example-minimal) < 120000)) || fail "The app is too large."
ld -r --whole-archive build/_deps/hotsort-build/runtime/libhotsort.a -o runtime.o
allowed='malloc|free|mem(cpy|set|move)|str(len|cmp)|v?snprintf|stack_chk_fail|GLOBAL_OFFSET_TABLE_'
others=$(nm -u runtime.o | sed -E "/ _*($allowed)(_chk)?\$/d")
[[ -z $others ]] || fail "The runtime needs $others"
expect_none '\.t?(data|bss) +[1-9]' size -A runtime.o
