-- What decides which photos the filmstrip holds: the open folders or collections, and the filter bar.
local LrTasks = import("LrTasks")
local Selection = require("Selection")
local Tables = require("Tables")
local Trees = require("Trees")
local Wait = require("Wait")

local Sources = {}

-- Lightroom resets the selection a moment after the new source shows.
local SETTLE_SECONDS = 0.25
-- The filter bar's three parts: attributes, text and metadata columns.
local FILTER_SWITCHES = { "filtersActive", "searchStringActive", "columnBrowserActive" }

--- The photos of folders, collections and sets, each once.
---@param sources table[]
---@return table[]
function Sources.photosOf(sources)
  local photos, seen = {}, {}
  for _, source in ipairs(sources) do
    for _, leaf in ipairs(Trees.leaves(source, {})) do
      for _, photo in ipairs(leaf:getPhotos(true)) do
        if not seen[photo] then
          seen[photo] = true
          photos[#photos + 1] = photo
        end
      end
    end
  end
  return photos
end

--- The SDK lists the filmstrip only while at most one photo is selected, so a larger selection is set aside.
---@param catalog table
---@return table[]
local function filmstrip(catalog)
  local selected, active = Selection.get(catalog)
  if #selected <= 1 then
    return catalog:getMultipleSelectedOrAllPhotos()
  end
  local photos = Selection.set(catalog, { active }) and catalog:getMultipleSelectedOrAllPhotos()
  Selection.set(catalog, selected, active)
  return photos or error("Lightroom would not list the filmstrip. Ask again.", 0)
end

--- The photos of the open sources. One such as Previous Import can only be read from the filmstrip.
---@param catalog table
---@return table[]? photos Nil for the whole catalog.
function Sources.openPhotos(catalog)
  local sources = catalog:getActiveSources()
  for _, source in ipairs(sources) do
    if source == catalog.kAllPhotos then
      return nil
    elseif type(source) == "string" then
      return filmstrip(catalog)
    end
  end
  return Sources.photosOf(sources)
end

---@param catalog table
---@return table? filter Nil while the filter bar is off.
function Sources.filter(catalog)
  local filter = catalog:getCurrentViewFilter() or {}
  for _, switch in ipairs(FILTER_SWITCHES) do
    if filter[switch] then
      return filter
    end
  end
end

--- Those of `photos` that the open sources and the filter bar let into the filmstrip.
---@param catalog table
---@param photos table[]
---@return table[]
function Sources.shownAmong(catalog, photos)
  local shown = Sources.filter(catalog) and filmstrip(catalog) or Sources.openPhotos(catalog)
  return shown and Tables.among(photos, shown) or photos
end

---@param catalog table
---@param sources table[]
---@return boolean done
function Sources.open(catalog, sources)
  local function isOpen()
    return Tables.sameItems(catalog:getActiveSources(), sources)
  end
  local opened = catalog:setActiveSources(sources) ~= false and Wait.atMost(Wait.WINDOW_SECONDS, isOpen)
  LrTasks.sleep(SETTLE_SECONDS)
  return opened
end

--- Switches the filter bar on or off. The whole table is passed, or Lightroom would reset the user's columns.
---@param catalog table
---@param filter table As `Sources.filter` gave it.
---@param on boolean
function Sources.switchFilter(catalog, filter, on)
  local switched = {}
  for key, value in pairs(filter) do
    switched[key] = value
  end
  for _, switch in ipairs(FILTER_SWITCHES) do
    switched[switch] = on and filter[switch]
  end
  catalog:setViewFilter(switched)
  Wait.atMost(Wait.WINDOW_SECONDS, function()
    return (Sources.filter(catalog) ~= nil) == on
  end)
end

return Sources
