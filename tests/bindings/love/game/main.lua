-- Usage: love game FILE [ARGUMENT...]
-- Runs the tests of that file, and exits with 1 if any fails.
local kit = require("kit")

function love.load(arguments)
  assert(love.filesystem.load(arguments[1] .. ".lua"))(unpack(arguments, 2))
  love.event.quit(kit.failures == 0 and 0 or 1)
end
