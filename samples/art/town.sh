#!/usr/bin/env bash
# The town, from above: 30 x 16 tiles of 64 pixels.

# . grass  * flowers  # street  ~ water  = bridge  T tree  L lamp  F fountain  S stall  1-3 houses
town_map=(
  "TTTTTTTTTTTTTTTTTTTTTTT~~~TTTT"
  "T.T..T.*..T...T..T..T..~~~.T.T"
  "T*.....T......*......T.~~~...T"
  ".......................~~~.*.."
  "T......................~~~...."
  "..1..*.2..*.3..*.1..*.T~~~T.2."
  "*.#.L..#.L..#..L.#..L..~~~..#."
  "#######################===####"
  "#######################===####"
  "#######################===####"
  "..*.L.##########L..*...~~~.L.."
  "T.....#S###F##S#....*..~~~..*."
  ".*..T.##########..T....~~~...T"
  "T......*......*......T.~~~.T.."
  "..T..T...T..T...T..*...~~~...T"
  "TT.TT.TTT.TT.TTT.TTT.TT~~~TTTT"
)

cobbles() {
  local i tone tones=("#b99a94" "#ad8e8e" "#c4a59a" "#a88a8c")
  box "#86687c" 0 0 64 64
  for i in 0 1 2 3 4 5; do
    roll tone 0 3
    box "${tones[tone]}" $((i % 2 * 32 + 1 + i / 2 % 2 * 2)) $(((i - i % 2) * 32 / 3 + 1)) 29 19 6
  done
}

# floor TILE COLUMN ROW
floor() {
  local tones=("#56866c" "#528268")
  case $1 in
    [#FS]) cobbles ;;
    '~') box "#3f6aa8" 0 0 64 64 && strew 2 14 12 50 64 60 110 line "#8fb8e0" 2 "M-12 0q6 5 12 0q6 5 12 0" ;;
    =) box "#a8704c" 0 0 64 64 && line "#6b4332" 2 "M1 0V64M17 0V64M33 0V64M49 0V64" ;;
    *) box "${tones[($2 + $3) % 2]}" 0 0 64 64 && strew 2 10 24 54 80 35 55 tuft "#6c9c74" ;;
  esac
  [[ $1 != '*' ]] || strew 5 8 22 56 66 70 100 flower "#f8a0b4" "#3c6a5c"
}

# These stand on the origin, which is the middle of a tile.
tree() {
  oval "#1c2440" 4 18 44 15 "opacity='.35'"
  box "#5b3a3a" -8 -14 16 34 4
  local leaves=("#2f5e58" "#3f7a62" "#62a070") autumn
  roll autumn 0 3
  ((autumn)) || leaves=("#9c4444" "#cc6a44" "#f0a050")
  oval "${leaves[0]}" -22 -26 26 && oval "${leaves[0]}" 22 -26 26 && oval "${leaves[0]}" 0 -50 36
  oval "${leaves[1]}" -18 -36 22 && oval "${leaves[1]}" 4 -56 27 && oval "${leaves[1]}" 20 -34 17
  oval "${leaves[2]}" -8 -64 13 10 && oval "${leaves[2]}" -25 -43 9 7
}

house_window() {
  glow "#ffb347" 66 -30 70 60
  box "#ffd98a" 47 -52 38 40 4 "stroke='#5b3a3a' stroke-width='5'"
  line "#5b3a3a" 3 "M66-52V-12M47-32H85"
  box "#7a4a3c" 42 -10 48 9 2
  strew 5 48 -8 84 -5 55 70 flower "#f8708c" "#3c6a5c"
}

# house ROOF
house() {
  local y x
  box "#1c2440" -104 -60 228 104 12 "opacity='.3'"
  box "#f0d8b8" -108 -90 216 122
  line "#5b3a3a" 7 "M-106-90V30H106V-90M-32-90V30M32-90V30"
  shape "#7a4a3c" "M-22 32V-30Q0-58 22-30V32Z" "stroke='#4a2c30' stroke-width='4'"
  oval "#ffd166" 12 -2 3
  both_sides house_window
  box "#1c2440" -108 -84 216 20 0 "opacity='.25'"
  shape "$1" "M-126-76L-104-190H104L126-76Z" "stroke='#3a2440' stroke-width='4'"
  for y in 0 1 2 3; do
    for ((x = -100 - 4 * y; x < 90 + 4 * y; x += 25 + y)); do
      line "#3a2440" 2 "M$x $((26 * y - 174))q$((12 + y / 2)) 16 $((25 + y)) 0" "opacity='.35'"
    done
  done
  box "#86687c" 52 -216 28 50 3 "stroke='#3a2440' stroke-width='4'"
}

fountain() {
  oval "#1c2440" 4 16 78 44 "opacity='.3'"
  oval "#8c84a8" 0 10 74 44 && oval "#c8c0d8" 0 0 74 42 && oval "#4f8cc8" 0 1 60 32
  oval none 0 3 36 18 "stroke='#a8d8f0' stroke-width='2'"
  box "#c8c0d8" -7 -42 14 46 5 && oval "#e0d8e8" 0 -42 24 9
  both_sides line "#d0f0ff" 3 "M0-46Q8-86 26-56T36 0" "opacity='.8'"
}

stall() {
  local i stripes=("#d8505c" "#fff0dc")
  box "#1c2440" -46 6 102 30 8 "opacity='.3'"
  line "#5b3a3a" 5 "M-44-50V26M44-50V26"
  box "#a8704c" -48 -2 96 28 3
  for i in 0 1 2 3 4 5; do
    oval "#f0b050" $((15 * i - 37)) -4 7
    shape "${stripes[i % 2]}" "M$((16 * i - 48))-72h16L$((18 * i - 36))-38q-9 14-18 0Z"
  done
}

street_lamp() { glow "#ffb347" 0 20 150 45 90 && line "#2a1c3a" 6 "M0 20V-50" && at 0 -84 110 lantern; }

# fixture TILE COLUMN ROW
fixture() {
  case $1 in
    T) at 32 32 110 tree ;;
    L) at 32 32 100 street_lamp ;;
    F) at 0 32 100 fountain ;;
    S) at 32 32 100 stall ;;
    1) at 32 32 100 house "#b8505c" ;;
    2) at 32 32 100 house "#4f64a8" ;;
    3) at 32 32 100 house "#d8904a" ;;
  esac
}

each_tile() {
  local row column
  for row in "${!town_map[@]}"; do
    for column in {0..29}; do
      at $((64 * column)) $((64 * row)) 100 "$1" "${town_map[row]:column:1}" "$column" "$row"
    done
  done
}

town() {
  each_tile floor
  line "#2f5058" 8 "M1472 0V444M1664 0V444M1472 644V1024M1664 644V1024"
  line "#5b3a3a" 10 "M1464 446H1672M1464 640H1672"
  ramp evening "#3a247066" "#5a307033" "#2a1c6066"
  box "url(#evening)" 0 0 1920 1024
  each_tile fixture
}

bun() {
  oval "#e9a24a" 0 0 34 24 "stroke='#3a2036' stroke-width='4'"
  line "#fff0c8" 4 "M-16-8L-10-15M-2-6L4-14M12-5L18-12"
}

# shop_sign WORD: 520 x 300.
shop_sign() {
  line "#3a2036" 7 "M110 0V100M410 0V100"
  box "#7a4a3a" 8 92 504 200 26 "stroke='#3a2036' stroke-width='6'"
  box "#f6e3bd" 26 110 468 164 14
  at 260 96 100 bun
  echo "<text x='260' y='220' text-anchor='middle' font-family='DejaVu Sans' font-weight='bold'
    font-size='84' fill='#7a2f3c'>$1</text>"
}
