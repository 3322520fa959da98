-- Claims commands and runs them, one at a time.
local LrApplication = import("LrApplication")
local LrDate = import("LrDate")
local LrFunctionContext = import("LrFunctionContext")
local LrTasks = import("LrTasks")
local Actions = require("Actions")
local Activity = require("Activity")
local Call = require("Call")
local Doorbell = require("Doorbell")
local Json = require("Json")
local LastChange = require("LastChange")
local Link = require("Link")
local Log = require("Log")
local Loop = require("Loop")
local Settings = require("Settings")
local Warning = require("Warning")

local Worker = {}

local POLL_SECONDS = 0.02
-- The server holds a watch for half as many.
local WATCH_PINGS, WATCH_POLL_SECONDS = 24, 0.05

---@class Command
---@field id string
---@field action string
---@field title string
---@field params table
---@field catalog string
---@field deadline number
---@field started boolean? It is offered again because its answer never came.

---@param call Call
---@param command Command
---@param action Action?
local function permit(call, command, action)
  if not action then
    Call.refuse(call, "unknown", "The plug-in has no action " .. command.action .. ".")
  elseif not Warning.isAccepted() then
    Call.refuse(call, "warning", "The warning has not been accepted.")
  elseif action.developer and not Settings.isDeveloper() then
    Call.refuse(call, "developer", "Developer commands are off.")
  elseif action.changes and Settings.isReadOnly() then
    Call.refuse(call, "readOnly", "Lighthand is read-only.")
  end
  call.loop.catalog = call.catalog:getPath()
  if command.catalog ~= call.loop.catalog then
    Call.refuse(call, "catalog", "Another catalog has been opened.")
  end
end

--- Without a doorbell, only an open request lets the server see Lightroom die in the middle of a command.
---@param call Call
---@param atOnce boolean? Otherwise a quick command is spared the request.
---@return fun() stop
local function keepWatched(call, atOnce)
  local loop, working = call.loop, true
  LrFunctionContext.postAsyncTaskWithContext("Lighthand watch", function()
    while working and loop.link == call.link do
      if atOnce and not Doorbell.isWorking(loop.bell, loop.pingSeconds) then
        Link.send(call.link, "GET", "commands/" .. call.id .. "/watch", nil, loop.pingSeconds * WATCH_PINGS)
      end
      LrTasks.sleep(WATCH_POLL_SECONDS)
      atOnce = true
    end
  end)
  return function()
    working = false
  end
end

---@param loop Loop
---@param link Link
---@param command Command
---@return string answer JSON
local function perform(loop, link, command)
  local action = Actions[command.action]
  ---@type Call
  local call = { id = command.id, title = command.title, deadline = command.deadline, loop = loop, link = link }
  local endChange = action and (action.changes or action.writes) and LastChange.beginChange()
  local endWatch = keepWatched(call, endChange ~= nil)
  local ok, answer = LrTasks.pcall(function()
    call.catalog, call.reportedAt = LrApplication.activeCatalog(), LrDate.currentTime()
    permit(call, command, action)
    -- The server's warm-up is not an agent's work, so it shows no bar.
    if endChange or not (action.quiet or command.params.warmUp) then
      Activity.begin(loop.activity, command.title)
    end
    call.changes = action.changes
    return Json.encode({ ok = true, result = action.run(command.params, call) })
  end)
  if not ok then
    Log.write(command.action .. " failed: " .. tostring(answer))
    answer = Json.encode({ ok = false, error = tostring(answer), refused = call.refused })
  end
  if call.started then
    Log.write(command.action .. ": " .. command.title)
    LastChange.remember(command.id, answer)
  end
  if endChange then
    endChange()
  end
  endWatch()
  Activity.finish(loop.activity)
  return answer
end

--- Runs a command, or recalls what came of it, and answers. The reply may bring the next.
---@param loop Loop
---@param link Link
---@param command Command
---@return Command?
local function serve(loop, link, command)
  local result = command.started
      and (LastChange.recall(command.id) or Json.encode({ ok = false, error = "The plug-in was reloaded part-way." }))
    or perform(loop, link, command)
  -- A loop that is ending answers only for a change it made. The rest goes to its successor, or fails as it leaves.
  if not Loop.ending(loop) or LastChange.recall(command.id) then
    local query = "?doorbell=" .. tostring(Doorbell.isWorking(loop.bell, loop.pingSeconds))
    local status, reply = Link.sendWithRetries(link, "POST", "commands/" .. command.id .. "/result" .. query, result)
    if status == 200 then
      LastChange.forget(command.id)
    end
    return reply and reply.command
  end
end

--- Asks for a command, and serves it and those that follow it.
---@param loop Loop
---@param link Link
---@return boolean idle There was none, and the server will ring when there is.
local function claim(loop, link)
  loop.bell.rung = false
  local ringing = Doorbell.isWorking(loop.bell, loop.pingSeconds)
  local route = "commands?doorbell=" .. tostring(ringing)
  local status, answer = Link.send(link, "GET", route, nil, loop.pingSeconds + 10)
  if status ~= 200 then
    Loop.handleFailure(loop, link, answer)
    return false
  end
  local command = answer.command
  while command and not Loop.ending(loop) do
    command = serve(loop, link, command)
  end
  return not answer.command and ringing and not answer.waited and not loop.bell.rung
end

--- Claims commands until the plug-in is idle. Only one task does so at a time.
---@param loop Loop
local function work(loop)
  if loop.working then
    return
  end
  loop.working = true
  local ok, problem = LrTasks.pcall(function()
    local idle = false
    while not idle and loop.link and not Loop.ending(loop) do
      idle = claim(loop, loop.link)
    end
  end)
  loop.working = false
  if not ok then
    error(problem, 0)
  end
end

--- A sleeping task cannot be woken, so a ring starts a task of its own. Should that fail, the worker sees the ring too.
---@param loop Loop
local function workAtOnce(loop)
  LrFunctionContext.postAsyncTaskWithContext("Lighthand ring", function()
    local ok, problem = LrTasks.pcall(work, loop)
    if not ok then
      Log.write("The bridge met an error: " .. tostring(problem))
    end
  end)
end

--- Works, and then waits for a ring, a new link or the next ping.
---@param loop Loop
function Worker.step(loop)
  work(loop)
  local bell, link, askAgainAt = loop.bell, loop.link, LrDate.currentTime() + loop.pingSeconds
  bell.onRing = function()
    workAtOnce(loop)
  end
  repeat
    LrTasks.sleep(POLL_SECONDS)
    local isDue = bell.rung or loop.link ~= link or loop.ended or LrDate.currentTime() >= askAgainAt
  until isDue and not loop.working
  bell.onRing = nil
end

return Worker
