# shellcheck shell=bash disable=SC2154
# The terms of all that is in a bundle.

# debian_terms TITLE PACKAGE is for what comes ready made, and so has no recipe.
debian_terms() {
  printf '%s\n\n' "$1"
  cat "/usr/share/doc/$2/copyright"
}

divider() {
  printf '\n%080d\n' 0 | tr 0 =
}

group_terms() {
  local name
  while read -r name; do
    divider && cat "$prefix/licences/$1/$name.txt"
  done < <(libraries_in "$1")
}

emscripten_terms() {
  local root
  root=$(dirname "$(realpath "$cc")")
  divider && printf 'Emscripten\n\n' && cat "$root/LICENSE"
  divider && printf 'musl\n\n' && cat "$root/system/lib/libc/musl/COPYRIGHT"
  divider && printf 'libc++ and the LLVM runtime\n\n' && cat "$root/system/lib/libcxx/LICENSE.TXT"
}

game_credits() {
  echo "This program plays its cinematics with Flipbook, which holds the works below."
  divider && printf 'Flipbook\n\n' && cat LICENSE
  group_terms player
  divider && debian_terms "JSON for Modern C++" nlohmann-json3-dev
  divider && debian_terms "glad's OpenGL loader" python3-glad
  divider && cat /usr/share/common-licenses/Apache-2.0
  divider && debian_terms "DejaVu Sans" fonts-dejavu-core
  case $target in
    windows) divider && debian_terms "The MinGW-w64 runtime" mingw-w64-common ;;
    web) emscripten_terms ;;
  esac
}

tool_terms() {
  cat <<-END
	sceneimport and sceneplay hold FFmpeg, x264 and JBIG-KIT, and sceneplay libgettextpo, so these two
	programs are under the GNU General Public License, version 3 or later. That does not reach the
	game's library, your game, or anything that you make with them.

	They hold all that CREDITS.txt names, and the works below. Their source is Flipbook $version, and the
	files from Debian that sources.txt lists, which Flipbook's scripts/package fetches and builds.
	END
  divider && cat /usr/share/common-licenses/GPL-3
  group_terms tools
  divider && debian_terms CLI11 libcli11-dev
}

add_licences() {
  mkdir "$1/licences"
  game_credits >"$1/licences/CREDITS.txt"
  tool_terms >"$1/licences/TOOLS.txt"
  cp "$sources" "$1/licences/"
}
