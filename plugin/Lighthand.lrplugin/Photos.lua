-- Reading photos. The server names the SDK's keys; answers are columns, with false for nothing.
local LrTasks = import("LrTasks")
local Call = require("Call")
local Trees = require("Trees")

local Photos = {}

-- Photos by uuid, as searches and look-ups gave them. The latest search's are held, and Lua may forget the others.
local remembered = setmetatable({}, { __mode = "v" })

---@class Wanted
---@field raw string[]?
---@field formatted string[]?
---@field extra string[]? Keys of EXTRAS, which cost one SDK call for each photo.
---@field defaults table? Develop values that the server assumes, and so need not be sent.

---@param trees Trees
---@param nodes table[]
---@return string[][]
local function pathsOf(trees, nodes)
  local paths = {}
  for index, node in ipairs(nodes) do
    paths[index] = Trees.pathOf(trees, node)
  end
  return paths
end

-- Raw values that are other photos. They are sent as uuids.
local PHOTO_KEYS = { masterPhoto = true, topOfStackInFolderContainingPhoto = true }

local EXTRAS = {
  available = function(photo)
    return photo:checkPhotoAvailability()
  end,
  collections = function(photo, trees)
    return pathsOf(trees, photo:getContainedCollections())
  end,
  snapshots = function(photo)
    local names = {}
    for index, snapshot in ipairs(photo:getDevelopSnapshots()) do
      names[index] = snapshot.name
    end
    return names
  end,
  people = function(photo)
    local names = {}
    for _, keyword in ipairs(photo:getRawMetadata("keywords")) do
      if keyword:getAttributes().keywordType == "person" then
        names[#names + 1] = keyword:getName()
      end
    end
    return names
  end,
  -- Lightroom tells this from version 15.3.
  aiState = function(photo)
    if not photo.needsUpdateAISettings then
      return nil
    end
    return not photo:isAvailableForEditing() and "computing" or photo:needsUpdateAISettings() and "pending" or "ready"
  end,
  develop = function(photo, _, wanted)
    local settings, defaults = {}, wanted.defaults or {}
    for key, value in pairs(photo:getDevelopSettings() or {}) do
      if value ~= defaults[key] then
        settings[key] = value
      end
    end
    return settings
  end,
}

--- Replaces the photos in a column with their uuids, in one batch.
---@param column (table|false)[]
---@param catalog table
local function replaceWithUuids(column, catalog)
  local photos = {}
  for _, photo in ipairs(column) do
    photos[#photos + 1] = photo or nil
  end
  local byPhoto = #photos > 0 and catalog:batchGetRawMetadata(photos, { "uuid" })
  for index, photo in ipairs(column) do
    column[index] = photo and byPhoto[photo].uuid
  end
end

--- Lightroom also dates a photo that has no Date Time Original. The key is undocumented, so it may be refused.
---@param photos table[]
---@param isoTimes (string|false)[]
---@param catalog table
---@return (number|false)[]?
local function otherCaptureTimes(photos, isoTimes, catalog)
  local undated = {}
  for index, photo in ipairs(photos) do
    undated[#undated + 1] = not isoTimes[index] and photo or nil
  end
  if #undated == 0 then
    return nil
  end
  local ok, byPhoto = LrTasks.pcall(catalog.batchGetRawMetadata, catalog, undated, { "captureTime" })
  local column = {}
  for index, photo in ipairs(photos) do
    column[index] = ok and byPhoto[photo] and byPhoto[photo].captureTime or false
  end
  return column
end

---@param photos table[]
---@param wanted Wanted
---@param call Call
---@return table<string, any[]>
function Photos.columns(photos, wanted, call)
  local catalog = call.catalog
  local columns, trees = {}, Trees.new(catalog)
  for side, batch in pairs({ raw = "batchGetRawMetadata", formatted = "batchGetFormattedMetadata" }) do
    local keys = wanted[side] or {}
    local byPhoto = #keys > 0 and #photos > 0 and catalog[batch](catalog, photos, keys)
    for _, key in ipairs(keys) do
      local column = {}
      for index, photo in ipairs(photos) do
        local value = byPhoto[photo] and byPhoto[photo][key] or false
        column[index] = value and key == "keywords" and pathsOf(trees, value) or value
      end
      if PHOTO_KEYS[key] then
        replaceWithUuids(column, catalog)
      end
      columns[key] = column
    end
  end
  if columns.dateTimeOriginalISO8601 then
    columns.captureTime = otherCaptureTimes(photos, columns.dateTimeOriginalISO8601, catalog)
  end
  for _, key in ipairs(wanted.extra or {}) do
    columns[key] = {}
    for index, photo in ipairs(photos) do
      local undevelopable = (key == "develop" or key == "aiState")
        and columns.fileFormat
        and columns.fileFormat[index] == "VIDEO"
      columns[key][index] = not undevelopable and EXTRAS[key](photo, trees, wanted) or false
      Call.progressOrStop(call, index, #photos)
    end
  end
  return columns
end

---@param photos table[]
---@param call Call
---@return string[]
function Photos.uuids(photos, call)
  return Photos.columns(photos, { raw = { "uuid" } }, call).uuid
end

--- Keeps what a search found, so that reading a page of it needs no look-up for each row.
---@param photos table[]
---@param uuids string[]
function Photos.remember(photos, uuids)
  Photos.held = photos
  for index, photo in ipairs(photos) do
    remembered[uuids[index]] = photo
  end
end

--- Leaves out those that are not in the catalog.
---@param uuids string[]
---@param call Call
---@param justFound boolean? The server has just seen these in the catalog, so a remembered photo will do.
---@return table[] photos, string[] found, table<string, table> byUuid
function Photos.resolve(uuids, call, justFound)
  local photos, found, byUuid = {}, {}, {}
  for index, uuid in ipairs(uuids) do
    local photo = justFound and remembered[uuid] or call.catalog:findPhotoByUuid(uuid)
    byUuid[uuid], remembered[uuid] = photo, photo
    if photo then
      photos[#photos + 1], found[#found + 1] = photo, uuid
    end
    Call.progressOrStop(call, index, #uuids)
  end
  return photos, found, byUuid
end

--- For each path, its photo's uuid or false.
---@param params { paths: string[] }
---@param call Call
---@return (string|false)[]
function Photos.at(params, call)
  local uuids = {}
  for index, path in ipairs(params.paths) do
    local photo = call.catalog:findPhotoByPath(path)
    uuids[index] = photo and photo:getRawMetadata("uuid") or false
    Call.progressOrStop(call, index, #params.paths)
  end
  return uuids
end

return Photos
