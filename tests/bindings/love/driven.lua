-- Plays game.lua, a whole game, by pressing its keys, and watches the player that it opens.
local kit = require("kit")
local flipbook = require("flipbook")

local open, player = flipbook.open, nil
function flipbook.open(path) -- luacheck: ignore 122
  player = open(path, { offline = true })
  return player
end
require("game")

local function brightness()
  local width, height = love.graphics.getDimensions()
  local pixels, sum = kit.drawn(love.draw, width, height), 0
  for x = 0, width - 1 do sum = sum + select(3, pixels:getPixel(x, height / 2)) / width end
  return sum
end

local function pass(seconds)
  for _ = 1, seconds * 20 do love.update(0.05) end
end

function love.run()
  if love.load then love.load({}) end
  pass(3)
  kit.same(player:getState().id, "title")
  assert(brightness() > 0.1)
  love.keypressed("escape")
  pass(1)
  kit.same(player:getFlag("seen_title"), true)
  if love.load then -- the sample has a world too
    function love.keyboard.isDown(key) return key == "right" end -- luacheck: ignore 122
    pass(5)
    kit.same(player:getStage().id, "keeper")
    love.keypressed("f5")
    love.keypressed("escape")
    pass(0.1)
    assert(not player:isLocked())
    love.keypressed("f9")
    assert(player:isLocked() and brightness() > 0.1)
  end
  return function() return 0 end
end
