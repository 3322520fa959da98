-- Starts and ends the bridge. Its own task never calls the catalog, so it runs on while the Plug-in Manager is open.
local LrApplication = import("LrApplication")
local LrDate = import("LrDate")
local LrFunctionContext = import("LrFunctionContext")
local LrTasks = import("LrTasks")
local Activity = require("Activity")
local Doorbell = require("Doorbell")
local Files = require("Files")
local LastChange = require("LastChange")
local Link = require("Link")
local Log = require("Log")
local Loop = require("Loop")
local Registration = require("Registration")
local Settings = require("Settings")
local Worker = require("Worker")
local prefs = import("LrPrefs").prefsForPlugin()

local Bridge = {}

local TICK_SECONDS = 0.05

--- Repeats `step` until the loop must end. An error is logged and costs a second, not the bridge.
---@param loop Loop
---@param step fun()
local function repeatStep(loop, step)
  while not Loop.ending(loop) do
    local ok, problem = LrTasks.pcall(step)
    if not ok then
      Log.write("The bridge met an error: " .. tostring(problem))
      LrTasks.sleep(1)
    end
  end
end

---@param loop Loop
local function leave(loop)
  if loop.ended ~= "superseded" then
    Settings.report("Off.")
  end
  local reason = loop.link and (loop.link.port ~= Settings.port() and "moved" or loop.ended)
  if reason and reason ~= "superseded" then
    Link.sendWithRetries(loop.link, "DELETE", "bridge?reason=" .. reason)
  end
  Doorbell.close(loop.bell)
end

---@param loop Loop
---@param context table
local function supervise(loop, context)
  loop.activity.context = context
  Files.prepareHome()
  local working = true
  LrFunctionContext.postAsyncTaskWithContext("Lighthand worker", function(workerContext)
    workerContext:addCleanupHandler(function()
      working = false
    end)
    repeatStep(loop, function()
      if not loop.catalog then
        loop.catalog = LrApplication.activeCatalog():getPath()
        LastChange.awaitEarlierLoop()
      end
      Worker.step(loop)
    end)
  end)
  -- Time for the worker to learn the catalog, unless a dialog keeps it from asking.
  LrTasks.sleep(TICK_SECONDS)

  local attempts = Registration.attempts()
  repeatStep(loop, function()
    Registration.maintain(loop, attempts)
    -- A socket bound while Lightroom is starting may never report its port, so it waits for the server.
    if loop.link then
      Doorbell.maintain(loop.bell, context, loop.pingSeconds)
      Log.sendUnsaved(loop.link)
    end
    Activity.maintain(loop.activity, loop.quietSeconds)
    LrTasks.sleep(TICK_SECONDS)
  end)
  leave(loop)
  while working do
    LrTasks.sleep(TICK_SECONDS)
  end
end

--- Starts a loop that takes over from any other.
function Bridge.start()
  local now = math.floor(LrDate.timeToPosixDate(LrDate.currentTime()) * 1000)
  prefs.startedAt = math.max(now, (prefs.startedAt or 0) + 1)
  ---@type Loop
  local loop = { startedAt = prefs.startedAt, bell = Doorbell.new(), activity = {}, pingSeconds = 5, quietSeconds = 8 }
  require("Bridge").bell = loop.bell -- The table in use: after reload_modules, this file's own is a copy.
  Settings.report("Starting.")
  -- A task from startAsyncTask would die with the script that started it.
  LrFunctionContext.postAsyncTaskWithContext("Lighthand bridge", function(context)
    supervise(loop, context)
  end)
end

--- Never waits. The socket is closed here because an open one has made Lightroom hang on quitting.
function Bridge.unload()
  prefs.unloaded = prefs.startedAt
  local bell = require("Bridge").bell
  if bell then
    Doorbell.close(bell)
  end
end

return Bridge
