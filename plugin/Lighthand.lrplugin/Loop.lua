-- One run of the bridge, and whether it is still wanted. A reload leaves old loops alive, so the newest one wins.
local Activity = require("Activity")
local Settings = require("Settings")
local prefs = import("LrPrefs").prefsForPlugin()

local Loop = {}

---@class Loop
---@field startedAt integer Milliseconds; also the loop's name.
---@field bell Doorbell
---@field activity Activity
---@field link Link? Set while registered.
---@field catalog string? Its path, once Lightroom has told it.
---@field working boolean? A task is claiming or running commands.
---@field pingSeconds number
---@field quietSeconds number
---@field ended ("superseded"|"stopped"|"unloaded")?

--- Why the loop must end, if it must.
---@param loop Loop
---@return string?
function Loop.ending(loop)
  if not loop.ended and Activity.isCancelled(loop.activity) then
    prefs.on = false
  end
  loop.ended = loop.ended
    or (prefs.startedAt ~= loop.startedAt and "superseded")
    or (not Settings.isOn() and "stopped")
    or (prefs.unloaded == loop.startedAt and "unloaded")
    or nil
  return loop.ended
end

--- Acts on an answer that was not a success.
---@param loop Loop
---@param link Link
---@param answer table?
function Loop.handleFailure(loop, link, answer)
  if answer and answer.error == "superseded" then
    loop.ended = "superseded"
  elseif loop.link == link then
    loop.link = nil
  end
end

return Loop
