-- The plug-in's log, beside the server's. LrLogger's folder varies, so `get_logs` could not find that one.
local LrFileUtils = import("LrFileUtils")
local Files = require("Files")
local Link = require("Link")

local Log = {}

local MAX_BYTES = 1000000
local MAX_UNSAVED_LINES = 200

-- Lines that the plug-in could not write itself, and that the server has yet to.
local unsaved = {}

--- The path of a log, after setting it aside if it has grown large.
---@param name string
---@return string
function Log.path(name)
  local path = Files.home("logs", name .. ".log")
  if LrFileUtils.exists(path) and (LrFileUtils.fileAttributes(path).fileSize or 0) > MAX_BYTES then
    LrFileUtils.delete(path .. ".old")
    LrFileUtils.move(path, path .. ".old")
  end
  return path
end

---@param text string
function Log.write(text)
  local line = os.date("!%Y-%m-%dT%H:%M:%SZ ") .. text:gsub("[\r\n]+", " ") .. "\n"
  if not Files.write(Log.path("plugin"), line, "ab") and #unsaved < MAX_UNSAVED_LINES then
    unsaved[#unsaved + 1] = line
  end
end

---@param link Link
function Log.sendUnsaved(link)
  if #unsaved > 0 then
    local lines = table.concat(unsaved)
    unsaved = {}
    Link.send(link, "POST", "log", lines)
  end
end

return Log
