#!/usr/bin/env bash
# The characters. Each stands on the origin, and is seen facing down, up or right.

ink="#251a38"
declare -A coats=([hero]="#2f9c95" [keeper]="#3d4f8f" [guard]="#4f74c4" [captain]="#b8384f" [baker]="#e0894a")
declare -A trims=([hero]="#ffc857" [keeper]="#8a5a3c" [guard]="#e8edf7" [captain]="#ffd166" [baker]="#fff6e6")
declare -A hairs=([hero]="#a8452f" [keeper]="#eceaf4" [guard]="#5a3b2e" [captain]="#2f2438" [baker]="#4a2c2a")
declare -A skins=([hero]="#ffd5b0" [keeper]="#f2bf9b" [guard]="#f0b98e" [captain]="#b9774f" [baker]="#d99a6c")

# The functions below read who, view, swing (-100 to 100, of the limbs) and bob (of the body).

limb() { line "$ink" $(($2 + 5)) "$3" && line "$1" "$2" "$3"; }
leg() { limb "#4a3a5e" 8 "M0 0V18" && box "#6b4332" -6 17 $((12 + $1)) 10 4; }
arm() { limb "${coats[$who]}" 8 "M0 0V19" && oval "${skins[$who]}" 0 25 6; }
swung() { group "transform='translate($1 $2) rotate($3)'" "${@:4}"; }

legs() {
  if [[ $view == right ]]; then
    swung 0 -28 $((swing * 34 / 100)) leg 4
    swung 0 -28 $((swing * -34 / 100)) leg 4
  else
    swung -9 $((-28 - (swing > 0 ? swing / 12 : 0))) 0 leg 0
    swung 9 $((-28 + (swing < 0 ? swing / 12 : 0))) 0 leg 0
  fi
}

torso() {
  local trim=${trims[$who]}
  shape "${coats[$who]}" "M-14-72Q-23-50-23-24Q0-16 23-24Q23-50 14-72Z"
  shape "$ink" "M8-72Q15-48 12-21L23-24Q23-50 14-72Z" "opacity='.2' stroke='none'"
  case $who/$view in
    baker/down) shape "$trim" "M-9-62H9L15-24Q0-20-15-24Z" ;;
    guard/down | captain/down) shape "$trim" "M0-63L7-54L0-45L-7-54Z" "stroke='none'" ;;
  esac
  shape "#5b3a2e" "M-21-43Q0-38 21-43L22-36Q0-31-22-36Z" "stroke-width='1.5'"
  [[ $view != down ]] || box "#ffd166" -4 -41 8 8 2 "stroke-width='1.5'"
}

scarf() {
  case $view in
    right) shape "${trims[hero]}" "M-10-72Q-26-$((70 + swing / 16))-40-$((60 + swing / 10))L-33-52Q-22-62-8-64Z" ;;
    *) shape "${trims[hero]}" "M5-66L$((9 + swing / 30))-45L$((18 + swing / 30))-48L14-68Z" ;;
  esac
  box "${trims[hero]}" -18 -75 36 13 6
}

# What is carried, about the hand.
prop() {
  case $who in
    guard) limb "#9a6a45" 3 "M0 34V-72" && shape "#dfe6f5" "M0-99Q9-80 4-70H-4Q-9-80 0-99Z" ;;
    keeper) lantern 24 ;;
    baker) oval "#e8b064" 0 -3 8 17 && line "#fff0c9" 2 "M-3-11L3-8M-3-4L3-1M-3 3L3 6" ;;
  esac
}

face() {
  local x
  for x in -10 10; do
    oval "#ff7d7d" $((x * 16 / 10)) 11 5 3 "opacity='.45'"
    oval "$ink" "$x" 3 3 5
    oval white $((x + 1)) 1 1.2
  done
  case ${mood-} in
    happy) shape "$ink" "M-6 11Q0 13 6 11Q5 20 0 20Q-5 20-6 11Z" && oval "#ff7d7d" 0 17.5 3 2 ;;
    cross) line "$ink" 1.8 "M-4 16Q0 12 4 16M-15-5L-6-1M15-5L6-1" ;;
    *) line "$ink" 1.6 "M-3 13Q0 16 3 13" ;;
  esac
}

whiskers() {
  case $who in
    keeper) shape "${hairs[keeper]}" "M-22 9Q-10 14 0 9Q10 14 22 9Q23 32 0 44Q-23 32-22 9Z" &&
      oval "#e89a80" 0 9 5 4 "stroke-width='1.5'" ;;
    captain) shape "${hairs[captain]}" "M0 9Q9 6 17 13Q7 17 0 12Q-7 17-17 13Q-9 6 0 9Z" "stroke='none'" ;;
  esac
}

helmet() {
  shape "$2" "M-3-32Q-8-50 10-50Q24-48 24-33Q14-42 5-32Z"
  shape "$1" "M-28-6Q-28-35 0-35Q28-35 28-6Z"
  line white 3 "M-19-17Q-16-26-7-28" "opacity='.7'"
  box "$1" -33 -11 66 8 4
}

hat() {
  case $who in
    hero) shape "${hairs[hero]}" "M-2-27Q-4-42 11-41Q4-35 7-27Z" ;;
    guard) helmet "#b9c4dc" "#4f74c4" ;;
    captain) helmet "#f0bf55" "#fff6e6" ;;
    keeper) shape "#e5b14a" "M-41-6Q-34-15-24-17Q-22-40 0-40Q22-40 24-17Q34-15 41-6Q0-15-41-6Z" &&
      line "#b8384f" 5 "M-21-20Q0-25 21-20" ;;
    baker) shape "#fff6e6" "M-20-18V-29C-38-34-28-54-13-47C-8-57 8-57 13-47C28-54 38-34 20-29V-18Q0-24-20-18Z" ;;
  esac
}

head_of() {
  local hair=${hairs[$who]} turn=0
  oval "$hair" 0 -1 30 27
  case $view in
    up) line "$ink" 1.5 "M-12 12L-10 22M2 14V24M15 11L13 21" "opacity='.35'" ;;
    down) shape "${skins[$who]}" "M-25 1Q-16-3-12-13Q-4-4 8-5L6-13Q15-3 25 1Q26 25 0 25Q-26 25-25 1Z" ;;
    right) turn=10 && shape "${skins[$who]}" "M-10 4Q0-2 2-13Q10-4 20-6L19-12Q25-5 29-2Q32 25 5 25Q-12 24-10 4Z" ;;
  esac
  if [[ $view != up ]]; then
    group "stroke='none' transform='translate($turn 0) scale($((100 - 3 * turn))e-2 1)'" face
    group "transform='translate($turn 0) scale($((100 - 2 * turn))e-2 1)'" whiskers
  fi
  hat
}

upper_body() {
  if [[ $view == right ]]; then
    swung 20 -40 $((8 + swing / 25)) prop
    group "transform='scale(.82 1)'" torso
    swung -1 -63 $((swing * 38 / 100)) arm
  else
    swung -16 $((-64 + swing / 40)) 20 arm
    torso
    swung 31 $((-38 - swing / 40)) 6 prop
    swung 16 $((-64 - swing / 40)) -28 arm
  fi
  [[ $who != hero ]] || scarf
  at 0 -94 100 head_of
}

figure() {
  oval "#0c0820" 0 0 27 7 "opacity='.3'"
  group "stroke='$ink' stroke-width='2.5'" legs
  group "stroke='$ink' stroke-width='2.5' transform='translate(0 $bob)'" upper_body
}

# cast_sheet WHO: cells of 112 x 168. A row for each facing, with two idle frames and six of a walk.
cast_sheet() {
  local who=$1 row column view swing bob flip
  local views=(down up right right) swings=(0 0 0 87 87 0 -87 -87) bobs=(0 2 -3 0 1 -3 0 1)
  for row in 0 1 2 3; do
    for column in "${!swings[@]}"; do
      view=${views[row]} swing=${swings[column]} bob=${bobs[column]} flip=$((row == 2 ? -1 : 1))
      ((column != 4 && column != 7)) || swing=$((swing * 2 / 3))
      group "transform='translate($((112 * column + 56)) $((168 * row + 158))) scale($flip 1)'" figure
    done
  done
}

# portrait WHO [MOOD]: 192 x 192.
portrait() {
  local who=$1 mood=${2-} view=down swing=0 bob=0
  echo "<clipPath id='card'>$(box black 0 0 192 192 22)</clipPath><g clip-path='url(#card)'>"
  ramp dusk "#3b2a6b" "#a8557f" "#f7a878"
  box "url(#dusk)" 0 0 192 192
  if [[ $who == moth ]]; then
    box "#140f33" 0 0 192 192 0 "opacity='.75'"
    at 96 178 175 moth 100 100
  else
    at 96 272 178 figure
  fi
  echo "</g>"
}

# --- The boss, about the middle of its body. ---

eye_spot() {
  oval "#1b1240" 0 0 30
  oval "#ffb347" 0 0 22
  oval "#1b1240" 0 0 13 17
  oval "#fff6d6" -5 -7 4
}

wing() {
  shape "url(#hind)" "M10 0Q110-10 152 42Q160 86 112 98Q98 128 112 160Q70 132 58 100Q20 70 10 0Z"
  line "#8ff0e0" 4 "M138 48Q142 76 106 86" "opacity='.8'"
  group "stroke='none'" at 84 50 62 eye_spot
  shape "url(#fore)" "M10-30Q80-140 206-146Q222-110 198-80Q202-48 172-30Q166 2 124 6Q60 20 10 4Z"
  line "#1b1240" 2 "M20-20Q100-100 196-136M20-14Q110-60 196-80M20-8Q100-20 170-30" "opacity='.35'"
  line "#8ff0e0" 4 "M198-130Q203-108 184-84Q188-56 161-39Q155-11 122-7" "opacity='.8'"
  group "stroke='none'" at 124 -64 100 eye_spot
}

feeler() {
  local i
  for i in 0 1 2 3 4 5; do
    line "#f3e2ff" 3 "M$((4 + 6 * i + i * i / 2))-$((98 + 10 * i - i * i / 3))l9 7l10-1"
  done
  line "#f3e2ff" 4 "M8-76Q18-124 62-138"
}

glare() {
  glow "#ff7a3c" 15 -56 $((26 + $1 / 3)) 90
  shape "#ffd166" "M5-51L27-66Q31-46 16-45Q9-45 5-51Z" "stroke-width='2'"
}

# moth SPREAD RAGE, each from 0 to 100.
moth() {
  ramp fore "#b07be8" "#5b3fb0" "#35247a"
  ramp hind "#35247a" "#7a48b8" "#e8689a"
  echo "<g stroke='#140f33' stroke-width='3'>"
  both_sides group "transform='rotate($(((100 - $1) / -8))) scale($1e-2 1)'" wing
  shape "#4a3596" "M-25 0Q-30 70 0 108Q30 70 25 0Z"
  line "#ffb347" 4 "M-21 36Q0 46 21 36M-18 56Q0 65 18 56M-12 76Q0 83 12 76"
  shape "#f3e2ff" "M-30-52L-46-34L-36-30L-47-10L-33-11L-35 12L-20 4L-13 26L0 14L13 26L20 4L35 12L33-11
    L47-10L36-30L46-34L30-52Z"
  both_sides feeler
  oval "#35247a" 0 -52 33 29
  both_sides glare "$2"
  oval "#140f33" 0 -35 $((8 + $2 / 20)) $((1 + $2 / 11))
  both_sides shape white "M3-$((36 + $2 / 14))l3 8l3-7Z" "stroke='none'"
  echo "</g>"
}

# Cells of 448 x 344: four frames in flight, and two of a roar.
moth_sheet() {
  local i spreads=(96 80 58 78 100 97)
  for i in "${!spreads[@]}"; do
    at $((448 * (i % 3) + 224)) $((344 * (i / 3) + 172)) 100 moth "${spreads[i]}" $((i < 4 ? 0 : 20 * i))
  done
}

# Three bubbles of 64 x 64, for the game to draw: "!", "?" and "...".
emote_sheet() {
  local i marks=("M32 15V29M32 39v.1" "M25 20C25 11 41 12 39 22Q38 25 32 29M32 39v.1" "M20 27h.1M32 27h.1M44 27h.1")
  for i in 0 1 2; do
    at $((64 * i)) 0 100 shape "#fff8ec" "M20 4H44Q58 4 58 18V36Q58 50 44 50H40L32 60L24 50H20Q6 50 6 36V18Q6 4 20 4Z" \
      "stroke='$ink' stroke-width='3'"
    at $((64 * i)) 0 100 line "#d8404f" 7 "${marks[i]}"
  done
}
