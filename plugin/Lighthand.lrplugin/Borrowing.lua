-- Some SDK calls act only on the selection or in Develop. This moves the user's window there, and back again.
local LrApplicationView = import("LrApplicationView")
local LrTasks = import("LrTasks")
local Selection = require("Selection")
local Sources = require("Sources")
local Wait = require("Wait")

local Borrowing = {}

-- For a moment after a photo is selected, Develop still acts on the one before.
local LOADING_SECONDS = 0.5

---@class Borrowed What has been moved so far.
---@field catalog table
---@field module boolean?
---@field sources boolean?
---@field filter table? The user's filter, while it is switched off.

---@param module string
---@return boolean done
function Borrowing.switchTo(module)
  return Wait.askUntil(function()
    LrApplicationView.switchToModule(module)
  end, function()
    return LrApplicationView.getCurrentModuleName() == module
  end)
end

--- Selects exactly these photos, widening the filmstrip if they are not in it. Raises an error if it cannot.
---@param borrowed Borrowed
---@param photos table[]
function Borrowing.select(borrowed, photos)
  local catalog = borrowed.catalog
  local function areHidden()
    return #Sources.shownAmong(catalog, photos) < #photos
  end
  local function liftFilter()
    local filter = Sources.filter(catalog)
    if filter and areHidden() then
      borrowed.filter = borrowed.filter or filter
      Sources.switchFilter(catalog, filter, false)
    end
  end
  liftFilter()
  if areHidden() then
    borrowed.sources = true
    Sources.open(catalog, { catalog.kAllPhotos })
    -- Each source may have a filter of its own.
    liftFilter()
  end
  if not Selection.set(catalog, photos) then
    error("Lightroom would not select it. It may be inside a closed stack.", 0)
  end
end

--- Raises an error unless the photo is then the one that Develop acts on.
---@param borrowed Borrowed
---@param photo table
function Borrowing.openInDevelop(borrowed, photo)
  Borrowing.select(borrowed, { photo })
  borrowed.module = true
  if not Borrowing.switchTo("develop") then
    error("Lightroom did not open Develop in " .. Wait.WINDOW_SECONDS .. " s. A dialog may be open.", 0)
  end
  LrTasks.sleep(LOADING_SECONDS)
  if not Selection.is(borrowed.catalog, { photo }) or LrApplicationView.getCurrentModuleName() ~= "develop" then
    error("The user moved to another photo or module meanwhile, so it was left alone.", 0)
  end
end

--- Runs `work`, and then gives the user back their module, sources, filter and selection, however it ended.
---@generic T
---@param catalog table
---@param work fun(borrowed: Borrowed): T
---@return T
function Borrowing.run(catalog, work)
  local module, sources = LrApplicationView.getCurrentModuleName(), catalog:getActiveSources()
  local selected, active = Selection.get(catalog)
  local borrowed = { catalog = catalog }
  local ok, result = LrTasks.pcall(work, borrowed)
  if borrowed.module then
    Borrowing.switchTo(module)
  end
  if borrowed.sources then
    Sources.open(catalog, sources)
  end
  if borrowed.filter then
    Sources.switchFilter(catalog, borrowed.filter, true)
  end
  Selection.set(catalog, selected, active)
  if not ok then
    error(result, 0)
  end
  return result
end

return Borrowing
