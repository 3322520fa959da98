-- Where Lighthand's files are, and reading and writing them whole.
local LrFileUtils = import("LrFileUtils")
local LrPathUtils = import("LrPathUtils")
local LrTasks = import("LrTasks")
local Json = require("Json")
local Shell = require("Shell")

local Files = {}

---@param path string
---@param ... string
---@return string
function Files.join(path, ...)
  for _, name in ipairs({ ... }) do
    path = LrPathUtils.child(path, name)
  end
  return path
end

---@param path string
---@return table? data Nil if the file is missing or not a JSON object.
function Files.readJson(path)
  local ok, data = pcall(function()
    return LrFileUtils.exists(path) and Json.decode(LrFileUtils.readFile(path))
  end)
  return ok and type(data) == "table" and data or nil
end

--- On Windows, Lua's own file calls misread a path that is not ASCII, such as a user name with an accent.
---@param path string
---@return boolean
function Files.canWrite(path)
  return not (WIN_ENV and path:find("[\128-\255]"))
end

--- The SDK has no call that writes a file, so every caller needs another way for when this returns false.
---@param path string
---@param text string
---@param mode string?
---@return boolean
function Files.write(path, text, mode)
  local file = Files.canWrite(path) and io.open(path, mode or "wb")
  if not file then
    return false
  end
  local written = file:write(text)
  return file:close() and written and true or false
end

--- What `lighthand setup` left in server.json. Without it, the server is the bundled one.
---@return { command: string[]?, home: string? }
function Files.installation()
  return Files.readJson(Files.join(_PLUGIN.path, "server.json")) or {}
end

local home

--- A path in Lighthand's home folder. Lua cannot read the environment, so it is found beside Adobe's own.
---@param ... string
---@return string
function Files.home(...)
  home = home
    or Files.installation().home
    or Files.join(LrPathUtils.parent(LrPathUtils.parent(LrPathUtils.getStandardFilePath("appData"))), "Lighthand")
  return Files.join(home, ...)
end

--- Makes the home folder and its logs folder, for this user only. Needs a task.
function Files.prepareHome()
  local logs = Files.home("logs")
  if WIN_ENV then
    LrFileUtils.createAllDirectories(logs)
  elseif not LrFileUtils.exists(logs) then
    LrTasks.execute("umask 077; mkdir -p " .. Shell.quote(logs))
  end
end

return Files
