# shellcheck shell=bash disable=SC2154

# pack_samples SAMPLES FOLDER SCENEIMPORT... bakes a copy of the sample project in $scratch, and
# leaves its pack in FOLDER.
pack_samples() {
  local source sceneimport=("${@:3}")
  cp -r "$1/project" "$scratch"
  (
    cd "$scratch/project" || exit
    rm -rf clips # a checkout may have some
    for source in footage/* sheets/*.json; do "${sceneimport[@]}" --quiet "$source" >/dev/null; done
    "${sceneimport[@]}" pack --quiet -o ../sample.fbpack >/dev/null
  )
  install -m 644 "$scratch/sample.fbpack" "$2"
}
