-- What must outlive a reload: that a change is under way, and the answer to the last one.
local LrFunctionContext = import("LrFunctionContext")
local LrTasks = import("LrTasks")
local prefs = import("LrPrefs").prefsForPlugin()

local LastChange = {}

local BEAT_SECONDS = 0.1
local BEATS_UNTIL_DEAD = 20

--- Keeps up a heartbeat in the preferences until the returned function is called.
---@return fun()
function LastChange.beginChange()
  local changing = true
  prefs.heartbeat = 0
  LrFunctionContext.postAsyncTaskWithContext("Lighthand heartbeat", function()
    while changing do
      prefs.heartbeat = (prefs.heartbeat or 0) + 1
      LrTasks.sleep(BEAT_SECONDS)
    end
  end)
  return function()
    changing, prefs.heartbeat = false, nil
  end
end

--- Waits until an earlier loop has finished its change, or has died. It counts sleeps and not seconds, because a
--- busy Lightroom stalls both loops alike.
function LastChange.awaitEarlierLoop()
  local last, still = nil, 0
  while prefs.heartbeat and still < BEATS_UNTIL_DEAD do
    still = prefs.heartbeat == last and still + 1 or 0
    last = prefs.heartbeat
    LrTasks.sleep(BEAT_SECONDS)
  end
  prefs.heartbeat = nil
end

--- One answer is enough: the server offers nothing new until it has this one or has given up on it.
---@param id string
---@param answer string JSON
function LastChange.remember(id, answer)
  prefs.lastAnswer, prefs.lastAnswerId = answer, id
end

---@param id string
---@return string? answer
function LastChange.recall(id)
  return prefs.lastAnswerId == id and prefs.lastAnswer or nil
end

--- Call it once the server has the answer, so that no photo's data stays in the preferences.
---@param id string
function LastChange.forget(id)
  if prefs.lastAnswerId == id then
    prefs.lastAnswer, prefs.lastAnswerId = nil, nil
  end
end

return LastChange
