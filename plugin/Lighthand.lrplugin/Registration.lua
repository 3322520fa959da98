-- Finds or starts the server, and keeps it told of the catalog, the permissions and the doorbell.
local LrApplication = import("LrApplication")
local LrDate = import("LrDate")
local Doorbell = require("Doorbell")
local Files = require("Files")
local Json = require("Json")
local Launcher = require("Launcher")
local Link = require("Link")
local Loop = require("Loop")
local Settings = require("Settings")
local prefs = import("LrPrefs").prefsForPlugin()

local Registration = {}

local START_SECONDS = 10
local LONGEST_PAUSE_SECONDS = 300
-- A server takes its port a moment before it writes the run file.
local UNPROVEN_ANSWERS_ALLOWED = 5

---@class Attempts
---@field port integer
---@field launches integer
---@field unprovenAnswers integer
---@field launchAt number
---@field retryAt number
---@field told string? The info as the server last heard them.

---@return Attempts
function Registration.attempts()
  return { port = Settings.port(), launches = 0, unprovenAnswers = 0, launchAt = -math.huge, retryAt = -math.huge }
end

---@param attempts Attempts
local function launch(attempts)
  local now = LrDate.currentTime()
  if now >= attempts.launchAt then
    local failed = "The server did not start. Its log is in " .. Files.home("logs") .. "."
    Settings.report(Launcher.start(attempts.port) or attempts.launches > 0 and failed or "Starting the server.")
    attempts.launchAt = now + math.min(START_SECONDS * 2 ^ attempts.launches, LONGEST_PAUSE_SECONDS)
    attempts.launches = attempts.launches + 1
  end
  attempts.retryAt = attempts.launches > 1 and now + 1 or now
end

--- Nothing about the catalog is sent until the server has proved itself.
---@param attempts Attempts
---@return Link?
local function find(attempts)
  local link = Link.open(attempts.port)
  local status = Link.send(link, "GET", "bridge")
  attempts.unprovenAnswers = type(status) == "string" and status ~= "absent" and attempts.unprovenAnswers + 1 or 0
  if status == 200 then
    attempts.launches, attempts.launchAt = 0, -math.huge
    return link
  elseif status == "absent" then
    launch(attempts)
  elseif attempts.unprovenAnswers > UNPROVEN_ANSWERS_ALLOWED then
    Settings.report("Another program holds port " .. attempts.port .. ". Choose another port below.")
    attempts.retryAt = LrDate.currentTime() + 1
  end
end

---@param loop Loop
---@return table
local function describePlugin(loop)
  return {
    version = Settings.VERSION,
    startedAt = loop.startedAt,
    catalog = loop.catalog,
    doorbell = loop.bell.port,
    newToken = prefs.wantsNewToken,
    readOnly = Settings.isReadOnly(),
    developer = Settings.isDeveloper(),
    warningAccepted = prefs.warningAccepted,
  }
end

--- Registers if the loop is not registered, or if anything the server was told has changed.
---@param loop Loop
---@param attempts Attempts
function Registration.maintain(loop, attempts)
  local info = describePlugin(loop)
  local told = Json.encode(info)
  if (loop.link and told == attempts.told) or LrDate.currentTime() < attempts.retryAt then
    return
  end
  local link = loop.link or find(attempts)
  if not link then
    return
  end
  info.lightroom = LrApplication.versionString()
  info.tokenHash = Settings.secret("token") and Settings.secret("tokenHash")
  local status, answer = Link.sendWithRetries(link, "POST", "bridge", Json.encode(info))
  if status ~= 200 then
    Loop.handleFailure(loop, link, answer)
    if answer and answer.message then
      Settings.report(answer.message)
      attempts.retryAt = LrDate.currentTime() + 1
    end
    return
  end
  if answer.token then
    Settings.storeToken(answer.token, answer.tokenHash)
  end
  if link.registration ~= answer.registration then
    Doorbell.awaitNewServer(loop.bell)
  end
  link.registration, attempts.told = answer.registration, told
  loop.link, loop.pingSeconds, loop.quietSeconds = link, answer.pingSeconds, answer.quietSeconds
  Settings.report("On. Agents can connect on port " .. attempts.port .. ".")
end

return Registration
