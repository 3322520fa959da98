-- What the user must accept before any agent is served. bridge/link/warning.ts has the same words.
local Files = require("Files")
local prefs = import("LrPrefs").prefsForPlugin()

local Warning = {
  VERSION = 1,
  TEXT = "An AI agent connected to Lighthand can see your photos and their metadata, including locations, and may "
    .. "send them to the company that runs its model. Unless you choose read-only, it can also change ratings, "
    .. "keywords, collections and develop settings, and import photos. It can export copies, and move files that it "
    .. "is asked to import. Agents make mistakes, and text in a caption or a file name can mislead them. Back up "
    .. "your catalog first.",
}

--- Whether it was accepted here or in `lighthand setup`.
---@return boolean
function Warning.isAccepted()
  return prefs.warningAccepted == Warning.VERSION
    or (Files.readJson(Files.home("warning-accepted.json")) or {}).version == Warning.VERSION
end

--- Shows the warning unless it has been accepted.
---@return boolean accepted
function Warning.ask()
  if not Warning.isAccepted() then
    local answer = import("LrDialogs").confirm("Let AI agents work in this catalog?", Warning.TEXT, "Accept", "Cancel")
    prefs.warningAccepted = answer == "ok" and Warning.VERSION or nil
  end
  return Warning.isAccepted()
end

return Warning
