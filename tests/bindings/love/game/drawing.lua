local flipbook, kit = require("flipbook"), require("kit")
local graphics, test, drawn, matches = love.graphics, kit.test, kit.drawn, kit.matches

local player = kit.posed("fx_full_screen", "vignette")
local golden = kit.golden("fx_full_screen", "vignette")
local function draw() player:draw() end

local function screen(paint)
  local pixels
  graphics.clear(0, 0, 0, 1)
  paint()
  graphics.captureScreenshot(function(captured) pixels = captured end)
  graphics.present()
  return pixels
end

test("goldens", function()
  for _, scene in ipairs({
    "fx_full_screen", "fx_sprite", "blend",
    "groups", "group_see_through", "fx_lists",
  }) do
    local posed = kit.posed(scene)
    local markers = posed:getMarkers()
    assert(#markers >= 3)
    for _, marker in ipairs(markers) do
      assert(posed:seek(marker.time))
      matches(drawn(function() posed:draw() end), kit.golden(scene, marker.text))
    end
    posed:release()
  end
end)

test("the screen, and canvases of every kind", function()
  matches(screen(draw), golden)
  matches(drawn(draw, 160, 90, { msaa = 4 }), golden)
  matches(drawn(draw, 80, 45, { dpiscale = 2 }), golden)
  matches(drawn(function() player:draw(0, 0, 80, 45) end, 80, 45, { dpiscale = 2 }), golden)
  local deep = graphics.newCanvas(160, 90, { format = "rgba16f" })
  deep:renderTo(draw)
  matches(drawn(function() graphics.draw(deep) end), golden)
end)

test("a rectangle follows the transform", function()
  matches(drawn(function()
    graphics.translate(10, 4)
    graphics.scale(2)
    player:draw(5, 3, 80, 45)
  end, 200, 120), function(x, y)
    if x < 20 or x >= 180 or y < 10 or y >= 100 then return 0, 0, 0, 0 end
    return golden(x - 20, y - 10)
  end)
  graphics.origin()
  matches(drawn(function()
    graphics.rotate(math.pi / 2)
    player:draw(0, -90, 160, 90)
  end, 90, 160), function(x, y) return golden(y, 89 - x) end)
end)

test("the scissor and the stencil clip it", function()
  local function clipped()
    graphics.clear(0, 0, 1, 1)
    graphics.stencil(function() graphics.rectangle("fill", 0, 0, 100, 90) end)
    graphics.setStencilTest("equal", 1)
    graphics.setScissor(20, 10, 140, 30)
    player:draw()
    graphics.setScissor()
    graphics.setStencilTest()
  end
  local function wanted(x, y)
    if x >= 20 and x < 100 and y >= 10 and y < 40 then return golden(x, y) end
    return 0, 0, 1, 1
  end
  matches(drawn(clipped), wanted)
  matches(screen(clipped), wanted)
end)

test("a sprite blends with the game's picture", function()
  local star = love.image.newImageData("project/art/star.png")
  local width, height = star:getDimensions()
  local over = flipbook.open("project", { offline = true })
  over:playJson("glow", { duration = 1000, bg = "#00000000", tracks = {
    { image = "art/star.png", blend = "multiply", anchor = { 0, 0 }, x = 0, y = 0 } } })
  over:update(0)
  local function paint()
    graphics.clear(0, 1, 0, 1)
    graphics.rectangle("fill", 0, 0, 160, 20)
    over:draw()
  end
  local function wanted(x, y)
    local r, g, b, a = 0, 0, 0, 0
    if x < width and y < height then r, g, b, a = star:getPixel(x, y) end
    local white = y < 20 and 1 or 0
    return white * (r * a + 1 - a), g * a + 1 - a, white * (b * a + 1 - a), 1
  end
  matches(drawn(paint), wanted)
  matches(screen(paint), wanted)
end)

test("a masked group fades as one picture, and its light adds to the game's", function()
  local function bar(x, color, blend)
    return { kind = "rect", size = { 80, 90 }, x = x, color = color, blend = blend }
  end
  local over = flipbook.open("project", { offline = true })
  over:playJson("card", { duration = 1000, bg = "#00000000", tracks = { {
    kind = "group", alpha = 0.5, mask = { kind = "rect", size = { 160, 30 } },
    tracks = { bar(40, "#ffffff"), bar(40, "#ff0000"), bar(120, "#0000ff", "add") } } } })
  over:update(0)
  local function paint()
    graphics.clear(0, 1, 0, 1)
    over:draw()
  end
  local function wanted(x, y)
    if y < 30 or y >= 60 then return 0, 1, 0, 1 end
    if x < 80 then return 0.5, 0.5, 0, 1 end
    return 0, 1, 0.5, 1
  end
  matches(drawn(paint), wanted)
  matches(screen(paint), wanted)
end)

test("LÖVE's state is left as it was, and so is what it draws next", function()
  local image = graphics.newImage("project/art/star.png")
  local shader = graphics.newShader([[
    uniform Image other;
    vec4 effect(vec4 c, Image t, vec2 at, vec2 p) {
      return (Texel(t, at) + Texel(other, at.yx)).bgra * c;
    }
  ]])
  shader:send("other", graphics.newImage("project/art/dusk.png"))
  local function state()
    return {
      { graphics.getColor() }, { graphics.getBlendMode() }, { graphics.getScissor() },
      { graphics.getColorMask() }, { graphics.getStencilTest() }, { graphics.getDepthMode() },
      { graphics.transformPoint(3, 5) }, graphics.getShader(), graphics.getStackDepth(),
      graphics.getCanvas(), graphics.isWireframe(),
    }
  end
  local function scene(between)
    return drawn(function()
      graphics.push("all")
      graphics.setColor(1, 0.5, 0.25, 0.75)
      graphics.setBlendMode("add")
      graphics.setShader(shader)
      graphics.setScissor(0, 0, 300, 80)
      graphics.translate(7, 0)
      graphics.draw(image, 170, 0)
      local before = state()
      between()
      kit.same(state(), before)
      graphics.draw(image, 220, 30)
      graphics.print("after", 180, 60)
      graphics.pop()
    end, 320, 90)
  end
  local plain = scene(function() end)
  local fresh, spare = kit.posed("fx_full_screen", "vignette"), kit.posed("fx_sprite", "blur")
  drawn(function() spare:draw() end)
  matches(scene(function()
    fresh:draw(-7, 0, 160, 90)
    spare:release()
  end), function(x, y)
    if x < 160 and y < 80 then return golden(x, y) end
    return plain:getPixel(x, y)
  end)
end)

test("batched draws keep their order", function()
  matches(drawn(function()
    graphics.rectangle("fill", 0, 0, 40, 40)
    player:draw()
    graphics.rectangle("fill", 100, 0, 60, 90)
  end), function(x, y)
    if x >= 100 then return 1, 1, 1, 1 end
    return golden(x, y)
  end)
end)

test("an idle player, or an empty rectangle, draws nothing", function()
  matches(drawn(function()
    graphics.clear(1, 0, 0, 1)
    flipbook.open("project"):draw()
    player:draw(0, 0, 0, 0)
  end), function() return 1, 0, 0, 1 end)
end)

test("it goes on after the window is made again", function()
  local _, _, flags = love.window.getMode()
  local stale = kit.posed("fx_sprite", "blur")
  stale:draw()
  love.window.setMode(200, 100, flags)
  love.window.setMode(160, 90, flags)
  matches(screen(draw), golden)
  stale:release()
  matches(drawn(draw), golden)
end)
