-- Lightroom's window follows a request late, and says nothing when it has. So the plug-in looks until it sees it.
local LrDate = import("LrDate")
local LrTasks = import("LrTasks")

local Wait = {}

local POLL_SECONDS = 0.02
local ASK_AGAIN_SECONDS = 1

-- The longest that other plug-ins have had to wait for a module, a source or a selection.
Wait.WINDOW_SECONDS = 10

---@param seconds number
---@param isDone fun(): any
---@return boolean done False if the time ran out.
function Wait.atMost(seconds, isDone)
  local startedAt = LrDate.currentTime()
  while not isDone() do
    local waited = LrDate.currentTime() - startedAt
    if waited > seconds then
      return false
    end
    LrTasks.sleep(math.max(POLL_SECONDS, waited / 20))
  end
  return true
end

--- Makes a request of the window, and repeats it each second until it shows. A busy Lightroom drops requests.
---@param ask fun()
---@param isDone fun(): any
---@return boolean done
function Wait.askUntil(ask, isDone)
  for _ = 1, Wait.WINDOW_SECONDS / ASK_AGAIN_SECONDS do
    ask()
    if Wait.atMost(ASK_AGAIN_SECONDS, isDone) then
      return true
    end
  end
  return false
end

return Wait
