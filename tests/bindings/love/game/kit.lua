-- What the tests share.
local kit = { failures = 0 }

function love.errorhandler(message)
  print(debug.traceback(tostring(message)))
  os.exit(1)
end

function kit.test(name, body)
  local passed, why = xpcall(body, debug.traceback)
  print(passed and "passed: " .. name or ("FAILED: %s\n%s"):format(name, why))
  kit.failures = kit.failures + (passed and 0 or 1)
  love.graphics.reset()
end

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = key .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

function kit.same(got, wanted)
  if show(got) ~= show(wanted) or type(got) ~= type(wanted) then
    error(("got %s, not %s"):format(show(got), show(wanted)), 2)
  end
end

function kit.raises(text, ...)
  local ran, why = pcall(...)
  assert(not ran and why:find(text, 1, true), ("no error with %q: %s"):format(text, tostring(why)))
end

---An offline player that stands at a marker of one of the goldens' scenes.
function kit.posed(scene, marker, root)
  local player = require("flipbook").open(root or "project", { offline = true })
  player:play(scene)
  player:update(0)
  for _, found in ipairs(player:getMarkers()) do
    if found.text == marker then player:update(found.time) end
  end
  return player
end

---The pixels of a new canvas, after `draw`.
function kit.drawn(draw, width, height, settings)
  local canvas = love.graphics.newCanvas(width or 160, height or 90, settings or {})
  love.graphics.setCanvas({ canvas, stencil = true })
  draw()
  love.graphics.setCanvas()
  return canvas:newImageData()
end

---Holds each pixel to `wanted(x, y)`, within 3 of 255, wherever that gives one.
function kit.matches(pixels, wanted)
  for y = 0, pixels:getHeight() - 1 do
    for x = 0, pixels:getWidth() - 1 do
      local got = { pixels:getPixel(x, y) }
      for i, value in ipairs({ wanted(x, y) }) do
        if math.abs(got[i] - value) > 3.5 / 255 then
          error(("at %d, %d: got %s, not %s"):format(x, y, show(got), show({ wanted(x, y) })), 2)
        end
      end
    end
  end
end

---A golden's pixels, multiplied by their alpha as a canvas holds them.
function kit.golden(scene, marker)
  local pixels = love.image.newImageData(("golden/%s/%s.png"):format(scene, marker))
  return function(x, y)
    local r, g, b, a = pixels:getPixel(x, y)
    return r * a, g * a, b * a, a
  end
end

return kit
