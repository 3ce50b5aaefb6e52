#!/usr/bin/env bash
# The rooms that are seen from the side: 1920 x 900, with a path from y = 560 to 660.

# ridge COLOUR FOOT LOWEST HIGHEST STRIDE
ridge() {
  local x height jog outline="M-200 $2"
  for ((x = -100; x < 2100; x += $5)); do
    roll height "$3" "$4"
    roll jog $(($5 / -4)) $(($5 / 4))
    outline+="L$((x + jog)) $(($2 - height))l$(($5 / 5)) $((height / 7))l$(($5 / 8))-$((height / 30))"
    outline+="L$((x + $5 * 6 / 10)) $(($2 - height * 6 / 10))"
  done
  shape "$1" "${outline}L2200 $2Z"
}

stars() { strew "$1" 0 0 1920 "$2" 30 100 oval "#fff6e6" 0 0 1.8 1.8 "opacity='.8'"; }
cloud() { shape "$1" "M-150 0Q-110-16-60-12Q-20-34 30-18Q90-22 160 0Q0 10-150 0Z" "opacity='.4'"; }

# ground GRASS SHADE PATH PEBBLES
ground() {
  ramp grass "$1" "$2" "#120e2a"
  shape "url(#grass)" "M0 520Q240 498 520 522T1100 520T1920 516V900H0Z"
  shape "$3" "M0 566Q300 546 620 564T1280 562T1920 560V664Q1600 684 1280 666T620 668T0 670Z"
  strew 70 0 574 1920 660 40 130 oval "$4" 0 0 9 3
  strew 70 0 528 1920 566 50 90 tuft "$1"
  strew 90 0 672 1920 860 80 150 tuft "$2"
  strew 9 0 700 1920 820 70 150 rock "#2c2650" "#463d70"
}

foreground() {
  strew 60 0 880 1920 915 200 380 tuft "#0c0920"
  strew 26 0 430 1920 800 40 100 spark "$1"
}

lamp_post() {
  glow "#ffb347" 34 6 170 40 46
  line "#2a1c3a" 9 "M0 0V-170"
  line "#2a1c3a" 6 "M-8-158H40M0-132L26-158"
  at 34 -156 120 lantern 110
}

lighthouse() {
  shape "#2f2358" "M-150 0Q-110-30-60-34Q0-52 60-34Q120-28 160 0Z"
  strew 8 -110 -26 120 -10 18 32 fir "#251c4a"
  shape "#e9c3c6" "M-22-36L-14-160H14L22-36Z"
  shape "#a8456a" "M-20-66L-18-92H18L20-66ZM-17-116L-15-140H15L17-116Z"
  shape "#2f2358" "M6-160H14L22-36H9Z" "opacity='.35'"
  box "#2f2358" -22 -166 44 7 2
  box "#4a3c78" -11 -188 22 23 0 "stroke='#2f2358' stroke-width='3'"
  shape "#2f2358" "M-18-187L0-208L18-187Z"
}

far_house() { shape "#3d2a66" "M-16 20V-20L0-38L16-20V20Z" && at 0 -14 70 spark "#ffb347"; }

boat() {
  oval "#2f2358" 0 12 84 8 "opacity='.4'"
  line "#3a2440" 5 "M-4-10V-128"
  shape "#ffe3c4" "M2-124Q52-80 58-30H2Z"
  shape "#f2a58e" "M-10-108Q-44-66-56-30H-10Z"
  shape "#7a3f4a" "M-78-22Q0-10 84-26Q66 12 40 12H-46Q-68 8-78-22Z"
  line "#e0894a" 3 "M-72-15Q0-3 77-18"
}

shore() {
  ramp sky "#1c1a52" "#60347c" "#e06e78" "#ffc584"
  ramp lake "#f5a67e" "#a8588a" "#4a3580"
  ramp far "#7c4684" "#e08480"
  ramp near "#46306e" "#8f5080"
  box "url(#sky)" 0 0 1920 382
  stars 90 150
  glow "#ffd696" 1010 250 420 90
  oval "#fff4d6" 1010 250 46
  strew 9 0 110 1920 250 60 150 cloud "#ffb0a0"
  ridge "url(#far)" 382 80 170 260
  ridge "url(#near)" 382 40 90 190
  shape "#3d2a66" "M0 382V300Q160 270 300 306T560 382Z"
  strew 14 130 300 330 352 70 120 far_house
  strew 110 520 378 1920 386 12 26 fir "#3d2a66"
  box "url(#lake)" 0 381 1920 160
  glow "#fff0c0" 1010 400 150 80 130
  strew 26 950 386 1070 510 40 130 box "#fff4d6" -30 0 60 2 1 "opacity='.7'"
  strew 70 0 388 1920 520 40 150 box "#ffd0b0" -30 0 60 2 1 "opacity='.25'"
  group "opacity='.25' transform='translate(1500 412) scale(1 -.5)'" lighthouse
  at 1500 412 100 lighthouse
  at 1130 490 90 boat
  ground "#4d5a78" "#2c3358" "#a87880" "#8c6274"
  strew 5 -20 530 150 556 130 200 fir "#221b48"
  strew 5 1780 530 1940 556 130 200 fir "#221b48"
  strew 40 0 690 1920 800 70 120 flower "#f58fa8" "#4d5a78"
  at 900 562 100 lamp_post
  foreground "#ffd166"
}

# masonry X Y WIDTH HEIGHT COLOUR, with battlements.
masonry() {
  local x
  for ((x = $1; x < $1 + $3 - 20; x += 56)); do box "$5" "$x" $(($2 - 26)) 36 30 3; done
  box "$5" "$1" "$2" "$3" "$4"
  box "url(#bricks)" "$1" "$2" "$3" "$4"
  box "url(#damp)" "$1" "$2" "$3" "$4"
  box "#9a9ad0" "$1" "$2" "$3" 5 0 "opacity='.5'"
}

torch() {
  glow "#ff9a3c" 0 -20 210 70
  shape "#2a1c3a" "M-11-6H11L4 12V40H-4V12Z"
  shape "#ff8a3c" "M0-52Q4-36 13-24Q17-6 0-6Q-17-6-13-24Q-8-28-7-36Q-2-40 0-52Z"
  shape "#fff0b0" "M0-30Q12-10 0-8Q-11-10 0-30Z"
}

tower() {
  masonry 130 170 148 380 "#565694"
  shape "#ffc45e" "M194 250V222Q204 204 214 222V250Z"
  shape "#b8384f" "M174 290H234V400L204 378L174 400Z"
  shape "#ffd166" "M204 312L219 335L204 358L189 335Z"
  line "#2a1c3a" 5 "M166 290H242"
}

gatehouse() {
  masonry -130 230 260 320 "#4c4c88"
  both_sides tower
  shape "#241a3c" "M-88 550V410A88 88 0 0 1 88 410V550Z" "stroke='#7878b4' stroke-width='20'"
  shape "#7a4a3c" "M-78 550V410A78 78 0 0 1 78 410V550Z"
  both_sides line "#4a2c30" 3 "M0 333V550M26 338V550M52 354V550"
  line "#2a1c3a" 9 "M-74 420H74M-74 505H74"
  both_sides oval none 14 466 8 8 "stroke='#ffd166' stroke-width='3'"
  both_sides at 124 430 100 torch
}

moon() { glow "#b0c0ff" 0 0 300 55 && oval "#f4f4e6" 0 0 50 && oval "#dcdcd8" -14 -12 11 && oval "#dcdcd8" 18 14 8; }

gate() {
  ramp sky "#080a28" "#1c2460" "#4a4a94"
  ramp damp "#14103000" "#14103099"
  echo "<pattern id='bricks' width='112' height='56' patternUnits='userSpaceOnUse'>"
  line "#1c1840" 2 "M0 1H112M0 29H112M1 1V29M57 1V29M29 29V56M85 29V56" "opacity='.4'"
  box white 4 4 50 22 3 "opacity='.05'" && box black 32 32 50 22 3 "opacity='.07'"
  echo "</pattern>"
  box "url(#sky)" 0 0 1920 540
  stars 220 330
  at 330 130 90 moon
  strew 6 0 90 1920 220 90 160 cloud "#6068b0"
  ridge "#262a64" 400 110 200 280
  strew 60 0 370 1920 400 40 75 fir "#181a48"
  masonry 0 360 1920 180 "#42427c"
  ground "#35486a" "#222c52" "#62608c" "#4e4c7a"
  shape "#62608c" "M870 548H1050L1100 580H820Z"
  at 960 0 100 gatehouse
  glow "#ff9a3c" 960 596 400 50 80
  strew 4 20 540 200 556 110 170 fir "#14163c"
  strew 5 1600 540 1920 556 110 170 fir "#14163c"
  at 440 562 100 lamp_post
  foreground "#ffd166"
}

# pillar HEIGHT
pillar() {
  shape "#4f6a8c" "M-30 0V-$1l16-14l14 12l12-20l18 16V0Z"
  shape "#1a2448" "M12 0V-$(($1 + 22))l18 16V0Z" "opacity='.45'"
  line "#2c3c62" 3 "M-16-20V-$(($1 - 10))M0-20V-$(($1 - 16))"
  line "#3fa08c" 5 "M-30-$(($1 * 4 / 5))q34 0 60 $(($1 / 5))m0 $(($1 / 6))q-24 $(($1 / 6))-60 $(($1 / 5))"
  box "#5c789a" -40 -20 80 24 4
}

belfry() {
  glow "#8ff0e0" 0 -110 200 45
  shape "#4f6a8c" "M-92 0V-150A92 92 0 0 1 92-150V0H62V-150A62 62 0 0 0-62-150V0Z"
  both_sides line "#2c3c62" 3 "M62-50H92M62-100H92M62-150H92M44-194L65-215M0-212V-242"
  line "#2a1c3a" 5 "M0-212V-170M0-110V-40"
  shape "#e5b14a" "M0-180Q28-178 30-140Q31-118 42-106H-42Q-31-118-30-140Q-28-178 0-180Z"
  line "#fff0b0" 4 "M-19-130Q-20-160-8-168"
  oval "#a8752f" 0 -102 8
  box "#5c789a" -108 -12 216 20 4
}

toadstool() {
  glow "#5fe8d0" 0 -16 50 55
  box "#cfeee8" -3 -16 6 17 2
  shape "#5fe8d0" "M-15-14Q0-38 15-14Z"
}

ruins() {
  ramp sky "#0a0826" "#241a5c" "#3c5a8c" "#5aa0a8"
  ramp mist "#6ab8b800" "#6ab8b888"
  box "url(#sky)" 0 0 1920 540
  stars 240 340
  at 1400 230 260 moon
  strew 7 0 150 1920 330 110 190 cloud "#40407c"
  ridge "#2c3c70" 530 130 230 300
  strew 70 0 500 1920 530 45 90 fir "#24345e"
  box "url(#mist)" 0 380 1920 160
  strew 16 0 524 1920 536 70 130 fir "#182448"
  ground "#2c5468" "#1a3050" "#4c6484" "#3c5274"
  local spot
  for spot in 150/250 380/130 1000/90 1180/210 1640/150 1820/290; do
    at "${spot%/*}" 552 100 pillar "${spot#*/}"
  done
  at 720 556 100 belfry
  strew 12 0 540 1920 562 60 110 toadstool
  strew 14 0 690 1920 820 90 170 toadstool
  foreground "#8ff0e0"
}
