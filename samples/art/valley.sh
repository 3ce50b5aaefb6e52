#!/usr/bin/env bash
# The three layers of the valley, on nothing, and the key that the title screen asks for.

# 1600 x 560
valley_far() {
  ramp far "#7c4684" "#e08480"
  ramp near "#46306e" "#9a5684"
  strew 70 0 0 1600 200 30 100 oval "#fff6e6" 0 0 1.8 1.8 "opacity='.8'"
  strew 7 0 150 1600 330 60 150 cloud "#ffb0a0"
  ridge "url(#far)" 560 170 290 300
  ridge "url(#near)" 560 100 180 210
}

# 1920 x 460, with the far shore at y = 210.
valley_lake() {
  ramp lake "#f5a67e" "#a8588a" "#3a2a70"
  shape "#3d2a66" "M0 212V130Q160 96 320 136T620 212ZM1380 212Q1600 120 1920 104V212Z"
  strew 12 120 132 340 186 70 120 far_house
  strew 130 560 208 1920 216 12 30 fir "#3d2a66"
  box "url(#lake)" 0 211 1920 249
  strew 110 0 220 1920 440 40 190 box "#ffd0b0" -30 0 60 2 1 "opacity='.25'"
  group "opacity='.25' transform='translate(1290 292) scale(1.3 -.65)'" lighthouse
  at 1290 292 130 lighthouse
  at 1290 62 260 spark "#ffd166"
  at 880 330 110 boat
}

# 2400 x 760
valley_near() {
  local tree
  for tree in "40 790 380" "190 780 250" "1130 790 300" "1230 780 190" "2240 780 260" "2370 790 390"; do
    # shellcheck disable=SC2086
    at $tree fir "#171236"
  done
  shape "#120e2a" "M0 690Q300 650 640 696T1300 684T1900 700T2400 672V760H0Z"
  at 520 700 150 lamp_post
  strew 110 0 690 2400 760 110 260 tuft "#0c0920"
  strew 30 0 430 2400 700 40 110 spark "#ffd166"
}

# 96 x 96
enter_key() {
  box "#b9792f" 4 8 88 84 20
  box "#ffd98a" 4 2 88 80 20
  line "#3a2440" 9 "M68 24V48H28M42 34L28 48L42 62"
}
