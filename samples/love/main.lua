-- A small game that embeds Flipbook. This file is the part to read; world.lua is the game itself.
--
--   love samples/love [PACK]
--
-- Arrows walk and choose, and Enter or a click advances. Holding Enter skips, as Escape does.
-- F5 saves and F9 loads. T plays the title, C the credits, and L changes the language.

-- Your game has its own copy of flipbook.lua. This one also runs where it lies, in a bundle or in
-- Flipbook's source.
local here = love.filesystem.getSource()
local bundle = here .. "/../../../../flipbook/"
package.path = ("%s;%slove/?.lua;%s/../../bindings/love/?.lua"):format(package.path, bundle, here)

local flipbook = require("flipbook")
local world = require("world")

local player ---@type flipbook.Player
local language = "en"

---@param stage flipbook.Stage
local function copyStage(stage)
  for name in pairs(world.actors) do world.actors[name] = stage.actors[name] end
  world.camera = stage.camera
end

local function actOnEvents()
  for event in player:events() do
    if event.verb == "WARPTOROOM" then world.start() end
    if event.stage then copyStage(event.stage) end
    if event.message then print(event.message) end
  end
end

-- A line for the game's own state, and one for all of the player's.
local function save()
  local hero = world.actors.hero
  assert(love.filesystem.write("save", ("%f %f\n%s"):format(hero.x, hero.y, assert(player:save()))))
end

local function load()
  local x, y, snapshot = (love.filesystem.read("save") or ""):match("^(%S+) (%S+)\n(.*)")
  if not snapshot then return print("nothing has been saved") end
  local restored, why = player:restore(snapshot)
  if not restored then return print(why) end
  actOnEvents() -- first, since they end what was playing in the old world
  world.start(tonumber(x), tonumber(y))
end

function love.load(arguments)
  local folder = love.filesystem.getInfo("sample.fbpack") and "" or bundle
  local pack = arguments[1] or folder .. "sample.fbpack"
  world.loadArt(pack)
  world.start()
  player = flipbook.open(pack)
  assert(player:loadTriggers())
  player:play("title")
end

function love.update(dt)
  dt = math.min(dt, 0.1) -- a stall must not be a leap
  if not player:isBusy() then world.update(dt) end
  if not player:isLocked() then
    for name, actor in pairs(world.actors) do player:setActor(name, actor) end
    player:setCamera(world.camera.x, world.camera.y, world.camera.zoom)
    player:reportRoom("shore")
    player:reportPosition(world.actors.hero.x, world.actors.hero.y)
  end
  player:update(dt)
  actOnEvents()
  local stage = player:getStage()
  if stage and not stage.ended then copyStage(stage) end
end

function love.draw()
  if player:getFlag("seen_title") then world.draw() end
  if player:isBusy() then return player:draw() end
  local keys = "Arrows: walk     T: title     C: credits     L: language     F5: save     F9: load"
  love.graphics.printf(keys, 0, 12, love.graphics.getWidth(), "center")
end

function love.keypressed(key)
  if key == "return" then player:input("advance") end
  if key == "return" then player:input("skipPress") end
  if key == "escape" then player:input("skip") end
  if key == "up" or key == "down" then player:input(key) end
  if key:match("^%d$") then player:choose(tonumber(key) or 0) end
  if key == "t" then player:play("title") end
  if key == "c" then player:play("credits") end
  if key == "f5" then save() end
  if key == "f9" then load() end
  if key == "l" then
    language = language == "en" and "de" or "en"
    player:setLanguage(language)
  end
end

function love.keyreleased(key)
  if key == "return" then player:input("skipRelease") end
end

function love.mousepressed(x, y)
  local option = player:getOptionAt(x, y)
  if option then player:choose(option) else player:input("advance") end
end
