-- One command as its handler sees it: the catalog, progress, and the write gate.
local LrDate = import("LrDate")
local LrTasks = import("LrTasks")
local Activity = require("Activity")
local Json = require("Json")
local Link = require("Link")
local Loop = require("Loop")
local Settings = require("Settings")

local Call = {}

local PROGRESS_SECONDS = 0.25
local GATE_SECONDS = 30

---@class Call
---@field catalog table
---@field title string
---@field changes boolean?
---@field id string? This and the next three are absent when the user runs the tests from the menu.
---@field deadline number? Unix seconds.
---@field loop Loop?
---@field link Link?
---@field started boolean? The server has agreed that the change may begin.
---@field refused string?
---@field reportedAt number?

---@return number
local function now()
  return LrDate.timeToPosixDate(LrDate.currentTime())
end

--- Ends the command with an error that tells the server nothing was changed.
---@param call Call
---@param kind string
---@param message string
function Call.refuse(call, kind, message)
  call.refused = kind
  error(message, 0)
end

---@param call Call
---@param report table
---@return boolean wanted
local function post(call, report)
  local status, answer =
    Link.sendWithRetries(call.link, "POST", "commands/" .. call.id .. "/progress", Json.encode(report))
  return status == 200 and not answer.cancel
end

--- Says how far the work is. Stop when it returns false: nobody is waiting any more.
---@param call Call
---@param done integer
---@param total integer
---@return boolean
function Call.progress(call, done, total)
  if not call.loop or LrDate.currentTime() - call.reportedAt < PROGRESS_SECONDS then
    return true
  end
  call.reportedAt = LrDate.currentTime()
  Activity.progress(call.loop.activity, done, total)
  return not Loop.ending(call.loop) and post(call, { done = done, total = total })
end

--- Has the server save a file in the command's folder. Lua itself cannot write to every path on Windows.
---@param call Call
---@param name string
---@param bytes string
---@return boolean saved
function Call.sendFile(call, name, bytes)
  return Link.sendWithRetries(call.link, "POST", "commands/" .. call.id .. "/files/" .. name, bytes) == 200
end

--- Tells the server that a long SDK call follows, so that it does not take the silence for a dialog.
---@param call Call
---@param total integer
function Call.announce(call, total)
  call.reportedAt = -math.huge
  Call.progressOrStop(call, 0, total)
end

--- Reports progress, and ends a command that has changed nothing yet if nobody is waiting for it.
---@param call Call
---@param done integer
---@param total integer
function Call.progressOrStop(call, done, total)
  if not call.started and not Call.progress(call, done, total) then
    Call.refuse(call, "cancelled", "The call was cancelled.")
  end
end

--- Asks the server's permission to change the catalog. It agrees once per command, so it always knows whether a
--- change may have happened.
---@param call Call
function Call.start(call)
  if not call.loop or call.started then
    return
  elseif call.changes and Settings.isReadOnly() then
    Call.refuse(call, "readOnly", "Lighthand is read-only.")
  elseif now() > call.deadline then
    Call.refuse(call, "late", "The deadline passed before the change could start.")
  elseif Loop.ending(call.loop) or not post(call, { start = true }) then
    Call.refuse(call, "cancelled", "The change was called off before it started.")
  end
  call.started = true
end

--- Runs `change` as one step of Lightroom's history.
---@param call Call
---@param change fun()
function Call.gate(call, change)
  local seconds = call.deadline and not call.started and call.deadline - now() or GATE_SECONDS
  local allowed, refusal
  local outcome = call.catalog:withWriteAccessDo("Lighthand: " .. call.title, function()
    -- Raised after the gate, so that Lightroom has no failed step to complain of.
    allowed, refusal = LrTasks.pcall(Call.start, call)
    if allowed then
      change()
    end
  end, { timeout = math.max(seconds, 0.1) })
  if refusal then
    error(refusal, 0)
  elseif outcome ~= "executed" then -- A timeout raises nothing.
    Call.refuse(call, "busy", "Another task or an open dialog is holding the catalog.")
  end
end

return Call
