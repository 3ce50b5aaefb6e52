-- Flipbook for LÖVE 11: plays baked video, timelines and cutscenes. MIT licence.
--
--   local player = flipbook.open("game.fbpack")
--   player:play("intro")
--   -- and every frame: player:update(dt), player:poll() until it gives nil, and player:draw()
--
-- Times are seconds. A mistake in your code raises an error. A call that may fail in a sound
-- program returns nil and a message. A fault in a project's files comes as an "error" event.
-- The manual's page is love.md, and flipbook.h describes each call in full.

local ffi = require("ffi")

-- The library calls back into Lua, which LuaJIT forbids under compiled code.
jit.off(true, true)

local flipbook = {}

---- Declarations ----------------------------------------------------------------------------------

-- The part of flipbook.h that is used here. A test holds it to the header.
local DECLARATIONS = [[
typedef struct flipbook_player flipbook_player;
typedef struct flipbook_renderer flipbook_renderer;
typedef struct flipbook_files flipbook_files;
typedef struct flipbook_point { double x, y, z; } flipbook_point;
typedef struct flipbook_error {
  size_t size; int32_t code; const char *file, *place, *message, *text;
} flipbook_error;
typedef struct flipbook_options {
  size_t size; const char* root; const flipbook_files* files; const char* language;
  uint64_t memory_budget; int32_t threads, audio, sample_rate; bool offline, stand_ins;
} flipbook_options;
typedef struct flipbook_play_options {
  size_t size; double rewind_speed; int64_t from;
} flipbook_play_options;
typedef struct flipbook_state {
  size_t size; int32_t phase; uint64_t playback; double load_progress; const char* id;
  int64_t time, duration; int32_t stage_width, stage_height; bool paused, rewinding, hint_visible;
  double skip_progress; const char* music; uint64_t late_frames, frame_bytes, peak_frame_bytes;
  bool locked, buffering, has_work, skippable, has_captions; const char* caption; bool looping;
  int64_t loop_from, loop_to;
} flipbook_state;
typedef struct flipbook_marker {
  size_t size; int64_t time; const char* text; bool is_cue;
} flipbook_marker;
typedef struct flipbook_flag {
  size_t size; const char* name; int32_t type; bool boolean; double number; const char* text;
} flipbook_flag;
typedef struct flipbook_actor {
  size_t size; const char* name; flipbook_point at; int32_t facing; const char* animation;
  double transparency; bool hidden; int64_t animation_time; const char* emote; int64_t emote_time;
  const char* prefab;
} flipbook_actor;
typedef struct flipbook_dialogue {
  size_t size; const char *speaker, *text; size_t revealed; const char* portrait;
  size_t option_count; const char* const* options; int32_t selected; const char *cast, *mood;
  uint32_t color;
} flipbook_dialogue;
typedef struct flipbook_line {
  size_t size; const char *cutscene, *speaker, *text, *voice, *chosen, *portrait, *cast, *mood;
  uint32_t color;
} flipbook_line;
typedef struct flipbook_stage {
  size_t size; uint64_t playback; const char* id; int64_t time; bool ended; size_t actor_count;
  const flipbook_actor* const* actors; flipbook_point camera; double zoom, shake_x, shake_y;
  float fade[4], flash[4]; double letterbox; const flipbook_dialogue* dialogue; const char* dialog;
  bool awaits_advance;
} flipbook_stage;
typedef struct flipbook_event {
  size_t size; int32_t kind, reason; uint64_t playback; int64_t time, late;
  const char *id, *token, *verb; size_t arg_count; const char* const* args;
  const char* const* arg_names; bool skipped; const flipbook_error* error;
  const char *speaker, *text, *voice; size_t option_count; const char* const* options;
  int32_t option; const char *actor, *prefab; const flipbook_stage* stage;
  const char *portrait, *cast, *mood; uint32_t color;
} flipbook_event;
typedef struct flipbook_step {
  size_t size; uint64_t id; const char* json; size_t field_count; const char* const* field_names;
  const char* const* field_values; int64_t elapsed, duration; bool skipping, stopped;
} flipbook_step;
typedef struct flipbook_step_type {
  size_t size; const char* name; void* user;
  bool (*start)(void*, const flipbook_step*);
  bool (*update)(void*, const flipbook_step*);
  void (*finish)(void*, const flipbook_step*);
  const char* (*save)(void*, const flipbook_step*);
  void (*restore)(void*, const flipbook_step*, const char*);
} flipbook_step_type;
typedef struct flipbook_skip_style {
  size_t size; bool hide_hint, hide_bar; const char *hint, *font;
  uint32_t hint_color, bar_color, track_color; double scale, right, bottom;
} flipbook_skip_style;
typedef struct flipbook_cutscene_style {
  size_t size; bool hide_dialogue, hide_bars, hide_fades, box_at_top; const char* font;
  uint32_t text_color, box_color, accent_color; double scale;
} flipbook_cutscene_style;
typedef struct flipbook_viewport {
  size_t size; int32_t width, height, x, y; uint32_t framebuffer;
} flipbook_viewport;
typedef void* (*flipbook_gl_loader)(void*, const char*);

const char* flipbook_version(void);
const char* flipbook_status_text(int32_t);
const flipbook_error* flipbook_last_error(const flipbook_player*);
int32_t flipbook_create(const flipbook_options*, flipbook_player**);
int32_t flipbook_open_root(flipbook_player*);
void flipbook_destroy(flipbook_player*);
int32_t flipbook_play(flipbook_player*, const char*, const flipbook_play_options*, uint64_t*);
int32_t flipbook_play_json(flipbook_player*, const char*, const char*,
                           const flipbook_play_options*, uint64_t*);
int32_t flipbook_fire(flipbook_player*, const char*);
int32_t flipbook_update_unscaled(flipbook_player*, int64_t, int64_t);
int32_t flipbook_stop(flipbook_player*);
int32_t flipbook_set_paused(flipbook_player*, bool);
int32_t flipbook_set_fast_forward(flipbook_player*, int32_t);
int32_t flipbook_seek(flipbook_player*, int64_t);
int32_t flipbook_step_frames(flipbook_player*, int32_t);
int32_t flipbook_replay(flipbook_player*, int64_t);
int32_t flipbook_reload(flipbook_player*, const char* const*, size_t);
int32_t flipbook_input(flipbook_player*, int32_t);
const flipbook_event* flipbook_poll(flipbook_player*);
const flipbook_state* flipbook_get_state(const flipbook_player*);
const flipbook_marker* flipbook_marker_at(const flipbook_player*, size_t);
int32_t flipbook_set_flag(flipbook_player*, const flipbook_flag*);
int32_t flipbook_clear_flag(flipbook_player*, const char*);
const flipbook_flag* flipbook_get_flag(const flipbook_player*, const char*);
const flipbook_flag* flipbook_next_flag(const flipbook_player*, const char*);
int32_t flipbook_evaluate(flipbook_player*, const char*, const flipbook_flag**);
int32_t flipbook_set_actor(flipbook_player*, const flipbook_actor*);
int32_t flipbook_set_mark(flipbook_player*, const char*, flipbook_point);
int32_t flipbook_set_camera(flipbook_player*, flipbook_point, double);
int32_t flipbook_clear_world(flipbook_player*);
const flipbook_stage* flipbook_get_stage(const flipbook_player*);
int32_t flipbook_choose(flipbook_player*, int32_t);
int32_t flipbook_option_at(const flipbook_player*, double, double);
int32_t flipbook_finish_dialog(flipbook_player*, const char*);
int32_t flipbook_set_auto_advance(flipbook_player*, bool, int64_t);
int32_t flipbook_get_backlog(flipbook_player*, const flipbook_line* const**, size_t*);
int32_t flipbook_clear_backlog(flipbook_player*);
int32_t flipbook_register_step(flipbook_player*, const flipbook_step_type*);
int32_t flipbook_begin_cutscene(flipbook_player*, const char*, const char*, uint64_t*);
int32_t flipbook_run_step(flipbook_player*, const char*);
int32_t flipbook_load_triggers(flipbook_player*);
int32_t flipbook_report_room(flipbook_player*, const char*);
int32_t flipbook_report_position(flipbook_player*, flipbook_point);
int32_t flipbook_report_event(flipbook_player*, const char*);
uint32_t flipbook_times_played(const flipbook_player*, const char*);
int32_t flipbook_forget_played(flipbook_player*, const char*);
int32_t flipbook_save(flipbook_player*, const char**);
int32_t flipbook_restore(flipbook_player*, const char*);
int32_t flipbook_set_language(flipbook_player*, const char*);
int32_t flipbook_set_captions(flipbook_player*, bool);
int32_t flipbook_set_reduced_flashing(flipbook_player*, bool);
int32_t flipbook_set_memory_budget(flipbook_player*, uint64_t);
int32_t flipbook_set_skip_style(flipbook_player*, const flipbook_skip_style*);
int32_t flipbook_set_cutscene_style(flipbook_player*, const flipbook_cutscene_style*);
int32_t flipbook_set_volume(flipbook_player*, int32_t, double);
int32_t flipbook_pull_audio(flipbook_player*, float*, size_t);
int32_t flipbook_renderer_create(flipbook_gl_loader, void*, flipbook_renderer**);
void flipbook_renderer_destroy(flipbook_renderer*);
void flipbook_renderer_abandon(flipbook_renderer*);
int32_t flipbook_draw(flipbook_renderer*, flipbook_player*, const flipbook_viewport*);
]]

-- LÖVE's own SDL, under names that cannot clash with another module's declarations.
local SDL_DECLARATIONS = [[
void* flipbook_sdl_open_file(const char*, const char*) asm("SDL_RWFromFile");
int flipbook_sdl_close_file(void*) asm("SDL_RWclose");
void* flipbook_sdl_load_object(const char*) asm("SDL_LoadObject");
const char* flipbook_sdl_error(void) asm("SDL_GetError");
void* flipbook_sdl_gl_function(const char*) asm("SDL_GL_GetProcAddress");
void* flipbook_sdl_gl_window(void) asm("SDL_GL_GetCurrentWindow");
uint32_t flipbook_sdl_window_id(void*) asm("SDL_GetWindowID");
]]

if not pcall(ffi.typeof, "flipbook_viewport") then -- a module may be loaded twice
  ffi.cdef(DECLARATIONS .. SDL_DECLARATIONS)
end

---@alias flipbook.EventKind "duck"|"unduck"|"start"|"token"|"hold"|"end"|"error"|"warning"
---| "reloaded"|"lock"|"unlock"|"say"|"choice"|"chosen"|"dialog"|"closeDialog"|"spawn"|"despawn"
---| "ready"|"unknown"
---@alias flipbook.EndReason "finished"|"skipped"|"rewound"|"stopped"|"failed"
---@alias flipbook.Phase "idle"|"loading"|"playing"|"holding"
---@alias flipbook.Action "advance"|"skip"|"skipPress"|"skipRelease"|"up"|"down"
---@alias flipbook.Facing "down"|"up"|"left"|"right"
---@alias flipbook.Bus "music"|"effects"|"voice"
---@alias flipbook.Color number[] # red, green, blue and perhaps alpha, from 0 to 1

-- The names of the header's constants, by their values.
local EVENT = {
  "duck", "unduck", "start", "token", "hold", "end", "error", "warning", "reloaded", "lock",
  "unlock", "say", "choice", "chosen", "dialog", "closeDialog", "spawn", "despawn", "ready",
}
local END = { "finished", "skipped", "rewound", "stopped", "failed" }
local PHASE = { [0] = "idle", "loading", "playing", "holding" }
local ACTION = { "advance", "skip", "skipPress", "skipRelease", "up", "down" }
local FACING = { [0] = "down", "up", "left", "right" }
local BUS = { [0] = "music", "effects", "voice" }
local FLAG = { "boolean", "number", "string" }
local AUDIO = { [0] = "device", "off", "love" }
local NOT_FOUND = 1
local SECOND = 705600000

local IS_WINDOWS = ffi.os == "Windows"
local THIS_FILE = debug.getinfo(1, "S").source

local sdl = IS_WINDOWS and ffi.load("SDL2") or ffi.C
local C ---@type ffi.namespace* # the library, from the first flipbook.open on

---- Values ----------------------------------------------------------------------------------------

---Raises an error at the line of the game that made the call.
---@param format string
local function fail(format, ...)
  local level = 2
  while (debug.getinfo(level, "S") or {}).source == THIS_FILE do level = level + 1 end
  error("flipbook: " .. format:format(...), level)
end

---@generic T
---@param value T
---@param wanted type
---@param what string
---@return T
local function expect(value, wanted, what)
  if type(value) ~= wanted then fail("%s must be a %s, not %s", what, wanted, type(value)) end
  return value
end

---@param names table<integer, string>
---@param name string
---@param what string
---@return integer
local function constant(names, name, what)
  local first = names[0] and 0 or 1
  for value = first, #names do
    if names[value] == name then return value end
  end
  fail('%s must be one of "%s", not "%s"', what, table.concat(names, '", "', first), tostring(name))
  return 0
end

---@param name string
---@param fields table
---@return any
local function struct(name, fields)
  fields.size = ffi.sizeof(name)
  return ffi.new(name, fields)
end

---@return any # a place for a C function's result, at index 0
local function out(ctype) return ffi.new(ctype .. "[1]") end

---@return number
local function number(int64) return tonumber(int64) --[[@as number]] end

---@return number
local function seconds(time) return number(time) / SECOND end

---@param time number
---@return number
local function flicks(time) return math.floor(expect(time, "number", "a time") * SECOND + 0.5) end

---@return string? # nil when it is empty
local function text(pointer)
  return pointer ~= nil and pointer[0] ~= 0 and ffi.string(pointer) or nil
end

---@return string[]
local function texts(pointers, count)
  local list = {}
  for i = 1, number(count) do list[i] = ffi.string(pointers[i - 1]) end
  return list
end

---@param x number
---@param y number
---@param z number?
local function point(x, y, z)
  return ffi.new("flipbook_point", expect(x, "number", "x"), expect(y, "number", "y"), z or 0)
end

---@param color flipbook.Color?
---@return number # 0xRRGGBBAA, where 0 would ask for the default
local function rgba(color)
  if not color then return 0 end
  local packed = 0
  for i = 1, 4 do
    packed = packed * 256 + math.floor(math.min(math.max(color[i] or 1, 0), 1) * 255 + 0.5)
  end
  return packed == 0 and 0x100 or packed
end

---An empty table is an empty list, except at the top.
---@param value any
---@param nested boolean?
---@return string
local function toJson(value, nested)
  if type(value) == "boolean" then return tostring(value) end
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "string" then
    local function escape(letter) return ("\\u%04x"):format(letter:byte()) end
    return '"' .. value:gsub('[%z\1-\31"\\]', escape) .. '"'
  end
  if type(value) ~= "table" then fail("a %s cannot be part of a scene or a step", type(value)) end
  local parts = {}
  if value[1] ~= nil or (nested and next(value) == nil) then
    for i, item in ipairs(value) do parts[i] = toJson(item, true) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = toJson(tostring(key)) .. ":" .. toJson(item, true)
  end
  table.sort(parts) -- a snapshot knows its scene by this text
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param document string|table
---@return string
local function asJson(document)
  if type(document) == "string" then return document end
  return toJson(expect(document, "table", "a scene or step that is not JSON text"))
end

local JSON_ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

---Reads only what the library writes: valid JSON, where \u stands for control characters alone.
---@param json string
---@param at integer
---@return any value
---@return integer after
local function fromJson(json, at)
  at = json:match("^[%s,:]*()", at)
  local first = json:sub(at, at)
  if first == '"' then
    local parts = {}
    while true do
      local plain, stop, letter, after = json:match('^([^"\\]*)(.)(.?)()', at + 1)
      parts[#parts + 1] = plain
      if stop == '"' then return table.concat(parts), after - #letter end
      parts[#parts + 1] = letter == "u" and string.char(tonumber(json:sub(after, after + 3), 16))
        or JSON_ESCAPES[letter] or letter
      at = letter == "u" and after + 3 or after - 1
    end
  elseif first == "{" or first == "[" then
    local items, count = {}, 0
    at = at + 1
    while not json:match("^%s*[]}]", at) do
      count = count + 1
      local key = count
      if first == "{" then key, at = fromJson(json, at) end
      items[key], at = fromJson(json, at)
    end
    return items, json:match("^%s*.()", at)
  end
  local word, after = json:match("^([%w.+-]+)()", at)
  if word == "true" or word == "false" then return word == "true", after end
  return tonumber(word), after
end

---- Finding the library ---------------------------------------------------------------------------

local LIBRARY = IS_WINDOWS and "flipbook.dll" or "libflipbook.so"

---@param path string
---@return string # with its last slash; empty for none
local function folderOf(path) return path:match("^.*[/\\]") or "" end

---Lua's own io would take the path in Windows' local code page.
---@param path string
---@return boolean
local function isOnDisk(path)
  local file = sdl.flipbook_sdl_open_file(path, "rb")
  if file == nil then return false end
  pcall(function() sdl.flipbook_sdl_close_file(file) end) -- SDL before 2.0.10 lacks it
  return true
end

---The system loads only real files, so one inside a .love goes to the save folder. Its place there
---is named by its content, so that no update rewrites a file that a running game has loaded.
---@param path string # in love.filesystem
---@return string # on disk
local function unpackLibrary(path)
  local files = love.filesystem
  local bytes = assert(files.read(path))
  local name = love.data.encode("string", "hex", love.data.hash("md5", bytes)) --[[@as string]]
  local copy = ("flipbook-library/%s/%s"):format(name, LIBRARY)
  if files.read(copy) ~= bytes then
    for _, old in ipairs(files.getDirectoryItems("flipbook-library")) do
      files.remove(("flipbook-library/%s/%s"):format(old, LIBRARY))
      files.remove("flipbook-library/" .. old)
    end
    files.createDirectory("flipbook-library/" .. name)
    local written, why = files.write(copy, bytes)
    if not written then fail("cannot unpack %s into the save folder: %s", LIBRARY, why) end
  end
  return files.getSaveDirectory() .. "/" .. copy
end

---@return string? path
---@return string[] tried
local function findLibrary()
  local files = love.filesystem
  local here, tried = folderOf((THIS_FILE:gsub("^@", ""))), {}
  for _, path in ipairs({ here .. LIBRARY, LIBRARY }) do
    if files.getInfo(path, "file") then
      local real = files.getRealDirectory(path) .. "/" .. path
      return isOnDisk(real) and real or unpackLibrary(path), tried
    end
  end
  local source = files.getSource()
  local folders = {
    files.getSourceBaseDirectory() .. "/",
    source .. "/../", -- the same, unless the game was run as "love ."
    ---@diagnostic disable-next-line: undefined-field
    folderOf(files.getExecutablePath()), -- luacheck: ignore 143
  }
  if here ~= "" and not files.getInfo(here) then -- it came by package.path, perhaps from a bundle
    table.insert(folders, 1, here)
    table.insert(folders, here .. (IS_WINDOWS and "../../../bin/" or "../../../lib/"))
  end
  for _, folder in ipairs(folders) do
    if isOnDisk(folder .. LIBRARY) then return folder .. LIBRARY, tried end
    if not folder:find("/../", 1, true) then tried[#tried + 1] = folder end
  end
  return nil, tried
end

---@return ffi.namespace*
local function loadLibrary()
  local found, tried = findLibrary()
  local path = found or LIBRARY
  -- SDL takes any script on Windows, and keeps the library loaded for as long as LÖVE runs.
  if sdl.flipbook_sdl_load_object(IS_WINDOWS and (path:gsub("/", "\\")) or path) == nil then
    local why = ffi.string(sdl.flipbook_sdl_error())
    if found then fail("%s", why) end
    fail("cannot find %s. Put it beside main.lua or flipbook.lua, in %s, or on the system's path."
      .. "\n(%s)", LIBRARY, table.concat(tried, " or "), why)
  end
  local library = ffi.load(IS_WINDOWS and LIBRARY or path)
  -- Later releases keep all that earlier ones have, so only an older one can be wrong.
  for name in DECLARATIONS:gmatch("([%w_]+)%([%w]") do
    if not pcall(function() return library[name] end) then
      fail("%s does not go with this flipbook.lua: it lacks %s. Take both from one release.",
        path, name)
    end
  end
  return library
end

---- Sound -----------------------------------------------------------------------------------------

-- Runs in a love.thread, so that a long frame leaves no gap. It keeps a source's queue short, and
-- lengthens it only if the sound device keeps emptying it.
local FEEDER = [[
local source, stop, pull, player = ...
local ffi, sound, timer = require("ffi"), require("love.sound"), require("love.timer")
require("love.audio")
pull = ffi.cast("int32_t (**)(void*, float*, size_t)", pull)[0]
player = ffi.cast("void**", player)[0]

local FRAMES, BUFFERS = 480, source:getFreeBufferCount()
local floats = ffi.new("float[?]", 2 * FRAMES)
local block, silence = sound.newSoundData(FRAMES, 48000), sound.newSoundData(FRAMES, 48000)
local samples = ffi.cast("int16_t*", block:getPointer())
local depth, lastDry = math.min(6, BUFFERS), -math.huge
repeat
  local queued = BUFFERS - source:getFreeBufferCount()
  if queued == 0 then
    if timer.getTime() - lastDry < 1 then depth = math.min(depth + 2, BUFFERS) end
    lastDry = timer.getTime()
    for _ = 1, depth do source:queue(silence) end
  elseif queued < depth and pull(player, floats, FRAMES) == 0 then
    for i = 0, 2 * FRAMES - 1 do samples[i] = math.min(math.max(floats[i], -1), 1) * 32767 end
    source:queue(block)
  end
until stop:demand(0.003)
]]

---@class (private) flipbook.Speaker
---@field source love.Source
---@field thread love.Thread
---@field stop love.Channel

---@return flipbook.Speaker
local function startSpeaker(handle)
  local threads = love.thread or require("love.thread")
  local function address(pointer) -- as a string, which can go to another thread
    return ffi.string(ffi.new("void*[1]", ffi.cast("void*", pointer)), ffi.sizeof("void*"))
  end
  local speaker = {
    source = love.audio.newQueueableSource(48000, 16, 2, 24),
    thread = threads.newThread(love.filesystem.newFileData(FEEDER, "flipbook's sound")),
    stop = threads.newChannel(),
  }
  local pull = address(C.flipbook_pull_audio)
  speaker.thread:start(speaker.source, speaker.stop, pull, address(handle))
  return speaker
end

---@param speaker flipbook.Speaker
local function stopSpeaker(speaker)
  speaker.stop:push(true)
  speaker.thread:wait()
  speaker.source:stop()
end

---- Drawing ---------------------------------------------------------------------------------------
-- The library paints into a canvas of ours, and LÖVE draws that, with its own transform, scissor
-- and stencil. LÖVE's target is never switched, since that would discard its stencil.

local GL = {
  COLOR = 0x1800, COLOR_ATTACHMENT0 = 0x8CE0, COLOR_BUFFER_BIT = 0x4000, NEAREST = 0x2600,
  DRAW_FRAMEBUFFER = 0x8CA9, DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
  READ_FRAMEBUFFER = 0x8CA8, READ_FRAMEBUFFER_BINDING = 0x8CAA,
  TEXTURE_2D = 0x0DE1, TEXTURE_BINDING_2D = 0x8069,
}

local GL_FUNCTIONS = {}
for name, signature in pairs({
  BindFramebuffer = "void (__stdcall*)(unsigned, unsigned)",
  BlitFramebuffer = "void (__stdcall*)(int, int, int, int, int, int, int, int, unsigned, unsigned)",
  ClearBufferfv = "void (__stdcall*)(unsigned, int, const float*)",
  DeleteFramebuffers = "void (__stdcall*)(int, const unsigned*)",
  FramebufferTexture2D = "void (__stdcall*)(unsigned, unsigned, unsigned, unsigned, int)",
  GenFramebuffers = "void (__stdcall*)(int, unsigned*)",
  GetError = "unsigned (__stdcall*)(void)",
  GetIntegerv = "void (__stdcall*)(unsigned, int*)",
}) do
  GL_FUNCTIONS[name] = ffi.typeof(signature)
end

-- The library multiplies by alpha before gamma is taken off, and a gamma-correct game after.
local GAMMA_SHADER = [[
vec4 effect(vec4 color, Image picture, vec2 at, vec2 pixel) {
  vec4 texel = linearToGammaPrecise(Texel(picture, at));
  float alpha = max(texel.a, 0.001);
  return vec4(gammaToLinearPrecise(texel.rgb / alpha) * alpha, texel.a);
}
]]

---@class (private) flipbook.Easel # all that lives in one GL context
---@field context integer
---@field gl table<string, function>
---@field renderer ffi.cdata*
---@field framebuffer any
---@field canvas love.Canvas?
---@field shader love.Shader?

---love.window.setMode makes a new window, and a new context with it.
---@return integer # 0 for none
local function currentContext()
  local window = sdl.flipbook_sdl_gl_window()
  return window ~= nil and sdl.flipbook_sdl_window_id(window) or 0
end

---@return flipbook.Easel
local function newEasel()
  local loader = ffi.cast("flipbook_gl_loader", function(_, name)
    return sdl.flipbook_sdl_gl_function(name)
  end) --[[@as ffi.cb*]]
  local renderer, api, version = out("flipbook_renderer*"), love.graphics.getRendererInfo()
  local made = api == "OpenGL" and C.flipbook_renderer_create(loader, nil, renderer) == 0
  loader:free()
  if not made then fail("drawing needs OpenGL 3.3, but LÖVE runs on %s %s", api, version) end

  local easel = {
    context = currentContext(), gl = {}, renderer = renderer[0], framebuffer = out("unsigned"),
    shader = love.graphics.isGammaCorrect() and love.graphics.newShader(GAMMA_SHADER) or nil,
  }
  for name, ctype in pairs(GL_FUNCTIONS) do
    easel.gl[name] = ffi.cast(ctype, sdl.flipbook_sdl_gl_function("gl" .. name))
  end
  easel.gl.GenFramebuffers(1, easel.framebuffer)
  return easel
end

---@param easel flipbook.Easel
local function freeEasel(easel)
  if easel.context ~= currentContext() then return C.flipbook_renderer_abandon(easel.renderer) end
  easel.gl.DeleteFramebuffers(1, easel.framebuffer)
  C.flipbook_renderer_destroy(easel.renderer)
end

---@class (private) flipbook.Target
---@field width integer # in pixels, as is the next
---@field height integer
---@field scale number # pixels to a unit
---@field isScreen boolean
---@field isPlain boolean # it has the format of our canvas

---@return flipbook.Target
local function currentTarget()
  local graphics = love.graphics
  local canvas, mipmap = graphics.getCanvas(), 1 ---@type any, integer
  if type(canvas) == "table" then -- with layers, mipmaps or a depth buffer
    local first = canvas[1] or { canvas.depthstencil }
    canvas, mipmap = first[1], first.mipmap or 1
  end
  if not canvas then
    local width, height = graphics.getPixelDimensions()
    local scale = graphics.getDPIScale()
    return { width = width, height = height, scale = scale, isScreen = true, isPlain = true }
  end
  local format = canvas:getFormat()
  return {
    width = canvas:getPixelWidth(mipmap), height = canvas:getPixelHeight(mipmap),
    scale = canvas:getDPIScale(), isScreen = false,
    isPlain = format == "normal" or format == (graphics.isGammaCorrect() and "srgba8" or "rgba8"),
  }
end

---@class (private) flipbook.Placement
---@field width integer # of our canvas, as is the next
---@field height integer
---@field transform love.Transform # from its pixels, top row first, to LÖVE's units on the target
---@field left integer? # with the next, its pixel of the target, unless it is turned or mirrored
---@field top integer?

---Where a rectangle lands under the current transform; without one, on all of the target.
---@param target flipbook.Target
---@return flipbook.Placement
local function place(target, x, y, width, height)
  local function round(value) return math.floor(value + 0.5) end
  local function pixel(across, down)
    if not x then return across * target.width, down * target.height end
    local px, py = love.graphics.transformPoint(x + across * width, y + down * height)
    return px * target.scale, py * target.scale
  end
  local left, top = pixel(0, 0)
  local right, rightY = pixel(1, 0)
  local bottomX, bottom = pixel(0, 1)
  local upright = rightY == top and bottomX == left and right > left and bottom > top
  if upright then
    left, top, right, bottom = round(left), round(top), round(right), round(bottom)
    rightY, bottomX = top, left
  end
  local ax, ay, bx, by = right - left, rightY - top, bottomX - left, bottom - top
  local w, h = round(math.sqrt(ax * ax + ay * ay)), round(math.sqrt(bx * bx + by * by))
  local largest = math.max(4096, target.width, target.height)
  if math.max(w, h) > largest then -- zoomed far in
    w, h, upright = round(w * largest / math.max(w, h)), round(h * largest / math.max(w, h)), false
  end
  local s = target.scale
  local transform = (love.math or require("love.math")).newTransform():setMatrix(
    ax / w / s, bx / h / s, 0, left / s, ay / w / s, by / h / s, 0, top / s, 0, 0, 1, 0, 0, 0, 0, 1)
  return {
    width = w, height = h, transform = transform,
    left = upright and left or nil, top = upright and top or nil,
  }
end

---Readies our canvas for painting. Where it can, it starts as a copy of what it will cover, so that
---a sprite's add, multiply or screen acts on the game's picture. Else it starts transparent.
---@param easel flipbook.Easel
---@param target flipbook.Target
---@param at flipbook.Placement
---@return boolean copied
local function prime(easel, target, at)
  local graphics, gl = love.graphics, easel.gl
  local function integer(name)
    local value = out("int")
    gl.GetIntegerv(name, value)
    return value[0]
  end
  graphics.push("all")
  graphics.setScissor()
  graphics.setColorMask(true, true, true, true)
  local drawn, read = integer(GL.DRAW_FRAMEBUFFER_BINDING), integer(GL.READ_FRAMEBUFFER_BINDING)

  local canvas, texture = easel.canvas, nil
  if not canvas or canvas:getWidth() ~= at.width or canvas:getHeight() ~= at.height then
    if canvas then canvas:release() end
    easel.canvas = nil
    easel.canvas = graphics.newCanvas(at.width, at.height, { dpiscale = 1 })
    easel.canvas:setFilter("linear", "linear") -- which binds it, and so tells its name
    texture = integer(GL.TEXTURE_BINDING_2D)
  end
  gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, easel.framebuffer[0])
  if texture then
    gl.FramebufferTexture2D(GL.DRAW_FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, texture, 0)
  end

  local copied = false
  if target.isPlain and at.left then
    local top, bottom = at.top, at.top + at.height
    if target.isScreen then top, bottom = target.height - top, target.height - bottom end
    gl.BindFramebuffer(GL.READ_FRAMEBUFFER, drawn)
    gl.GetError()
    gl.BlitFramebuffer(at.left, bottom, at.left + at.width, top, 0, 0, at.width, at.height,
      GL.COLOR_BUFFER_BIT, GL.NEAREST)
    copied = gl.GetError() == 0 -- a driver may refuse a multisampled target
    gl.BindFramebuffer(GL.READ_FRAMEBUFFER, read)
  end
  if not copied then gl.ClearBufferfv(GL.COLOR, 0, ffi.new("float[4]")) end
  gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, drawn)
  graphics.pop()
  return copied
end

---@param easel flipbook.Easel
---@param at flipbook.Placement
---@param copied boolean
local function present(easel, at, copied)
  local graphics = love.graphics
  graphics.push("all")
  graphics.replaceTransform(at.transform)
  graphics.setColor(1, 1, 1, 1)
  graphics.setBlendMode(copied and "replace" or "alpha", "premultiplied")
  graphics.setShader()
  if easel.shader and not copied then graphics.setShader(easel.shader) end
  graphics.setDepthMode()
  graphics.setWireframe(false)
  graphics.draw(easel.canvas, 0, at.height, 0, 1, -1)
  graphics.flushBatch()
  graphics.pop()
end

---- What a player gives ---------------------------------------------------------------------------

---@class flipbook.Actor
---@field x number # pixels of your world, with y down
---@field y number
---@field z number?
---@field facing flipbook.Facing?
---@field animation string?
---@field opacity number?
---@field hidden boolean?
---@field animationTime number? # only the stage sets this and the next three
---@field emote string?
---@field emoteTime number?
---@field prefab string?

---@class flipbook.Role # how the speaker of a say or a choice appears
---@field cast string? # the key of one who is in the cast
---@field mood string?
---@field color flipbook.Color? # of the name
---@field portrait string? # a path

---@param from any # a C struct with the members of a flipbook.Role
---@param line table
---@return any # that, with them
local function withRole(from, line)
  local function part(unit) return math.floor(from.color / unit) % 256 / 255 end
  line.cast, line.mood, line.portrait = text(from.cast), text(from.mood), text(from.portrait)
  line.color = from.color ~= 0 and { part(2 ^ 24), part(2 ^ 16), part(2 ^ 8), part(1) } or nil
  return line
end

---@class flipbook.Dialogue: flipbook.Role # an open say or choice
---@field speaker string # the name to show
---@field text string
---@field revealed integer # bytes of `text`
---@field options string[] # empty for a say
---@field selected integer?

---@class flipbook.Stage
---@field playback integer
---@field id string
---@field time number
---@field ended boolean # this is how the cutscene left things
---@field actors table<string, flipbook.Actor>
---@field camera { x: number, y: number, z: number, zoom: number } # the middle of the picture
---@field shakeX number # stage pixels: move the picture against them
---@field shakeY number
---@field fade flipbook.Color
---@field flash flipbook.Color
---@field letterbox number # the height of each bar, in stage pixels
---@field dialogue flipbook.Dialogue?
---@field dialog string? # the id of your own dialogue that is open
---@field awaitsAdvance boolean

---@return flipbook.Stage?
local function stageOf(stage)
  if stage == nil then return nil end
  local actors, line, camera = {}, stage.dialogue, stage.camera
  for i = 0, number(stage.actor_count) - 1 do
    local actor = stage.actors[i]
    actors[ffi.string(actor.name)] = {
      x = actor.at.x, y = actor.at.y, z = actor.at.z, facing = FACING[actor.facing],
      animation = text(actor.animation), animationTime = seconds(actor.animation_time),
      opacity = 1 - actor.transparency, hidden = actor.hidden, prefab = text(actor.prefab),
      emote = text(actor.emote), emoteTime = seconds(actor.emote_time),
    }
  end
  local function color(parts) return { parts[0], parts[1], parts[2], parts[3] } end
  return {
    playback = number(stage.playback), id = ffi.string(stage.id), time = seconds(stage.time),
    ended = stage.ended, actors = actors,
    camera = { x = camera.x, y = camera.y, z = camera.z, zoom = stage.zoom },
    shakeX = stage.shake_x, shakeY = stage.shake_y, letterbox = stage.letterbox,
    fade = color(stage.fade), flash = color(stage.flash),
    dialog = text(stage.dialog), awaitsAdvance = stage.awaits_advance,
    dialogue = line ~= nil and withRole(line, {
      speaker = ffi.string(line.speaker), text = ffi.string(line.text),
      revealed = number(line.revealed), options = texts(line.options, line.option_count),
      selected = line.selected > 0 and line.selected or nil,
    }) or nil,
  }
end

---@class flipbook.Event: flipbook.Role # what does not apply to its kind is nil
---@field kind flipbook.EventKind
---@field playback integer
---@field id string? # of the scene or cutscene; for "dialog" and "closeDialog", of your dialogue
---@field time number # when it was due, on that one's clock
---@field late number
---@field reason flipbook.EndReason?
---@field token string? # as written
---@field verb string?
---@field args table<integer|string, string>? # plain ones by number, and name=value by name
---@field skipped boolean? # a skip or a failure fired the token early
---@field message string? # of an "error" or a "warning", ready to print
---@field file string? # with the next, where that was found
---@field place string?
---@field speaker string?
---@field text string?
---@field voice string?
---@field options string[]?
---@field option integer? # "chosen": its place in the file. "closeDialog": the skipBranch
---@field actor string?
---@field prefab string?
---@field stage flipbook.Stage? # "unlock" brings the final one

---@return flipbook.Event
local function eventOf(from)
  local kind = EVENT[from.kind] or "unknown"
  local isLine = kind == "say" or kind == "choice"
  local event = {
    kind = kind, playback = number(from.playback), id = text(from.id), reason = END[from.reason],
    time = seconds(from.time), late = seconds(from.late), speaker = text(from.speaker),
    text = (isLine or kind == "chosen") and ffi.string(from.text) or nil, voice = text(from.voice),
    options = kind == "choice" and texts(from.options, from.option_count) or nil,
    option = (kind == "chosen" or kind == "closeDialog") and from.option or nil,
    actor = text(from.actor), prefab = text(from.prefab), stage = stageOf(from.stage),
  }
  if kind == "token" then
    event.token, event.verb = ffi.string(from.token), ffi.string(from.verb)
    event.skipped, event.args = from.skipped, {}
    for i, value in ipairs(texts(from.args, from.arg_count)) do
      event.args[text(from.arg_names[i - 1]) or i] = value
    end
  elseif from.error ~= nil then
    local fault = from.error
    event.message, event.file, event.place = text(fault.text), text(fault.file), text(fault.place)
  end
  return withRole(from, event)
end

---- The player ------------------------------------------------------------------------------------

---@class (private) flipbook.Parts # what must be freed once the player has been collected
---@field handle ffi.cdata*?
---@field speaker flipbook.Speaker?
---@field easel flipbook.Easel?

---@class flipbook.Player
---@field package parts flipbook.Parts
---@field package guard userdata # frees the parts when it is collected
---@field package stepTypes flipbook.StepType[]
---@field package inStep boolean?
---@field package stepError { [1]: any }?
---@field package stepText string? # what a step has saved, kept until the library has copied it
---@field package placement flipbook.Placement? # of the last draw
local Player = {}
Player.__index = Player

local calling ---@type flipbook.Player? # the one whose call is under way

---@param parts flipbook.Parts
local function freeParts(parts)
  local handle, speaker, easel = parts.handle, parts.speaker, parts.easel
  parts.handle, parts.speaker, parts.easel = nil, nil, nil
  if speaker then stopSpeaker(speaker) end
  if easel then freeEasel(easel) end
  local outer = calling
  calling = nil
  C.flipbook_destroy(handle)
  calling = outer
end

---@param player flipbook.Player
---@return ffi.cdata*
local function handleOf(player)
  if getmetatable(player) ~= Player then fail("call a player's methods with a colon") end
  if not player.parts.handle then fail("this player has been released") end
  return player.parts.handle
end

---@return string
local function explain(handle, status)
  local fault = C.flipbook_last_error(handle)
  return ffi.string(fault ~= nil and fault.text or C.flipbook_status_text(status))
end

---Makes a call that may fail in a sound program, and passes on an error from a step's function.
---@param player flipbook.Player
---@param name string
---@return true?
---@return string?
local function try(player, name, ...)
  local handle, outer = handleOf(player), calling
  calling = player
  local called, status = pcall(C["flipbook_" .. name], handle, ...)
  calling = outer
  if not called then fail("%s", status) end
  if player.stepError and not player.inStep then
    local raised = player.stepError[1]
    player.stepError = nil
    error(raised, 0)
  end
  if status == 0 then return true end
  return nil, explain(handle, status)
end

---Makes a call that fails only by a mistake.
---@param player flipbook.Player
---@param name string
local function call(player, name, ...)
  local done, why = try(player, name, ...)
  if not done then fail("%s", why) end
end

---Where on disk `path` may be. The library takes a path that leads into a .love or a fused game.
---@param path string
---@return string[]
local function rootsOf(path)
  if path:match("^%a?:?[/\\]") then return { path } end
  local files = love.filesystem
  path = path:gsub("^%./", ""):gsub("/+$", ""):gsub("^%.$", "")
  local real = files.getRealDirectory(path .. "/flipbook.json") or files.getRealDirectory(path)
  if not real then
    return {
      files.getSourceBaseDirectory() .. "/" .. path, files.getSource() .. "/../" .. path,
      files.getWorkingDirectory() .. "/" .. path,
    }
  end
  local roots = { real .. "/" .. path }
  if real ~= files.getSource() and real ~= files.getSaveDirectory() then
    -- It is mounted, and LÖVE does not say at which of the path's folders.
    for after in (path .. "/"):gmatch("/()") do
      roots[#roots + 1] = real .. "/" .. path:sub(after --[[@as integer]])
    end
  end
  return roots
end

---@class flipbook.Options
---@field language string? # "pt-BR"; the project's by default
---@field audio "love"|"device"|"off"? # through love.audio, a device of its own, or not at all
---@field memoryBudget number? # bytes of frames, past which clips stream
---@field threads integer? # that decode; one a core by default, and -1 for none
---@field offline boolean? # for tests and capture: waits for loading, and so always does the same
---@field standIns boolean? # draws a cutscene's backdrop and actors too

---Opens a pack or a project's folder, and raises an error if it cannot.
---@param path string # in love.filesystem, beside the game, or elsewhere on disk
---@param options flipbook.Options?
---@return flipbook.Player
function flipbook.open(path, options)
  expect(path, "string", "the path")
  options = expect(options or {}, "table", "the options")
  C = C or loadLibrary()
  local audio = options.audio or (options.offline and "off") or (love.audio and "love") or "device"
  if audio == "love" and (options.offline or not love.audio) then
    fail('audio = "love" needs love.audio, and a player that is not offline')
  end

  local made, why = out("flipbook_player*"), nil
  for _, root in ipairs(rootsOf(path)) do
    local status = C.flipbook_create(struct("flipbook_options", {
      root = root, language = options.language, audio = constant(AUDIO, audio, "audio"),
      memory_budget = options.memoryBudget, threads = options.threads, offline = options.offline,
      stand_ins = options.standIns,
    }), made)
    if status ~= 0 then fail("these options cannot be used: %s", explain(nil, status)) end
    status = C.flipbook_open_root(made[0])
    if status == 0 then break end
    local said = explain(made[0], status)
    if status ~= NOT_FOUND and not said:find("no such file$") then why = why or said end
    C.flipbook_destroy(made[0])
    made[0] = nil
  end
  if made[0] == nil then
    fail('cannot open "%s": %s', path, why or "there is no such pack or project")
  end

  local parts = { handle = made[0], speaker = audio == "love" and startSpeaker(made[0]) or nil }
  -- Userdata is collected newest first, so this goes before the LÖVE objects that it needs.
  local guard = newproxy(true)
  getmetatable(guard).__gc = function() freeParts(parts) end
  return setmetatable({ parts = parts, guard = guard, stepTypes = {} }, Player)
end

---@return string # the library's, as "1.2.3"
function flipbook.getVersion()
  C = C or loadLibrary()
  return ffi.string(C.flipbook_version())
end

---Frees it now, as collecting it would later. Releasing it again does nothing.
function Player:release()
  if self.inStep then fail("a step cannot release its own player") end
  freeParts(self.parts)
end

---- Playing ---------------------------------------------------------------------------------------

---@class flipbook.PlayOptions
---@field from number? # as if sought there first
---@field rewindSpeed number? # from 0.01 to 1000, to play it backwards

---@param options flipbook.PlayOptions?
local function playOptions(options)
  options = expect(options or {}, "table", "the options")
  return struct("flipbook_play_options",
    { from = flicks(options.from or 0), rewind_speed = options.rewindSpeed })
end

---Plays it now, or after all that is queued. One that is missing or broken comes as an "error".
---@param target string # the id of a scene, cutscene or clip, "clip:intro", or a path
---@param options flipbook.PlayOptions?
---@return integer playback # which its events carry
function Player:play(target, options)
  local playback = out("uint64_t")
  call(self, "play", expect(target, "string", "the target"), playOptions(options), playback)
  return number(playback[0])
end

---The same for a scene that is given here. An id such as "cutscene:gate" makes it a cutscene.
---@param id string
---@param document table|string # as its file would be
---@param options flipbook.PlayOptions?
---@return integer playback
function Player:playJson(id, document, options)
  local playback = out("uint64_t")
  call(self, "play_json", id, asJson(document), playOptions(options), playback)
  return number(playback[0])
end

---Call it every frame, also while nothing plays: music and loading follow it.
---@param dt number
---@param unscaled number? # real time, for dialogue and the skip bar, if your game slows its own
function Player:update(dt, unscaled)
  handleOf(self)
  call(self, "update_unscaled", flicks(dt), flicks(unscaled or dt))
  local speaker = self.parts.speaker
  if speaker and not speaker.source:isPlaying() then speaker.source:play() end
end

---Fits the picture to all of the current canvas or the screen, or to a rectangle under the current
---transform. The scissor, stencil and colour mask apply; the colour, shader and blend mode do not.
---@param x number?
---@param y number?
---@param width number?
---@param height number?
function Player:draw(x, y, width, height)
  local handle, parts = handleOf(self), self.parts
  if x and not (y and width and height) then fail("draw takes x, y, width and height, or none") end
  if not love.graphics or currentContext() == 0 then fail("drawing needs a window") end
  if self.inStep then fail("a step cannot draw its own player") end
  love.graphics.flushBatch()
  if parts.easel and parts.easel.context ~= currentContext() then
    freeEasel(parts.easel)
    parts.easel = nil
  end
  local easel, target = parts.easel or newEasel(), currentTarget()
  parts.easel = easel
  local at = place(target, x, y, width, height)
  if not (at.width >= 1 and at.height >= 1) then return end
  self.placement = at

  -- With nothing to show, the library is still called: it compiles the effects of what is loading.
  local isEmpty = C.flipbook_get_state(handle).stage_width == 0
  local copied = not (isEmpty and easel.canvas) and prime(easel, target, at)
  -- What goes wrong here, such as a shader that does not compile, comes as an event.
  C.flipbook_draw(easel.renderer, handle, struct("flipbook_viewport",
    { width = at.width, height = at.height, framebuffer = easel.framebuffer[0] }))
  if not isEmpty then present(easel, at, copied) end
end

---@return flipbook.Event? # the oldest that has not been polled
function Player:poll()
  local event = C.flipbook_poll(handleOf(self))
  return event ~= nil and eventOf(event) or nil
end

---Polls them all: `for event in player:events() do`
---@return fun(): flipbook.Event?
function Player:events()
  return function() return self:poll() end
end

---Any input shows the skip hint. While nothing plays, input is ignored.
---@param action flipbook.Action
function Player:input(action) call(self, "input", constant(ACTION, action, "the action")) end

---Aborts what is loading or playing, firing no token. Clears the queue and the picture.
function Player:stop() call(self, "stop") end

---@param paused boolean
function Player:setPaused(paused) call(self, "set_paused", expect(paused, "boolean", "paused")) end

---@param factor integer # 1 for off, up to 100; 6 is usual
function Player:setFastForward(factor) call(self, "set_fast_forward", factor) end

---Acts on a token as if a cue had fired it.
---@param token string
---@return true?, string?
function Player:fire(token) return try(self, "fire", expect(token, "string", "the token")) end

---Fires nothing. A scene must be playing.
---@param time number
---@return true?, string?
function Player:seek(time) return try(self, "seek", flicks(time)) end

---@param count integer
---@return true?, string?
function Player:stepFrames(count) return try(self, "step_frames", count) end

---Plays the cutscene again up to `time`, at once and unreported.
---@param time number
---@return true?, string?
function Player:replay(time) return try(self, "replay", flicks(time)) end

---Reads what plays again, and goes on at the same time.
---@param changed string[]? # the files and folders whose frames and sounds must not be kept
---@return true?, string?
function Player:reload(changed)
  changed = changed or {}
  return try(self, "reload", ffi.new("const char*[?]", #changed, changed), #changed)
end

---- State and flags -------------------------------------------------------------------------------

---@class flipbook.State
---@field phase flipbook.Phase
---@field playback integer? # that is loading or playing
---@field loadProgress number # 0 to 1
---@field id string? # with the next four, of the scene or cutscene on screen
---@field time number
---@field duration number
---@field stageWidth integer
---@field stageHeight integer
---@field paused boolean
---@field rewinding boolean
---@field locked boolean # a cutscene has control
---@field skippable boolean
---@field hasCaptions boolean
---@field caption string? # the lines that are due now, shown or not
---@field looping boolean # the scene repeats, and `time` with it, until "advance"
---@field loopFrom number # that stretch; both 0 for none
---@field loopTo number
---@field hintVisible boolean
---@field skipProgress number # 0 to 1
---@field music string?
---@field lateFrames integer
---@field frameBytes integer
---@field peakFrameBytes integer

---@return flipbook.State
function Player:getState()
  local state = C.flipbook_get_state(handleOf(self))
  return {
    phase = PHASE[state.phase], playback = state.playback ~= 0 and number(state.playback) or nil,
    loadProgress = state.load_progress, id = text(state.id), time = seconds(state.time),
    duration = seconds(state.duration), stageWidth = state.stage_width,
    stageHeight = state.stage_height, paused = state.paused, rewinding = state.rewinding,
    locked = state.locked, hintVisible = state.hint_visible, skipProgress = state.skip_progress,
    music = text(state.music), lateFrames = number(state.late_frames),
    frameBytes = number(state.frame_bytes), peakFrameBytes = number(state.peak_frame_bytes),
    skippable = state.skippable, hasCaptions = state.has_captions, caption = text(state.caption),
    looping = state.looping, loopFrom = seconds(state.loop_from), loopTo = seconds(state.loop_to),
  }
end

---@return boolean # something is loading, playing or holding
function Player:isBusy() return PHASE[C.flipbook_get_state(handleOf(self)).phase] ~= "idle" end

---@return boolean # a cutscene has control
function Player:isLocked() return C.flipbook_get_state(handleOf(self)).locked end

---The markers and then the cues of the scene on screen. `text` is a name or a token.
---@return { time: number, text: string, isCue: boolean }[]
function Player:getMarkers()
  local markers = {}
  while true do
    local marker = C.flipbook_marker_at(handleOf(self), #markers)
    if marker == nil then return markers end
    markers[#markers + 1] =
      { time = seconds(marker.time), text = ffi.string(marker.text), isCue = marker.is_cue }
  end
end

---@alias flipbook.Flag boolean|number|string

---@return flipbook.Flag
local function valueOf(flag)
  if FLAG[flag.type] == "boolean" then return flag.boolean end
  return FLAG[flag.type] == "number" and flag.number or ffi.string(flag.text)
end

---@param name string
---@param value flipbook.Flag? # nil clears it
function Player:setFlag(name, value)
  expect(name, "string", "a flag's name")
  if value == nil then return call(self, "clear_flag", name) end
  call(self, "set_flag", struct("flipbook_flag", {
    name = name, type = constant(FLAG, type(value), "a flag's type"),
    [type(value) == "string" and "text" or type(value)] = value,
  }))
end

---@param name string
---@return flipbook.Flag?
function Player:getFlag(name)
  local flag = C.flipbook_get_flag(handleOf(self), expect(name, "string", "a flag's name"))
  if flag == nil then return nil end
  return valueOf(flag)
end

---@return table<string, flipbook.Flag>
function Player:getFlags()
  local flags, name = {}, nil
  while true do
    local flag = C.flipbook_next_flag(handleOf(self), name)
    if flag == nil then return flags end
    name = ffi.string(flag.name)
    flags[name] = valueOf(flag)
  end
end

---Reads an expression such as "gold >= 10 and not banned" against the flags and the journal.
---@param expression string
---@return flipbook.Flag?, string?
function Player:evaluate(expression)
  local result = out("const flipbook_flag*")
  local done, why = try(self, "evaluate", expect(expression, "string", "the expression"), result)
  if not done then return nil, why end
  return valueOf(result[0])
end

---One line for your saved game: what plays and is queued, the stage, flags, music, the journal and
---the backlog. It fails only while a cutscene takes its steps from code.
---@return string?, string?
function Player:save()
  local snapshot = out("const char*")
  local saved, why = try(self, "save", snapshot)
  return saved and ffi.string(snapshot[0]), why
end

---Carries on from a snapshot. When it fails, it changes nothing.
---@param snapshot string
---@return true?, string?
function Player:restore(snapshot)
  return try(self, "restore", expect(snapshot, "string", "the snapshot"))
end

---- Cutscenes -------------------------------------------------------------------------------------

---Says where one of your actors is, for the next cutscene to start from.
---@param name string
---@param actor flipbook.Actor
function Player:setActor(name, actor)
  expect(actor, "table", "the actor")
  call(self, "set_actor", struct("flipbook_actor", {
    name = name, at = point(actor.x, actor.y, actor.z), animation = actor.animation,
    facing = constant(FACING, actor.facing or "down", "facing"),
    transparency = 1 - (actor.opacity or 1), hidden = actor.hidden,
  }))
end

---@param name string
---@param x number
---@param y number
---@param z number?
function Player:setMark(name, x, y, z) call(self, "set_mark", name, point(x, y, z)) end

---@param x number # with the next, what is in the middle of the picture
---@param y number
---@param zoom number?
---@param z number?
function Player:setCamera(x, y, zoom, z) call(self, "set_camera", point(x, y, z), zoom or 1) end

---Forgets the actors, the marks and the camera.
function Player:clearWorld() call(self, "clear_world") end

---Copy it into your world after each update unless it has `ended`, and copy that of "unlock" too.
---@return flipbook.Stage? # of the cutscene that plays, else of the last that did
function Player:getStage() return stageOf(C.flipbook_get_stage(handleOf(self))) end

---@param option integer # from 1, among those on offer
---@return true?, string?
function Player:choose(option) return try(self, "choose", option) end

---@param x number # with the next, a point of what you last drew to, as love.mouse gives it
---@param y number
---@return integer? # the option there
function Player:getOptionAt(x, y)
  local handle, at = handleOf(self), self.placement
  local option = at and C.flipbook_option_at(handle, at.transform:inverseTransformPoint(x, y)) or 0
  return option > 0 and option or nil
end

---Your own dialogue system is done.
---@param label string? # for the script to go to
---@return true?, string?
function Player:finishDialog(label) return try(self, "finish_dialog", label) end

---Has each say close by itself, once its text is all there and its voice has ended.
---@param on boolean
---@param delay number? # after those; 1 by default
function Player:setAutoAdvance(on, delay)
  call(self, "set_auto_advance", expect(on, "boolean", "on"), flicks(delay or 1))
end

---@class flipbook.Line: flipbook.Role # a say or a choice that has been shown
---@field cutscene string
---@field speaker string
---@field text string
---@field voice string? # a sound's path
---@field chosen string? # the option that was taken

---It reads the project, to give them in the language of this moment.
---@return flipbook.Line[] # oldest first
function Player:getBacklog()
  local found, count, lines = out("const flipbook_line* const*"), out("size_t"), {}
  call(self, "get_backlog", found, count)
  for i = 1, number(count[0]) do
    local line = found[0][i - 1]
    lines[i] = withRole(line, {
      cutscene = ffi.string(line.cutscene), speaker = ffi.string(line.speaker),
      text = ffi.string(line.text), voice = text(line.voice), chosen = text(line.chosen),
    })
  end
  return lines
end

function Player:clearBacklog() call(self, "clear_backlog") end

---Queues a cutscene that reports "ready" for each step, until it is given { type = "end" }.
---@param id string
---@param document table|string? # as its file would be
---@return integer playback
function Player:beginCutscene(id, document)
  local playback = out("uint64_t")
  call(self, "begin_cutscene", id, document and asJson(document), playback)
  return number(playback[0])
end

---@param step table|string
---@return true?, string?
function Player:runStep(step) return try(self, "run_step", asJson(step)) end

---Reads triggers.json, and has updates start the cutscenes that come due.
---@return true?, string?
function Player:loadTriggers() return try(self, "load_triggers") end

---A new room forgets the position, so report it first.
---@param room string
function Player:reportRoom(room) call(self, "report_room", room) end

---@param x number
---@param y number
---@param z number?
function Player:reportPosition(x, y, z) call(self, "report_position", point(x, y, z)) end

---@param name string
function Player:reportEvent(name) call(self, "report_event", name) end

---@param cutscene string
---@return integer
function Player:getTimesPlayed(cutscene)
  return C.flipbook_times_played(handleOf(self), cutscene)
end

---Lets it be triggered again.
---@param cutscene string? # nil for all
function Player:forgetPlayed(cutscene) call(self, "forget_played", cutscene) end

---- Your own steps --------------------------------------------------------------------------------

---@class flipbook.Step
---@field id integer # names this running of it within its cutscene, across a snapshot too
---@field fields table<string, any> # as in the file
---@field elapsed number
---@field duration number? # without one, it lasts until you say that it is over
---@field skipping boolean # make no sound or show: finish follows with no update
---@field stopped boolean # for finish: the cutscene was stopped under it

---@class flipbook.StepType # its functions may read from the player and change flags
---@field start (fun(step: flipbook.Step): boolean?)? # true when the step is over, as for the next
---@field update (fun(step: flipbook.Step): boolean?)?
---@field finish fun(step: flipbook.Step)? # sets the final state, once for each start
---@field save (fun(step: flipbook.Step): string?)? # text for a snapshot
---@field restore fun(step: flipbook.Step, saved: string)? # given that, in place of a start

---An error must not unwind through the library, so it waits until that has returned.
---@param method string
---@return any
local function runStep(method, user, step, saved)
  local player = calling
  if not player then return nil end
  player.inStep = true
  local ran, result = xpcall(function()
    local given = player.stepTypes[number(ffi.cast("intptr_t", user))][method]({
      id = number(step.id), fields = fromJson(ffi.string(step.json), 1),
      elapsed = seconds(step.elapsed), skipping = step.skipping, stopped = step.stopped,
      duration = step.duration >= 0 and seconds(step.duration) or nil,
    }, saved and ffi.string(saved))
    if method == "save" then player.stepText = expect(given or "", "string", "a step's save") end
    return given
  end, debug.traceback)
  player.inStep = nil
  if ran then return result end
  player.stepError = player.stepError or { result }
  return method ~= "save" -- the step is over
end

-- LuaJIT has room for few callbacks, so all step types share these.
local STEP_CALLBACKS = struct("flipbook_step_type", {
  start = function(user, step) return not not runStep("start", user, step) end,
  update = function(user, step) return not not runStep("update", user, step) end,
  finish = function(user, step) runStep("finish", user, step) end,
  save = function(user, step) return runStep("save", user, step) or nil end,
  restore = function(user, step, saved) runStep("restore", user, step, saved) end,
})

---Call it before a cutscene that uses the step is played or restored.
---@param name string
---@param stepType flipbook.StepType
function Player:registerStep(name, stepType)
  handleOf(self)
  expect(stepType, "table", "the step type")
  local index = #self.stepTypes + 1
  local given = struct("flipbook_step_type", { name = name, user = ffi.cast("void*", index) })
  for _, method in ipairs({ "start", "update", "finish", "save", "restore" }) do
    if stepType[method] then given[method] = STEP_CALLBACKS[method] end
  end
  call(self, "register_step", given)
  self.stepTypes[index] = stepType
end

---- Settings --------------------------------------------------------------------------------------

---@param language string? # nil for the project's
function Player:setLanguage(language) call(self, "set_language", language) end

---@param shown boolean
function Player:setCaptions(shown) call(self, "set_captions", expect(shown, "boolean", "shown")) end

---@param reduced boolean
function Player:setReducedFlashing(reduced)
  call(self, "set_reduced_flashing", expect(reduced, "boolean", "reduced"))
end

---@param bytes number? # of frames, past which clips stream; nil for the default
function Player:setMemoryBudget(bytes) call(self, "set_memory_budget", bytes or 0) end

---@param bus flipbook.Bus
---@param volume number # linear, from 0 to 10; love.audio's volume applies too
function Player:setVolume(bus, volume)
  call(self, "set_volume", constant(BUS, bus, "the bus"), volume)
end

---@class flipbook.SkipStyle
---@field hideHint boolean?
---@field hideBar boolean?
---@field hint string?
---@field font string? # a path in the project
---@field hintColor flipbook.Color?
---@field barColor flipbook.Color?
---@field trackColor flipbook.Color?
---@field scale number?
---@field right number? # with the next, their corner, from 0 to 1 across the stage
---@field bottom number?

---@param style flipbook.SkipStyle
function Player:setSkipStyle(style)
  expect(style, "table", "the style")
  call(self, "set_skip_style", struct("flipbook_skip_style", {
    hide_hint = style.hideHint, hide_bar = style.hideBar, hint = style.hint, font = style.font,
    hint_color = rgba(style.hintColor), bar_color = rgba(style.barColor),
    track_color = rgba(style.trackColor), scale = style.scale, right = style.right,
    bottom = style.bottom,
  }))
end

---@class flipbook.CutsceneStyle
---@field hideDialogue boolean? # these three are for a game that draws its own, from the stage
---@field hideBars boolean?
---@field hideFades boolean?
---@field boxAtTop boolean?
---@field font string? # a path in the project
---@field textColor flipbook.Color?
---@field boxColor flipbook.Color?
---@field accentColor flipbook.Color?
---@field scale number? # 0.1 to 4

---@param style flipbook.CutsceneStyle
function Player:setCutsceneStyle(style)
  expect(style, "table", "the style")
  call(self, "set_cutscene_style", struct("flipbook_cutscene_style", {
    hide_dialogue = style.hideDialogue, hide_bars = style.hideBars, hide_fades = style.hideFades,
    box_at_top = style.boxAtTop, font = style.font, text_color = rgba(style.textColor),
    box_color = rgba(style.boxColor), accent_color = rgba(style.accentColor), scale = style.scale,
  }))
end

return flipbook
