-- The panel in the Plug-in Manager. Lightroom runs this file anew at each opening, so it starts nothing by itself.
local LrDialogs = import("LrDialogs")
local LrFileUtils = import("LrFileUtils")
local LrFunctionContext = import("LrFunctionContext")
local LrStringUtils = import("LrStringUtils")
local LrTasks = import("LrTasks")
local LrView = import("LrView")
local Bridge = require("Bridge")
local Clients = require("Clients")
local Files = require("Files")
local Settings = require("Settings")
local Shell = require("Shell")
local TextBox = require("TextBox")
local Warning = require("Warning")
local prefs = import("LrPrefs").prefsForPlugin()

local REFRESH_SECONDS = 0.2

---@param props table
local function refresh(props)
  local token = Settings.secret("token")
  local state = Settings.isOn() and _PLUGIN.enabled and (prefs.state or "Starting.") or "Off."
  props.state = Warning.isAccepted() and state or state .. " No agent is served until you accept the warning."
  props.needsWarning = not Warning.isAccepted()
  props.hasToken = token ~= nil and not prefs.wantsNewToken
  props.token = props.hasToken and string.rep("•", 24) or "None yet"
  props.on = Settings.isOn()
end

---@param text string
---@param isSecret boolean?
---@return boolean copied
local function copyToClipboard(text, isSecret)
  local path = Files.home("logs", "clipboard.txt")
  if not Files.canWrite(path) then
    return not isSecret and LrTasks.execute(Shell.copyBase64OnWindows(LrStringUtils.encodeBase64(text))) == 0
  end
  -- By way of a private file: a command line would show the token to other users.
  Files.prepareHome()
  local copied = Files.write(path, text) and LrTasks.execute(Shell.copyFile(path, WIN_ENV)) == 0
  LrFileUtils.delete(path)
  return copied
end

--- A button's action, which copies text once the warning is accepted.
---@param props table
---@param text fun(): string
---@param hint string
---@param isSecret boolean?
---@return fun()
local function copying(props, text, hint, isSecret)
  return function()
    LrFunctionContext.postAsyncTaskWithContext("Lighthand copy", function()
      if not Warning.ask() then
        return
      elseif copyToClipboard(text(), isSecret) then
        props.hint = "Copied. " .. hint
      else
        props.hint = hint
        TextBox.show("Select this and copy it", text())
      end
    end)
  end
end

---@param props table
local function followSwitches(props)
  local function restart()
    if Settings.isOn() and _PLUGIN.enabled then
      Bridge.start()
    end
  end
  props:addObserver("on", function()
    if props.on ~= Settings.isOn() then
      prefs.on = props.on
      restart()
    end
  end)
  props:addObserver("port", function()
    prefs.port = tonumber(props.port)
    restart()
  end)
  props:addObserver("readOnly", function()
    prefs.readOnly = props.readOnly
  end)
  props:addObserver("developer", function()
    local question = "An agent will be able to run any code on this computer, as you."
    prefs.developer = props.developer and LrDialogs.confirm("Allow developer commands?", question, "Allow") == "ok"
    props.developer = prefs.developer
  end)
end

--- The port stays text, because a number field would show it as 7,981.
---@param text string
---@return boolean, string, string?
local function validatePort(_, text)
  local port = tonumber(text)
  if port and port % 1 == 0 and port >= 1024 and port <= 65535 then
    return true, text
  end
  return false, tostring(Settings.port()), "The port must be a whole number from 1024 to 65535."
end

---@param f table
---@param props table
---@return table[]
local function sections(f, props)
  local function bind(key)
    return LrView.bind({ key = key, bind_to_object = props })
  end
  local function button(title, action, enabled)
    return f:push_button({ title = title, action = action, enabled = enabled and bind(enabled) })
  end
  local function currentToken()
    return Settings.secret("token")
  end
  local function renewToken()
    local consequence = "Clients that connect by HTTP stop working until they have the new token."
    prefs.wantsNewToken = LrDialogs.confirm("Make a new token?", consequence, "New token") == "ok" or nil
    refresh(props)
  end

  local clients = { f:static_text({ title = "Copy the set-up for:" }) }
  for _, client in ipairs(Clients.ALL) do
    clients[#clients + 1] = button(client.name, copying(props, client.text, client.where))
  end
  local section = {
    title = "Lighthand " .. Settings.VERSION,
    f:static_text({ title = bind("state"), fill_horizontal = 1, height_in_lines = 3 }),
    f:row({
      f:checkbox({ title = "Let agents connect", value = bind("on") }),
      f:checkbox({ title = "Read-only", value = bind("readOnly") }),
      button("Read the warning", Warning.ask, "needsWarning"),
    }),
    f:row(clients),
    f:row({
      f:static_text({ title = "Port:" }),
      f:edit_field({ value = bind("port"), validate = validatePort, width_in_digits = 6 }),
      f:static_text({ title = "Token, for HTTP clients:" }),
      f:static_text({ title = bind("token"), width_in_chars = 16 }),
      button("Copy", copying(props, currentToken, "Send it as: Authorization: Bearer TOKEN", true), "hasToken"),
      button("New token", renewToken, "hasToken"),
    }),
    f:static_text({ title = bind("hint"), fill_horizontal = 1 }),
  }
  if Settings.isDevelopmentInstall() then
    section[#section + 1] = f:checkbox({ title = "Allow developer commands", value = bind("developer") })
  end
  return { section }
end

return {
  sectionsForTopOfDialog = sections,
  startDialog = function(props)
    props.port = tostring(Settings.port())
    props.readOnly, props.developer = Settings.isReadOnly(), Settings.isDeveloper()
    props.hint, props.isOpen = "Close the Plug-in Manager before an agent works: it holds up the catalog.", true
    refresh(props)
    followSwitches(props)
    LrFunctionContext.postAsyncTaskWithContext("Lighthand panel", function()
      while props.isOpen do
        refresh(props)
        LrTasks.sleep(REFRESH_SECONDS)
      end
    end)
  end,
  endDialog = function(props)
    props.isOpen = false
  end,
}
