# shellcheck shell=bash disable=SC2034
# Where a bundle's things are. Scripts read this from the top of the checkout.

version=$(sed -n 's/^project(flipbook VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
sources=$PWD/scripts/bundle/sources.txt
snapshot=20261230T000000Z # the day on which sources.txt was last renewed

fail() {
  echo "$*" >&2
  exit 1
}

# cmake/toolchains/ names the same folders.
choose_target() {
  target=$1
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/flipbook/bundle/$target
  downloads=${cache%/*}/downloads
  prefix=$cache/prefix
  toolchain=$PWD/cmake/toolchains/$target.cmake
  case $target in
    windows) host=x86_64-w64-mingw32 binutils=$host- variant=-posix ;;
    linux) host=x86_64-conda-linux-gnu binutils=$cache/compiler/bin/$host- variant="" ;;
    web) host=wasm32-unknown-emscripten binutils=$cache/compiler/bin/em ;;
    *) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
  esac
  if [[ $target == web ]]; then
    cc=${binutils}cc cxx=${binutils}++
  else
    cc=${binutils}gcc$variant cxx=${binutils}g++$variant
  fi
}

# The names that a library exports, in order.
exports_of() {
  if [[ $target == windows ]]; then
    "${binutils}objdump" --private-headers "$1" |
      sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p'
  else
    nm --dynamic --defined-only --format=just-symbols "$1"
  fi | LC_ALL=C sort
}

libraries_in() {
  awk -v group="$1" '$1 == group { print $2 }' "$sources" | uniq
}
