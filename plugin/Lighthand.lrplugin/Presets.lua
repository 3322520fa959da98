-- Develop presets and snapshots, whose contents only Lightroom can apply.
local LrApplication = import("LrApplication")

local Presets = {}

---@return { id: string, name: string, folder: string }[]
function Presets.list()
  local listed = {}
  for _, folder in ipairs(LrApplication.developPresetFolders()) do
    local folderName = folder:getName()
    for _, preset in ipairs(folder:getDevelopPresets()) do
      listed[#listed + 1] = { id = preset:getUuid(), name = preset:getName(), folder = folderName }
    end
  end
  return listed
end

--- Saves the photo's present settings under a name that is free.
---@param photo table
---@param name string
function Presets.saveSnapshot(photo, name)
  -- A master and its virtual copies share one list.
  if photo:getRawMetadata("isVirtualCopy") then
    name = name .. " [" .. (photo:getFormattedMetadata("copyName") or "copy") .. "]"
  end
  -- A taken name saves nothing and returns false.
  for number = 1, 100 do
    if photo:createDevelopSnapshot(number == 1 and name or name .. " (" .. number .. ")", false) ~= false then
      return
    end
  end
  error("No snapshot could be saved, so the photo was left alone.", 0)
end

--- Changing a photo while its AI settings are computed has frozen Lightroom. It tells of that from version 15.3.
---@param photo table
function Presets.requireEditable(photo)
  if photo.isAvailableForEditing and not photo:isAvailableForEditing() then
    error("Lightroom is still working on this photo. Ask again in a moment.", 0)
  end
end

return Presets
