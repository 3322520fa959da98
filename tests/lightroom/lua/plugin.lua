-- The world that a plug-in's scripts see, and the entry points through which the simulator runs them.
local Imports = require("sim.imports")
local Observables = require("sim.observables")
local Tasks = require("sim.tasks")
local Views = require("sim.views")

local GLOBALS = "assert error getmetatable ipairs next pairs pcall rawequal rawget rawset select setmetatable "
  .. "tonumber tostring type unpack _VERSION math string"

local ESCAPES = { n = "\n", r = "\r", ["."] = "…", ["^"] = "^", ["'"] = "’", ["["] = "“", ["]"] = "”" }

local Entries = { resume = Tasks.resume }
local world, initTasks, manager

local function pick(from, names)
  local picked = {}
  for name in names:gmatch("%S+") do
    picked[name] = from[name]
  end
  return picked
end

local function LOC(text, ...)
  local args = { ... }
  return (
    text:gsub("^%$%$%$/[^=]*=", ""):gsub("%^(.)", function(code)
      return tonumber(code) and tostring(args[tonumber(code)]) or ESCAPES[code]
    end)
  )
end

local function compile(path, env)
  local text = assert(Tasks.call("Simulator", "readFile", path))
  return setfenv(assert(loadstring(text, "@" .. path:match("[^/\\]*$"))), env)
end

-- Through pcall, because a script that is being loaded cannot yield.
local function runFile(path, env)
  local ok, result = pcall(compile(path, env))
  if not ok then
    error(result, 0)
  end
  return result
end

local function starter(onError)
  return function(fn)
    local task = Tasks.start(fn, onError)
    if initTasks then
      initTasks[#initTasks + 1] = task
    end
  end
end
Imports.LrTasks.startAsyncTask = starter(Tasks.showError)
Imports.LrTasks.startAsyncTaskWithoutErrorHandler = starter(nil)

local function platform(env)
  local isMac = Tasks.call("Simulator", "isMac")
  env.LOC, env.MAC_ENV, env.WIN_ENV = LOC, isMac or nil, not isMac or nil
  return env
end

function Entries.readInfo(folder)
  return runFile(folder .. "/Info.lua", platform(pick(_G, "string _VERSION")))
end

-- Fresh globals and modules. Tasks of the previous world keep theirs.
function Entries.newWorld(plugin, scripts)
  local env, loaded = platform(pick(_G, GLOBALS)), {}
  env._G, env._PLUGIN, env.io = env, plugin, require("sim.io")
  env.os = pick(os, "clock date time tmpname")
  env.table = pick(table, "concat insert remove sort")
  env.debug = pick(debug, "getinfo")
  env.coroutine = { canYield = Tasks.canYield, running = coroutine.running }
  function env.import(name)
    return Imports[name] or Tasks.refuse("Could not find namespace: " .. tostring(name))
  end
  function env.loadstring(text, name)
    local chunk, problem = loadstring(text, name)
    return chunk and setfenv(chunk, env), problem
  end
  function env.dofile(path)
    if Tasks.call("Simulator", "isUnsafeForIo", path) then
      error("cannot open " .. path, 2)
    end
    return runFile(path, env)
  end
  function env.require(name)
    local file = name:gsub("%.lua$", "")
    if file:find("[^%w_%-]") then
      Tasks.refuse("require: invalid characters in script name")
    elseif not scripts[file .. ".lua"] then
      Tasks.refuse("Could not load toolkit script: " .. name)
    elseif loaded[file] == nil then
      loaded[file] = runFile(plugin.path .. "/" .. file .. ".lua", env) or true
    end
    return loaded[file]
  end
  world = env
end

local function runScript(file)
  return runFile(world._PLUGIN.path .. "/" .. file, world)
end

function Entries.runScript(file)
  runScript(file)
end

Entries.readScript = runScript

function Entries.runInit(file)
  initTasks = {}
  local isStrict = Tasks.call("Simulator", "isStrict")
  local ok, problem = pcall(runScript, file)
  -- One plug-in saw its tasks die with init. Others start their main loop this way.
  for _, task in ipairs(isStrict and initTasks or {}) do
    Tasks.kill(task)
  end
  initTasks = nil
  assert(ok, problem)
end

-- Returns whether Lightroom waits for the script. One that returns nothing has already done its work.
function Entries.runShutdown(file)
  local hook = runScript(file)
  if type(hook) ~= "table" or not hook.LrShutdownFunction then
    return false
  end
  hook.LrShutdownFunction(function()
    Tasks.call("Simulator", "shutdownDone")
  end, function() end)
  return true
end

function Entries.evaluate(code, asTask, done)
  local chunk = assert(world.loadstring(code, "=test"))
  if not asTask then
    return Tasks.call("Simulator", "evaluated", done, pcall(chunk))
  end
  Tasks.start(function()
    Tasks.call("Simulator", "evaluated", done, Tasks.pcall(chunk))
  end)
end

function Entries.openManager(file)
  local provider, properties = runScript(file), Observables.properties()
  manager = { provider = provider, properties = properties, controls = {} }
  if provider.startDialog then
    provider.startDialog(properties)
  end
  for _, name in ipairs({ "sectionsForTopOfDialog", "sectionsForBottomOfDialog" }) do
    local sections = provider[name] and provider[name](Imports.LrView.osFactory(), properties) or {}
    Views.flatten(sections, Imports.LrPrefs.prefsForPlugin(), manager.controls)
  end
end

function Entries.controls()
  return Views.describe(manager.controls)
end

function Entries.operate(index, value)
  Views.operate(manager.controls[index], value)
end

function Entries.closeManager()
  if manager.provider.endDialog then
    manager.provider.endDialog(manager.properties, "ok")
  end
  manager = nil
end

return Entries
