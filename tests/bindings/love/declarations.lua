-- Usage: luajit declarations.lua FLIPBOOK.LUA
-- Prints C that compiles only if the binding's declarations and constants are those of flipbook.h.
local ffi = require("ffi")

local binding = assert(io.open(arg[1])):read("*a")
local declarations = binding:match("\nlocal DECLARATIONS = %[%[(.-)%]%]")
ffi.cdef(declarations)

local function hold(format, ...)
  local condition = format:format(...)
  print(("_Static_assert(%s, %q);"):format(condition, condition))
end

print("#include <flipbook/flipbook.h>")
for name, body in declarations:gmatch("typedef struct ([%w_]+) (%b{})") do
  print(("struct lua_%s %s;"):format(name, body))
  hold("sizeof(%s) == %d", name, ffi.sizeof(name))
  for field in body:gsub("%(%*([%w_]+)%)%b()", "%1"):gsub("%b[]", ""):gmatch("([%w_]+)[,;]") do
    hold("offsetof(%s, %s) == %d", name, field, ffi.offsetof(name, field))
    hold("__builtin_types_compatible_p(__typeof__(((%s*)0)->%s), "
      .. "__typeof__(((struct lua_%s*)0)->%s))", name, field, name, field)
  end
end
-- C refuses a function that is declared again with another type.
print(declarations:match("\n(typedef void%*.*)"))

local otherNames = { string = "TEXT", love = "PULL" }
for _, list in ipairs({ "EVENT", "END", "PHASE", "ACTION", "FACING", "BUS", "FLAG", "AUDIO" }) do
  for value, name in pairs(loadstring("return " .. binding:match(list .. " = (%b{})"))()) do
    hold("FLIPBOOK_%s_%s == %d", list, otherNames[name] or name:gsub("%u", "_%0"):upper(), value)
  end
end
hold("FLIPBOOK_SECOND == %s", binding:match("local SECOND = (%d+)"))
hold("FLIPBOOK_ERROR_NOT_FOUND == %s", binding:match("local NOT_FOUND = (%d+)"))
