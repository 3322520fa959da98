-- Commands for working on the plug-in itself.
local LrFileUtils = import("LrFileUtils")
local LrPathUtils = import("LrPathUtils")
local LrTasks = import("LrTasks")
local Call = require("Call")
local Json = require("Json")
local Tables = require("Tables")

local Developer = {}

-- Lightroom runs these itself; they are not modules.
local SCRIPTS = Tables.setOf({ "Enable", "Info", "Init", "Panel", "Shutdown", "TestMenuItem", "WriteTestMenuItem" })

---@param ... any
---@return table
local function pack(...)
  return { count = select("#", ...), ... }
end

--- The value if JSON can hold it, else its name.
---@param value any
---@return any
local function portable(value)
  local plain = value ~= nil and (type(value) ~= "table" or not getmetatable(value)) and pcall(Json.encode, value)
  if plain then
    return value
  end
  return tostring(value)
end

--- The chunk gets `print` and `_PLUGIN` as its arguments, because Lightroom has no setfenv.
---@param params { code: string, dryRun: boolean? }
---@param call Call
---@return { values: any[], output: string, error: string? }
function Developer.evaluate(params, call)
  local chunk, problem = loadstring("local print, _PLUGIN = ... " .. params.code, "=eval_lua")
  if not chunk or params.dryRun then
    return { values = {}, output = "", error = problem }
  end
  local lines = {}
  local function print(...)
    local words = pack(...)
    for index = 1, words.count do
      words[index] = tostring(words[index])
    end
    lines[#lines + 1] = table.concat(words, "\t", 1, words.count)
  end
  Call.start(call)
  local results, values = pack(LrTasks.pcall(chunk, print, _PLUGIN)), {}
  for index = 2, results[1] and results.count or 0 do
    values[index - 1] = portable(results[index])
  end
  return { values = values, output = table.concat(lines, "\n"), error = not results[1] and tostring(results[2]) or nil }
end

--- In place of `dofile`, which cannot read every path on Windows.
---@param path string
---@return any
local function runFile(path)
  return assert(loadstring(LrFileUtils.readFile(path), "@" .. LrPathUtils.leafName(path)))()
end

--- Copies fresh functions into the module tables in use. All files are read first, so a typo changes nothing.
---@return string[] names
function Developer.reload()
  local names, fresh = {}, {}
  for path in LrFileUtils.files(_PLUGIN.path) do
    local name = LrPathUtils.leafName(path):match("^(%w+)%.lua$")
    if name and not SCRIPTS[name] then
      names[#names + 1], fresh[name] = name, { path = path, inUse = require(name), loaded = runFile(path) }
    end
  end
  local function install(name, loaded)
    for key, value in pairs(loaded) do
      fresh[name].inUse[key] = value
    end
  end
  for name, module in pairs(fresh) do
    install(name, module.loaded)
  end
  -- The dispatch map holds the functions that were in use when it was read.
  install("Actions", runFile(fresh.Actions.path))
  table.sort(names)
  return names
end

return Developer
