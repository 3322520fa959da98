-- Develop presets and snapshots, whose contents only Lightroom can apply.
local LrApplication = import("LrApplication")
local LrApplicationView = import("LrApplicationView")
local LrTasks = import("LrTasks")
local Call = require("Call")
local Filmstrip = require("Filmstrip")

local Presets = {}

-- Develop takes a moment to open a photo, and a snapshot to show in its settings.
local SETTLE_SECONDS = 0.25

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

--- Snapshots are known to apply only to the photo that is open in Develop.
---@param params { uuid: string, name: string, snapshot: string }
---@param call Call
---@return boolean found
function Presets.restoreSnapshot(params, call)
  local photo = call.catalog:findPhotoByUuid(params.uuid)
  for _, snapshot in ipairs(photo and photo:getDevelopSnapshots() or {}) do
    if snapshot.name == params.name then
      Filmstrip.withSelection(call, { photo }, function()
        LrApplicationView.switchToModule("develop")
        LrTasks.sleep(SETTLE_SECONDS)
        Call.gate(call, function()
          Presets.saveSnapshot(photo, params.snapshot)
          photo:applyDevelopSnapshot(snapshot.snapshotID)
        end)
        LrTasks.sleep(SETTLE_SECONDS)
      end)
      return true
    end
  end
  return false
end

return Presets
