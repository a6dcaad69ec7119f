#!/usr/bin/env bash
# Runs one of the npm package's tests, with the Node, Deno and lavapipe of Systems.install.
#
# Usage: run.sh NAME
export npm_config_update_notifier=false
# shellcheck source=tests/systems/common.sh
source "$SOURCE_FOLDER/tests/systems/common.sh"

package=$BUILD_FOLDER/web/package
PATH=$systems/javascript/bin:$PATH
# Dawn refuses Debian 12's.
use_driver "$systems/lavapipe/share/vulkan/icd.d/lvp_icd.$(uname -m).json"
# Compiling takes most of the time. So the tests share their kernels, and LLVM does not optimize.
MESA_SHADER_CACHE_DIR=$BUILD_FOLDER/tests/web/mesa
export GALLIVM_PERF=nopt

# As a user would: from the tarball, in a folder of its own.
example() {
  echo '{}' >package.json
  npm install --ignore-scripts --no-audit --no-fund --prefer-offline \
    "$BUILD_FOLDER/web/hotsort-$VERSION.tgz" \
    "webgpu@$(node --print "require('$package/node_modules/webgpu/package.json').version")"
  cp node_modules/hotsort/examples/node.mjs .
  expect 'Sorted 100000 pairs correctly' node node.mjs
  sed -i 's/{keys, values, count}/{keys, values, count, descending: true}/' node.mjs
  refused 'Sorted 100000 pairs WRONGLY' node node.mjs
}

release() {
  cd "$package"
  npx --no-install tsc --noEmit --strict --skipLibCheck --module NodeNext --types @webgpu/types tests/types.ts
  expect 'Checked 53 arrays' node tests/client.mjs
  expect 'Checked 53 arrays' node tests/client.mjs "$BUILD_FOLDER/tests/web/release.hsb"
  expect 'Checked 53 arrays' node tests/client.mjs tests/webgpu.hsb
}

case $1 in
  build) cmake --build "$BUILD_FOLDER" --target web-tests --parallel "$(nproc)" ;;
  example | release) "$1" ;;
  deno) expect 'Deno ran 8 operations rightly' deno run --allow-read --allow-env "$package/tests/deno.mjs" ;;
  lint) cd "$package" && npx --no-install tsc --noEmit && npx --no-install eslint --max-warnings=0 . ;;
  *)
    BUNDLE_FOLDER=$BUILD_FOLDER/tests/web \
      node --test --test-force-exit --test-reporter=spec "$package/tests/$1.test.mjs"
    ;;
esac
