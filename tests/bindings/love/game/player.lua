local flipbook, kit = require("flipbook"), require("kit")
local test, same, raises = kit.test, kit.same, kit.raises

local function open() return flipbook.open("project", { offline = true }) end

local function kinds(player)
  local list, byKind = {}, {}
  for event in player:events() do list[#list + 1], byKind[event.kind] = event.kind, event end
  return table.concat(list, " "), byKind
end

local function cutscene(player, steps)
  player:playJson("cutscene:test", { steps = steps })
  player:update(0)
end

test("a scene's events", function()
  local player = open()
  local playback = player:playJson("short", { duration = 500, onEnd = { "GO:north|speed=2" } })
  player:update(0)
  assert(player:isBusy())
  same(player:getState().duration, 0.5)
  player:update(0.75)
  local _, events = kinds(player)
  same(events.token, {
    kind = "token", playback = playback, time = 0.5, late = 0.25, skipped = false,
    token = "GO:north|speed=2", verb = "GO", args = { "north", speed = "2" },
  })
  same({ events["end"].id, events["end"].reason }, { "short", "finished" })
  assert(not player:isBusy() and player:poll() == nil)
end)

test("input skips, and pausing holds", function()
  local player = kit.posed("blend", "add")
  player:setPaused(true)
  player:update(1)
  same(player:getState().time, 1.5)
  player:setPaused(false)
  player:input("skip")
  same(select(2, kinds(player))["end"].reason, "skipped")
end)

test("it starts part way, hurries, reloads and rewinds", function()
  local player = open()
  player:play("blend", { from = 1 })
  player:update(0)
  player:setFastForward(4)
  player:update(0.25)
  assert(player:reload() and player:reload({ "art" }))
  player:update(0)
  same(player:getState().time, 2)
  assert(kinds(player):find("reloaded"))
  player:stop()
  assert(not player:seek(1))
  player:play("blend", { rewindSpeed = 2 })
  player:update(0)
  assert(player:getState().rewinding)
end)

test("flags", function()
  local player, flags = open(), { no = false, zero = 0, name = "Ёж", empty = "" }
  for name, value in pairs(flags) do player:setFlag(name, value) end
  same(player:getFlags(), flags)
  same(player:getFlag("no"), false)
  player:setFlag("no", nil)
  same(player:getFlag("no"), nil)
  assert(player:fire("SETFLAG:fired"))
  same(player:getFlag("fired"), true)
end)

test("a cutscene moves the game's actors, and goes on from a snapshot", function()
  local player = open()
  player:setActor("hero", { x = 10, y = 20, facing = "left" })
  player:setMark("door", 110, 20)
  player:setCamera(5, 6, 2)
  cutscene(player, {
    { type = "move", actor = "hero", to = "door", duration = 1000, ease = "linear" },
    { type = "choice", options = { { text = "Ja" }, { text = "Nein" } } },
  })
  player:update(0.25)
  same(player:getStage().actors.hero.x, 35)
  same(player:getStage().camera, { x = 5, y = 6, z = 0, zoom = 2 })
  kinds(player)

  local other = open()
  assert(other:restore(assert(player:save())))
  assert(other:isLocked())
  other:update(5)
  same(select(2, kinds(other)).choice.options, { "Ja", "Nein" })
  same(other:getStage().dialogue.selected, 1)
  kit.drawn(function() other:draw(200, 100, 640, 360) end, 840, 460)
  local found = {}
  for y = 0, 460 do
    local option = other:getOptionAt(520, y)
    if option ~= found[#found] then found[#found + 1] = option end
    assert(not other:getOptionAt(190, y))
  end
  same(found, { 1, 2 })
  assert(not other:choose(3))
  assert(other:choose(2))
  other:update(1)
  local _, events = kinds(other)
  same(events.chosen.text, "Nein")
  same(events.unlock.stage.actors.hero.x, 110)
  same(events.unlock.stage.actors.hero.facing, "right")
  same(other:getTimesPlayed("test"), 1)

  local restored, why = other:restore("rubbish")
  assert(restored == nil and #why > 0)
end)

test("the cast, auto-advance and the backlog", function()
  love.filesystem.createDirectory("cast")
  love.filesystem.write("cast/flipbook.json",
    '{ "cast": { "guard": { "name": "Guard", "color": "#ff0033" } } }')
  local player = flipbook.open("cast", { offline = true })
  player:setAutoAdvance(true, 0.5)
  cutscene(player, {
    { type = "say", speaker = "guard", text = "Ho" },
    { type = "choice", mood = "coy", options = { { text = "Ja" } } },
  })
  local say = select(2, kinds(player)).say
  same({ say.speaker, say.cast, say.color }, { "Guard", "guard", { 1, 0, 0.2, 1 } })
  player:update(0.6) -- two letters take 2 / 45 s to appear, and 0.06 s to read
  same(player:getStage().dialogue.cast, "guard")
  player:update(0.01)
  assert(player:choose(1))
  same(player:getBacklog(), {
    { cutscene = "test", speaker = "Guard", text = "Ho", cast = "guard", color = say.color },
    { cutscene = "test", speaker = "", text = "", mood = "coy", chosen = "Ja" },
  })
  player:clearBacklog()
  same(player:getBacklog(), {})
end)

test("set, a fault in an expression, and the game's own expressions", function()
  local player = open()
  player:setFlag("gold", 12)
  cutscene(player, {
    { type = "set", flag = "gold", to = "gold - 9.5" },
    { type = "end", when = "gold / 0" },
  })
  local _, events = kinds(player)
  same({ events.token.args, events.error.place }, { { "gold", "2.5" }, "steps[1].when" })
  same(player:getFlag("gold"), 2.5)
  same({ player:evaluate("gold * 2") }, { 5 })
  same({ player:evaluate("played('test') > 1") }, { false })
  local value, why = player:evaluate("gold +")
  assert(value == nil and why:find("column"))
end)

test("the game's own steps, from a loop that LuaJIT compiles", function()
  local fields = {
    type = "door", duration = 1000, name = 'a "b"\\\n\1é', text = "12", number = -1.5e-7,
    list = { true, false, {}, { x = "" } },
  }
  local log, updates = {}, 0
  local function withDoor(player)
    player:registerStep("door", {
      start = function(step) log[#log + 1] = step.fields end,
      update = function() updates = updates + 1 end,
      save = function(step) return "at " .. step.elapsed end,
      restore = function(_, saved) log[#log + 1] = saved end,
      finish = function(step) player:setFlag("open", step.duration) end,
    })
    return player
  end
  local player, other = withDoor(open()), withDoor(open())
  cutscene(player, { fields })
  for _ = 1, 500 do player:update(0.001) end
  assert(updates >= 500)
  assert(other:restore(assert(player:save())))
  other:update(1)
  same(log, { fields, "at 0.5" })
  same(other:getFlag("open"), 1)
end)

test("an error in a step reaches the game, and the player lives", function()
  local player = open()
  player:registerStep("bad", { start = function() player:release() end })
  raises("cannot release its own player", cutscene, player, { { type = "bad" } })
  player:update(1)
  assert(not player:isBusy())
end)

test("steps from code, and the game's own dialogue", function()
  local player = open()
  player:beginCutscene("coded")
  player:update(0)
  assert(kinds(player):find("ready"))
  assert(player:runStep({ type = "dialog", id = "shop" }))
  player:update(0)
  same(player:getStage().dialog, "shop")
  assert(not player:save())
  assert(player:finishDialog())
  player:update(0)
  assert(player:runStep({ type = "end" }))
  player:update(0)
  assert(kinds(player):find("unlock"))
end)

test("triggers, a language and styles, from the save folder", function()
  for path, text in pairs({
    ["triggers.json"] = '[{"cutscene": "hi", "on": "zoneEnter", "room": "a", "zone": [0,0,9,9]}]',
    ["cutscenes/hi.json"] = '{"steps": [{"type": "say", "lid": "hi", "text": "Hello"}]}',
    ["strings/de.json"] = '{"hi": "Hallo"}',
  }) do
    love.filesystem.createDirectory(("saved/" .. path):match("^.*/"))
    assert(love.filesystem.write("saved/" .. path, text))
  end
  local player = flipbook.open("saved", { offline = true })
  assert(player:loadTriggers())
  player:setLanguage("de")
  player:setCutsceneStyle({ boxColor = { 0, 1, 0 }, boxAtTop = true })
  player:setSkipStyle({ hideHint = true })
  player:reportRoom("a")
  player:reportPosition(5, 5)
  player:update(0)
  player:update(1)
  same(select(2, kinds(player)).say.text, "Hallo")
  local pixels = kit.drawn(function() player:draw() end, 640, 360)
  same({ pixels:getPixel(400, 50) }, { 0, 1, 0, 1 })
end)

test("mistakes are errors at the game's line, and faults are events", function()
  local player = open()
  raises('cannot open "none.fbpack"', flipbook.open, "none.fbpack")
  raises("this is not a pack", flipbook.open, "main.lua")
  raises("player.lua:", function() player:input("jump") end)
  raises("with a colon", player.update, 0.1)
  raises("must be a number", player.update, player)
  raises("flipbook: ", player.update, player, 0 / 0)
  raises("flipbook: ", player.setVolume, player, "music", -1)
  player:play("blemd")
  player:update(0)
  local _, events = kinds(player)
  assert(events.error.message:find("blend"))
  same(events["end"].reason, "failed")
  player:release()
  player:release()
  raises("has been released", player.poll, player)
end)

test("players are collected at any moment", function()
  local weak = setmetatable({}, { __mode = "v" })
  for i = 1, 4 do
    local player = flipbook.open("game.fbpack")
    player:registerStep("own", { finish = function() player:setFlag("done", true) end })
    player:play("fx_sprite")
    player:update(0)
    player:draw()
    weak[i], kit.keptUntilClosing = player, player
  end
  collectgarbage()
  collectgarbage()
  same(weak, { [4] = kit.keptUntilClosing })
  assert(love.audio.getActiveSourceCount() <= 1) -- the last one's may have run dry
end)
