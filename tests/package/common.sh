#!/usr/bin/env bash
# Read by each package test, whose arguments are the source and build folders. It moves to an empty
# folder outside both.
set -euo pipefail
source_dir=$1
# shellcheck disable=SC2034
build_dir=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export ALSOFT_DRIVERS=null

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# footage FILE [SECONDS] makes a video of 10 frames a second, all different.
footage() {
  ffmpeg -v error -y -f lavfi -i "testsrc2=size=64x48:rate=10:duration=${2:-0.5}" "file:$1"
}

pixels() {
  ffmpeg -v error -i "$1" -f rawvideo -pix_fmt rgba - | sha256sum
}

# bake_and_render BIN makes project/clips/bars with the programs in that folder.
bake_and_render() {
  footage bars.mp4
  mkdir project
  "$1/sceneimport" bars.mp4 --project project --quiet
  "$1/sceneplay" render bars --project project --at 0.2s -o shot.png --quiet
  [[ $(pixels shot.png) == "$(pixels project/clips/bars/000002.png)" ]] ||
    fail "the rendered picture is not the baked frame"
}

# build_and_run_game CMAKE-OPTION... builds game/own_game, and has it check that same frame.
build_and_run_game() {
  cp -r "$source_dir/tests/package/game" game-source
  cmake -S game-source -B game -G Ninja --log-level=WARNING "$@"
  cmake --build game
  game/own_game project project/clips/bars/000002.png
  if game/own_game project project/clips/bars/000003.png 2>/dev/null; then
    fail "the game accepts the wrong frame"
  fi
  links_no_tools game/own_game
}

exported_symbols() {
  nm -D --defined-only --format=just-symbols "$1" | sort
}

declared_functions() {
  tr -d '\n' <"$1" | sed 's/#define FLIPBOOK_API//g' |
    grep -oP 'FLIPBOOK_API [^(;#]*?\Kflipbook_\w+(?=\()' | sort
}

links_no_tools() {
  ldd "$1" >linked
  grep -q libfreetype linked || fail "ldd lists nothing for $1"
  if grep -E 'libav|libsw|libzimg|libglfw|libopenal|libGL\.|libOpenGL' linked; then
    fail "$1 links the libraries above"
  fi
}
