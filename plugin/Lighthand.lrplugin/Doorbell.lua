-- A receiving socket that the server rings when there is work. Its callbacks may not yield.
local LrDate = import("LrDate")
local LrSocket = import("LrSocket")
local Log = require("Log")

local Doorbell = {}

local MISSED_PINGS = 3
local LONGEST_PAUSE_PINGS = 120

---@class Doorbell
---@field socket table?
---@field port integer?
---@field rung boolean?
---@field onRing fun()?
---@field heardAt number? When the server was last heard.
---@field dropped boolean? The socket has lost its client and no longer listens.
---@field since number When the socket was last given a fresh start.
---@field failures integer

---@return Doorbell
function Doorbell.new()
  return { since = -math.huge, failures = 0 }
end

---@param bell Doorbell
---@param ping number Seconds between pings.
---@return boolean
function Doorbell.isWorking(bell, ping)
  return bell.heardAt ~= nil and LrDate.currentTime() - bell.heardAt < MISSED_PINGS * ping
end

---@param bell Doorbell
function Doorbell.close(bell)
  local socket = bell.socket
  -- Cleared first, because close may call onClosed at once.
  bell.socket, bell.owner, bell.port, bell.heardAt, bell.dropped = nil, nil, nil, nil, nil
  if socket then
    pcall(socket.close, socket)
  end
end

---@param bell Doorbell
---@param context table
local function bind(bell, context)
  local owner = {}
  local function ifCurrent(callback)
    return function(_, value)
      return bell.owner == owner and callback(value)
    end
  end
  local onDropped = ifCurrent(function()
    -- Marked as rung, so that the worker asks at once and finds out if the server has died.
    bell.port, bell.heardAt, bell.dropped, bell.rung = nil, nil, true, true
  end)
  bell.owner = owner
  bell.socket = LrSocket.bind({
    functionContext = context,
    plugin = _PLUGIN,
    port = 0,
    mode = "receive",
    onConnecting = ifCurrent(function(port)
      bell.port = port
    end),
    onMessage = ifCurrent(function(line)
      bell.heardAt, bell.failures = LrDate.currentTime(), 0
      if line:find("^wake") then
        bell.rung = true
        if bell.onRing then
          bell.onRing()
        end
      end
    end),
    onClosed = onDropped,
    onError = onDropped,
  })
end

--- Opens or replaces the socket when that is due. Rebinding can stall Windows, so the pauses grow.
---@param bell Doorbell
---@param context table
---@param ping number
function Doorbell.maintain(bell, context, ping)
  local now = LrDate.currentTime()
  local pause = math.min(2 ^ bell.failures - 1, LONGEST_PAUSE_PINGS)
  local patience = bell.dropped and 0 or bell.port and MISSED_PINGS or 1
  if Doorbell.isWorking(bell, ping) or now - bell.since < (pause + patience) * ping then
    return
  end
  bell.since, bell.failures = now, bell.failures + 1
  if bell.dropped and bell.failures == 1 and bell.socket.reconnect then
    bell.dropped = nil
    bell.socket:reconnect()
    return
  end
  if bell.socket then
    Log.write("The doorbell is silent, so its socket is being replaced.")
  end
  Doorbell.close(bell)
  bind(bell, context)
end

--- After a new registration, the doorbell counts as silent until the new server has pinged it.
---@param bell Doorbell
function Doorbell.awaitNewServer(bell)
  bell.heardAt = nil
  if bell.port then
    bell.since = LrDate.currentTime()
  end
end

return Doorbell
