-- The `io` library over the real disk; Lua's own would see only WebAssembly's memory.
local Tasks = require("sim.tasks")

local File = {}
File.__index = File

function File:read(format)
  local rest = self.text:sub(self.at + 1)
  local taken, skipped = rest, 0
  if format ~= "*a" and format ~= "*all" then
    if rest == "" then
      return nil
    elseif format == "*n" then
      taken = rest:match("^%s*[%w.+-]*")
      self.at = self.at + #taken
      return tonumber(taken)
    elseif type(format) == "number" then
      taken = rest:sub(1, format)
    else
      taken, skipped = rest:match("[^\n]*"), 1
    end
  end
  self.at = self.at + #taken + skipped
  return taken
end

function File:lines()
  return function()
    return self:read()
  end
end

function File:seek(whence, offset)
  self.at = ({ set = 0, cur = self.at, ["end"] = #self.text })[whence or "cur"] + (offset or 0)
  return self.at
end

function File:write(...)
  assert(self.path, "attempt to use a closed or read-only file")
  return Tasks.call("Simulator", "writeFile", self.path, table.concat({ ... }), true)
end

function File.flush()
  return true
end
File.setvbuf = File.flush

function File:close()
  self.path = nil
  return true
end

local Io = { close = File.close }

function Io.open(path, mode)
  local kind = (mode or "r"):sub(1, 1)
  if Tasks.call("Simulator", "isUnsafeForIo", path) then
    return nil, path .. ": No such file or directory"
  end
  local result, problem
  if kind == "r" then
    result, problem = Tasks.call("Simulator", "readFile", path)
  else
    result, problem = Tasks.call("Simulator", "writeFile", path, "", kind == "a")
  end
  if not result then
    return nil, problem
  end
  return setmetatable(kind == "r" and { text = result, at = 0 } or { path = path, text = "", at = 0 }, File)
end

function Io.lines(path)
  return assert(Io.open(path)):lines()
end

return Io
