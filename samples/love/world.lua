-- The game itself: a shore, and two people on it. Pixels, with y down.
local flipbook = require("flipbook")

local graphics = love.graphics
local VIEW_WIDTH, VIEW_HEIGHT, ROOM_WIDTH = 1280, 720, 1920
local SIGNS = graphics.newFont(40)

local world = {
  actors = {}, ---@type table<string, flipbook.Actor>
  camera = { x = 0, y = 0, zoom = 1 },
}
local shore ---@type love.Canvas
local sprites = {} ---@type table<string, love.Canvas[]>

---So that this sample needs no files of its own, it draws its art out of the pack, into canvases.
---@param pack string
function world.loadArt(pack)
  local studio = flipbook.open(pack, { offline = true })
  local function film(track, width, height, count, interval)
    studio:stop()
    studio:playJson("art",
      { width = width, height = height, bg = "#00000000", duration = 9000, tracks = { track } })
    local frames = {}
    for i = 1, count do
      studio:update(i == 1 and 0 or interval)
      frames[i] = graphics.newCanvas(width, height)
      frames[i]:renderTo(function() studio:draw() end)
    end
    return frames
  end
  shore = film({ image = "rooms/shore.jpg" }, ROOM_WIDTH, 900, 1)[1]
  for clip in ([[hero_idle_left hero_idle_right hero_idle_up keeper_idle_left keeper_idle_up
                 hero_walk_left hero_walk_right hero_walk_up]]):gmatch("%S+") do
    sprites[clip] = film({ clip = clip }, 112, 168, 6, clip:find("idle") and 0.2 or 0.1)
  end
  studio:release()
end

local function cameraX()
  return math.min(math.max(world.actors.hero.x, VIEW_WIDTH / 2), ROOM_WIDTH - VIEW_WIDTH / 2)
end

---@param x number? # with the next, of the hero
---@param y number?
function world.start(x, y)
  world.actors.hero = { x = x or 300, y = y or 612, facing = "right" }
  world.actors.keeper = { x = 1000, y = 596, facing = "up" }
  world.camera = { x = cameraX(), y = 400, zoom = 1 }
end

---@param dt number
function world.update(dt)
  local function held(key) return love.keyboard.isDown(key) and 1 or 0 end
  local hero, camera = world.actors.hero, world.camera
  local east, south = held("right") - held("left"), held("down") - held("up")
  hero.animation = (east ~= 0 or south ~= 0) and "walk" or "idle"
  if east ~= 0 then hero.facing = east > 0 and "right" or "left" end
  hero.x = math.min(math.max(hero.x + east * 340 * dt, 40), ROOM_WIDTH - 40)
  hero.y = math.min(math.max(hero.y + south * 170 * dt, 572), 660)
  camera.x = camera.x + (cameraX() - camera.x) * (1 - math.exp(-6 * dt))
end

---@param name string
---@param actor flipbook.Actor
local function drawActor(name, actor)
  local animation = actor.animation or "idle"
  local frames = sprites[("%s_%s_%s"):format(name, animation, actor.facing)]
    or sprites[name .. "_idle_left"]
  local frame = math.floor(love.timer.getTime() * (animation == "idle" and 5 or 10)) % #frames + 1
  graphics.setBlendMode("alpha", "premultiplied")
  graphics.draw(frames[frame], actor.x, actor.y, 0, 1, 1, 56, 158)
  graphics.setBlendMode("alpha")
  if actor.emote then
    graphics.printf(actor.emote, SIGNS, actor.x - 50, actor.y - 205, 100, "center")
  end
end

function world.draw()
  local width, height = graphics.getDimensions()
  local scale, camera = math.min(width / VIEW_WIDTH, height / VIEW_HEIGHT), world.camera
  graphics.push("all")
  graphics.setScissor((width - VIEW_WIDTH * scale) / 2, (height - VIEW_HEIGHT * scale) / 2,
    VIEW_WIDTH * scale, VIEW_HEIGHT * scale)
  graphics.translate(width / 2, height / 2)
  graphics.scale(scale * camera.zoom)
  graphics.translate(-camera.x, -camera.y)
  graphics.draw(shore)
  local behind = world.actors.hero.y < world.actors.keeper.y
  for _, name in ipairs(behind and { "hero", "keeper" } or { "keeper", "hero" }) do
    drawActor(name, world.actors[name])
  end
  graphics.pop()
end

return world
