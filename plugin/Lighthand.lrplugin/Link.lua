-- HTTP to the server. An answer counts only if it carries the server's secret from the run file.
local LrHttp = import("LrHttp")
local Files = require("Files")
local Json = require("Json")

local Link = {}

local TIMEOUT_SECONDS = 5

---@class Link
---@field port integer
---@field secrets { plugin: string, server: string }?
---@field registration string?

--- Takes as long wherever the texts differ.
---@param given string
---@param secret string
---@return boolean
function Link.sameSecret(given, secret)
  local difference = math.abs(#given - #secret)
  for index = 1, #secret do
    difference = difference + math.abs((given:byte(index) or 0) - secret:byte(index))
  end
  return difference == 0
end

---@param link Link
---@param info table
---@return boolean
local function isProven(link, info)
  for _, header in ipairs(info) do
    if link.secrets and header.field:lower() == "lighthand-server" then
      return Link.sameSecret(header.value, link.secrets.server)
    end
  end
  return false
end

---@param port integer
---@return Link
function Link.open(port)
  local run = Files.readJson(Files.home("run", port .. ".json"))
  return { port = port, secrets = run and run.host == "lightroom" and run.secrets or nil }
end

--- Gives the server's status and answer; or "absent", "lost" or "unproven".
---@param link Link
---@param method string
---@param route string
---@param body string? JSON, or a file's bytes.
---@param timeout number?
---@return integer|string status, table? answer
function Link.send(link, method, route, body, timeout)
  local url = "http://127.0.0.1:" .. link.port .. "/v1/agent/" .. route
  local headers = {
    { field = "Content-Type", value = "application/json" },
    { field = "Cache-Control", value = "no-store" },
    { field = "Lighthand-Secret", value = link.secrets and link.secrets.plugin or "none" },
    { field = "Lighthand-Registration", value = link.registration or "none" },
  }
  local text, info
  if method == "GET" then
    text, info = LrHttp.get(url, headers, timeout or TIMEOUT_SECONDS)
  else
    text, info = LrHttp.post(url, body or "", headers, method, timeout or TIMEOUT_SECONDS)
  end
  if not info or not info.status then
    return info and info.error and info.error.errorCode == "cannotConnectToHost" and "absent" or "lost"
  elseif not isProven(link, info) then
    return "unproven"
  end
  local ok, answer = pcall(Json.decode, text)
  if not ok or type(answer) ~= "table" then
    return "lost"
  end
  return info.status, answer
end

--- For a message that is safe to repeat: sends it again while its answer gets lost.
---@param link Link
---@param method string
---@param route string
---@param body string?
---@return integer|string status, table? answer
function Link.sendWithRetries(link, method, route, body)
  local status, answer
  for _ = 1, 3 do
    status, answer = Link.send(link, method, route, body)
    if status ~= "lost" then
      break
    end
  end
  return status, answer
end

return Link
