#!/usr/bin/env bash
# What the drawings share. Each function prints SVG, and all numbers are whole.

# roll NAME LOW HIGH sets NAME to the next of a series of numbers that is the same on every run.
seed=1
roll() {
  seed=$(((seed * 1103515245 + 12345) % 2147483648))
  printf -v "$1" %d $(($2 + (seed >> 8) % ($3 - $2 + 1)))
}

# svg WIDTH HEIGHT COMMAND...
svg() {
  echo "<svg xmlns='http://www.w3.org/2000/svg' width='$1' height='$2' stroke-linejoin='round'
    stroke-linecap='round'>"
  "${@:3}"
  echo "</svg>"
}

# group ATTRIBUTES COMMAND...
group() { echo "<g $1>" && "${@:2}" && echo "</g>"; }
# at X Y PERCENT COMMAND...
at() { group "transform='translate($1 $2) scale($3e-2)'" "${@:4}"; }
mirrored() { group "transform='scale(-1 1)'" "$@"; }
both_sides() { "$@" && mirrored "$@"; }

# The colour comes first. What follows the geometry is more attributes.
shape() { echo "<path fill='$1' d='$2' ${3-}/>"; }
line() { echo "<path fill='none' stroke='$1' stroke-width='$2' d='$3' ${4-}/>"; }
box() { echo "<rect fill='$1' x='$2' y='$3' width='$4' height='$5' rx='${6-0}' ${7-}/>"; }
oval() { echo "<ellipse fill='$1' cx='$2' cy='$3' rx='$4' ry='${5-$4}' ${6-}/>"; }

# ramp NAME COLOUR... defines url(#NAME), which runs through the colours from top to bottom.
ramp() {
  local i
  echo "<linearGradient id='$1' x2='0' y2='1'>"
  for ((i = 2; i <= $#; i++)); do
    echo "<stop offset='$((100 * (i - 2) / ($# - 2)))%' stop-color='${!i}'/>"
  done
  echo "</linearGradient>"
}

# glow COLOUR X Y RADIUS PERCENT [HALF_HEIGHT]
glow() {
  local id=glow${1#\#}
  echo "<radialGradient id='$id'><stop stop-color='$1'/>
    <stop offset='.25' stop-color='$1' stop-opacity='.5'/>
    <stop offset='.6' stop-color='$1' stop-opacity='.14'/>
    <stop offset='1' stop-color='$1' stop-opacity='0'/></radialGradient>"
  oval "url(#$id)" "$2" "$3" "$4" "${6-$4}" "opacity='$5e-2' stroke='none'"
}

# strew COUNT LEFT TOP RIGHT BOTTOM SMALLEST LARGEST COMMAND...: the farthest are drawn first.
strew() {
  local i x size
  for ((i = 0; i < $1; i++)); do
    roll x "$2" "$4"
    roll size "$6" "$7"
    at "$x" $(($3 + ($5 - $3) * i / $1)) "$size" "${@:8}"
  done
}

# These stand on the origin.
fir() {
  shape "$1" "M0-200Q10-165 26-142L14-145Q26-112 42-92L24-96Q38-58 58-36L32-42Q44-22 64-10L7-16V4H-7
    V-16L-64-10Q-44-22-32-42L-58-36Q-38-58-24-96L-42-92Q-26-112-14-145L-26-142Q-10-165 0-200Z"
}
tuft() { shape "$1" "M-9 0Q-9-10-16-19Q-6-13-3-4Q-3-17 1-27Q4-15 4-4Q8-13 17-17Q10-9 9 0Z"; }
flower() { line "$2" 2 "M0 0Q-2-8 0-15" && oval "$1" 0 -17 5 && oval "#ffe9a8" 0 -17 2; }
rock() { shape "$1" "M-26 0L-20-18L-4-27L16-21L28 0Q0 6-26 0Z" && shape "$2" "M-20-18L-4-27L16-21L0-13Z"; }
spark() { glow "$1" 0 0 16 80 && oval "#fffbe8" 0 0 2; }

# Hangs from the origin.
lantern() {
  glow "#ffb347" 0 18 "${1-80}" 85
  line "#2a1c3a" 2 "M0 0V6"
  box "#ffc45e" -9 7 18 23 7
  oval "#fff6d6" 0 19 4 7 "stroke='none'"
  box "#2a1c3a" -6 4 12 4 1
  box "#2a1c3a" -6 29 12 4 1
}
