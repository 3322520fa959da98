-- A dialog from which the user can copy text, for when the plug-in cannot write it to a file or the clipboard.
local LrDialogs = import("LrDialogs")
local LrView = import("LrView")

local TextBox = {}

---@param title string
---@param text string
function TextBox.show(title, text)
  local _, lineBreaks = text:gsub("\n", "")
  local field = { value = text, width_in_chars = 70, height_in_lines = math.min(lineBreaks + 2, 30) }
  LrDialogs.presentModalDialog({ title = title, contents = LrView.osFactory():edit_field(field) })
end

return TextBox
