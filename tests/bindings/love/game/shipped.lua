-- Each argument is a path that must open, and play.
local kit = require("kit")

love.filesystem.mount("extra.zip", "mount")
for _, root in ipairs({ ... }) do
  kit.test(root, function()
    local player = kit.posed("fx_sprite", "own", root)
    kit.matches(kit.drawn(function() player:draw() end), kit.golden("fx_sprite", "own"))
  end)
end
