-- The user's choices. They live in the preferences, which every script and every reloaded copy of the plug-in shares.
local LrPasswords = import("LrPasswords")
local prefs = import("LrPrefs").prefsForPlugin()

-- The version is Info.lua's, repeated here because `dofile` cannot read every path on Windows.
local Settings = { DEFAULT_PORT = 7981, VERSION = "0.3.0" }

---@return boolean
function Settings.isOn()
  return prefs.on ~= false
end

---@return integer
function Settings.port()
  return prefs.port or Settings.DEFAULT_PORT
end

---@return boolean
function Settings.isReadOnly()
  return prefs.readOnly == true
end

---@return boolean
function Settings.isDevelopmentInstall()
  return _PLUGIN.path:find("%.lrdevplugin[/\\]?$") ~= nil
end

---@return boolean
function Settings.isDeveloper()
  return prefs.developer == true and Settings.isDevelopmentInstall()
end

---@param name "token"|"tokenHash"
---@return string?
function Settings.secret(name)
  local text = LrPasswords.retrieve(name)
  return text ~= "" and text or nil
end

---@param token string
---@param hash string
function Settings.storeToken(token, hash)
  LrPasswords.store("token", token)
  LrPasswords.store("tokenHash", hash)
  prefs.wantsNewToken = nil
end

--- Says in the panel and the log how the bridge is.
---@param text string
function Settings.report(text)
  if prefs.state ~= text then
    prefs.state = text
    require("Log").write(text)
  end
end

return Settings
