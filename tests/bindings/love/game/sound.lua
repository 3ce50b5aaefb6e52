-- tone.wav has 480 cycles a second, at 0.5 on the left and 0.25 on the right.
local ffi, flipbook, kit = require("ffi"), require("flipbook"), require("kit")

local player = flipbook.open("project")
local heard = assert(io.open(assert(os.getenv("HEARD")), "rb"))

---Plays until 50 ms come out that are the tone at these levels, each cycle of them.
local function hear(left, right)
  local frames, giveUp = 2400, love.timer.getTime() + 60
  heard:seek("set", math.floor(heard:seek("end") / 4) * 4)
  local bytes, steady = "", 0
  while steady < frames do
    assert(love.timer.getTime() < giveUp, "that was never heard")
    love.timer.sleep(0.01)
    player:update(love.timer.step())
    bytes = bytes .. (heard:read("*a") or "")
    while #bytes >= 400 and steady < frames do
      local samples, power = ffi.cast("const int16_t*", bytes), { 0, 0 }
      for i = 0, 199 do power[i % 2 + 1] = power[i % 2 + 1] + (samples[i] / 32768) ^ 2 / 50 end
      local error = math.abs(power[1] ^ 0.5 - left) + math.abs(power[2] ^ 0.5 - right)
      bytes, steady = bytes:sub(401), error < 0.02 and steady + 100 or 0
    end
  end
end

kit.test("sound", function()
  player:playJson("tone", { duration = 600000, tracks = {
    { kind = "audio", src = "tone.wav", loop = true, bus = "music" } } })
  hear(0.5, 0.25)
  love.audio.setVolume(0.5)
  hear(0.25, 0.125)
  love.audio.stop()
  player:setVolume("music", 0.5)
  hear(0.125, 0.0625)
  player:setPaused(true)
  hear(0, 0)
end)

kit.test("the game's own sounds play beside it", function()
  local own = love.audio.newSource("project/tone.wav", "static")
  own:setLooping(true)
  own:play()
  hear(0.25, 0.125)
end)
