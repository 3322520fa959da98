-- Finding photos and reading them. The server names the SDK's keys; answers are columns, with false for nothing.
local Call = require("Call")
local Rules = require("Rules")
local Selection = require("Selection")
local Trees = require("Trees")

local Photos = {}

local LONG_READ = 5000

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

---@return string
local function uuidOf(_, photo)
  return photo:getRawMetadata("uuid")
end

-- Raw values that are SDK objects.
local PLAIN = {
  keywords = pathsOf,
  masterPhoto = uuidOf,
  topOfStackInFolderContainingPhoto = uuidOf,
}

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

---@param photos table[]
---@param wanted Wanted
---@param call Call
---@return table<string, any[]>
function Photos.columns(photos, wanted, call)
  local columns, trees = {}, Trees.new(call.catalog)
  for side, batch in pairs({ raw = "batchGetRawMetadata", formatted = "batchGetFormattedMetadata" }) do
    local keys = wanted[side] or {}
    local byPhoto = #keys > 0 and #photos > 0 and call.catalog[batch](call.catalog, photos, keys)
    for _, key in ipairs(keys) do
      local column, plain = {}, side == "raw" and PLAIN[key]
      for index, photo in ipairs(photos) do
        local value = byPhoto[photo] and byPhoto[photo][key] or false
        column[index] = value and plain and plain(trees, value) or value
      end
      columns[key] = column
    end
  end
  for _, key in ipairs(wanted.extra or {}) do
    columns[key] = {}
    for index, photo in ipairs(photos) do
      local undevelopable = key == "develop" and columns.fileFormat and columns.fileFormat[index] == "VIDEO"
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

--- Leaves out those that are not in the catalog.
---@param uuids string[]
---@param call Call
---@return table[] photos, string[] found, table<string, table> byUuid
function Photos.resolve(uuids, call)
  local photos, found, byUuid = {}, {}, {}
  for index, uuid in ipairs(uuids) do
    byUuid[uuid] = call.catalog:findPhotoByUuid(uuid)
    if byUuid[uuid] then
      photos[#photos + 1], found[#found + 1] = byUuid[uuid], uuid
    end
    Call.progressOrStop(call, index, #uuids)
  end
  return photos, found, byUuid
end

--- The photos of folders, collections and sets, each once.
---@param sources table[]
---@return table[]
local function photosOf(sources)
  local photos, seen = {}, {}
  for _, source in ipairs(sources) do
    for _, leaf in ipairs(Trees.leaves(source, {})) do
      for _, photo in ipairs(leaf:getPhotos(true)) do
        photos[#photos + 1], seen[photo] = not seen[photo] and photo or nil, true
      end
    end
  end
  return photos
end

--- The only way to list a source such as Previous Import. A selection of several hides it, so that is set aside.
---@param catalog table
---@return table[]
local function filmstrip(catalog)
  local selected, active = Selection.get(catalog)
  if #selected > 1 then
    Selection.set(catalog, { active })
  end
  local photos = catalog:getMultipleSelectedOrAllPhotos()
  if #selected > 1 then
    Selection.set(catalog, selected, active)
  end
  return photos
end

---@param catalog table
---@return table[]? photos Nil for the whole catalog.
local function photosInView(catalog)
  local sources = catalog:getActiveSources()
  for _, source in ipairs(sources) do
    if source == catalog.kAllPhotos then
      return nil
    elseif type(source) == "string" then
      return filmstrip(catalog)
    end
  end
  return photosOf(sources)
end

---@class Search
---@field rules table?
---@field view boolean?
---@field collection string[]?
---@field folder string?
---@field limit integer?
---@field wanted Wanted

--- May find too many, for the server to sift: a folder that Lightroom does not list narrows nothing.
---@param params Search
---@param call Call
---@return table<string, any[]>
function Photos.find(params, call)
  local catalog, photos = call.catalog, nil
  local source = params.folder and catalog:getFolderByPath(params.folder)
  if params.collection then
    source = assert(Trees.collection(Trees.new(catalog), params.collection), "The collection is gone.")
  end
  if params.view then
    photos = photosInView(catalog)
  elseif source then
    photos = photosOf({ source })
  end
  if params.rules then
    local inSource, hits = {}, {}
    for _, photo in ipairs(photos or {}) do
      inSource[photo] = true
    end
    for _, photo in ipairs(catalog:findPhotos({ searchDesc = Rules.toSdk(params.rules), ascending = true })) do
      hits[#hits + 1] = (not photos or inSource[photo]) and photo or nil
    end
    photos = hits
  end
  photos = photos or catalog:getAllPhotos()
  photos = params.limit and { unpack(photos, 1, math.min(#photos, params.limit)) } or photos
  if #photos > LONG_READ then
    Call.announce(call, #photos)
  end
  return Photos.columns(photos, params.wanted, call)
end

---@param params { view: boolean? }
---@param call Call
---@return integer
function Photos.count(params, call)
  return #(params.view and photosInView(call.catalog) or call.catalog:getAllPhotos())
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
