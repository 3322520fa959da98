-- Reading and setting the selection.
local LrSelection = import("LrSelection")
local Tables = require("Tables")
local Wait = require("Wait")

local Selection = {}

--- With nothing selected, getTargetPhotos is the whole filmstrip.
---@param catalog table
---@return table[] photos, table? active
function Selection.get(catalog)
  local active = catalog:getTargetPhoto()
  return active and catalog:getTargetPhotos() or {}, active
end

---@param catalog table
---@param photos table[]
---@param active table? By default the first.
---@return boolean
function Selection.is(catalog, photos, active)
  local selected, first = Selection.get(catalog)
  return first == (active or photos[1]) and Tables.sameItems(selected, photos)
end

--- Lightroom leaves photos outside the filmstrip unselected and says nothing, so pass only those that are in it.
---@param catalog table
---@param photos table[]
---@param active table? By default the first.
---@return boolean done
function Selection.set(catalog, photos, active)
  return Wait.askUntil(function()
    if #photos > 0 then
      catalog:setSelectedPhotos(active or photos[1], photos)
    else
      LrSelection.selectNone()
    end
  end, function()
    return Selection.is(catalog, photos, active)
  end)
end

return Selection
