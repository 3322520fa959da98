-- The progress bar that shows an agent at work. Cancelling it is the off switch.
local LrDate = import("LrDate")
local LrProgressScope = import("LrProgressScope")

local Activity = {}

---@class Activity
---@field context table
---@field bar table?
---@field quietSince number? Nil while a command runs.

---@param activity Activity
---@param caption string
function Activity.begin(activity, caption)
  if not activity.bar then
    activity.bar = LrProgressScope({ title = "Lighthand is working for an agent", functionContext = activity.context })
    activity.bar:setCancelable(true)
  end
  activity.quietSince = nil
  activity.bar:setCaption(caption)
  activity.bar:setPortionComplete(0, 1)
end

---@param activity Activity
---@param done integer
---@param total integer
function Activity.progress(activity, done, total)
  if activity.bar then
    activity.bar:setPortionComplete(done, math.max(total, 1))
  end
end

---@param activity Activity
function Activity.finish(activity)
  activity.quietSince = activity.quietSince or LrDate.currentTime()
end

---@param activity Activity
---@return boolean
function Activity.isCancelled(activity)
  return activity.bar ~= nil and activity.bar:isCanceled()
end

--- Takes the bar away after `seconds` of quiet.
---@param activity Activity
---@param seconds number
function Activity.maintain(activity, seconds)
  if activity.bar and activity.quietSince and LrDate.currentTime() - activity.quietSince >= seconds then
    activity.bar:done()
    activity.bar = nil
  end
end

return Activity
