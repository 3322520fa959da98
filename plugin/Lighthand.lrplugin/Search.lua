-- Finding photos.
local LrDate = import("LrDate")
local Call = require("Call")
local Photos = require("Photos")
local Rules = require("Rules")
local Sources = require("Sources")
local Tables = require("Tables")
local Trees = require("Trees")

local Search = {}

local LONG_READ = 5000

---@param catalog table
---@param rules table
---@param ascending boolean
---@return table[]
local function findPhotos(catalog, rules, ascending)
  return catalog:findPhotos({ searchDesc = Rules.toSdk(rules), sort = "captureTime", ascending = ascending })
end

---@param photos table[]
---@param wanted Wanted
---@param call Call
---@return table<string, any[]>
local function readFound(photos, wanted, call)
  if #photos > LONG_READ then
    Call.announce(call, #photos)
  end
  local columns = Photos.columns(photos, wanted, call)
  Photos.remember(photos, columns.uuid)
  return columns
end

---@class Query
---@field rules table?
---@field view boolean? Only the photos of the open sources.
---@field collection string[]?
---@field folder string?
---@field limit integer?
---@field wanted Wanted

--- May find too many, for the server to sift: a folder that Lightroom does not list narrows nothing.
---@param params Query
---@param call Call
---@return table<string, any[]>
function Search.find(params, call)
  local catalog, photos = call.catalog, nil
  local source = params.folder and catalog:getFolderByPath(params.folder)
  if params.collection then
    source = assert(Trees.collection(Trees.new(catalog), params.collection), "The collection is gone.")
  end
  if params.view then
    photos = Sources.openPhotos(catalog)
  elseif source then
    photos = Sources.photosOf({ source })
  end
  if params.rules then
    local hits = findPhotos(catalog, params.rules, true)
    photos = photos and Tables.among(hits, photos) or hits
  end
  return readFound(Tables.slice(photos or catalog:getAllPhotos(), nil, params.limit), params.wanted, call)
end

-- The whole catalog as it was last listed, and a version that changes whenever that list does.
local listed = { photos = {}, version = 0 }

---@param photos table[]
---@return boolean
local function isAsListed(photos)
  for index = 1, math.max(#photos, #listed.photos) do
    if photos[index] ~= listed.photos[index] then
      return false
    end
  end
  return true
end

--- A stretch of the whole catalog, newest first. Nothing is read if the server already has this version of the list.
---@param params { rules: table, offset: integer?, limit: integer?, knownVersion: number?, wanted: Wanted }
---@param call Call
---@return { total: integer, version: number, photos: table<string, any[]>? }
function Search.listAll(params, call)
  local photos = findPhotos(call.catalog, params.rules, false)
  if not isAsListed(photos) then
    listed = { photos = photos, version = math.max(LrDate.currentTime(), listed.version + 1) }
  end
  local answer = { total = #photos, version = listed.version }
  if params.knownVersion ~= listed.version then
    answer.photos = readFound(Tables.slice(photos, params.offset, params.limit), params.wanted, call)
  end
  return answer
end

--- Those of the photos that the rules find.
---@param params { uuids: string[], rules: table }
---@param call Call
---@return string[]
function Search.match(params, call)
  local photos, found = Photos.resolve(params.uuids, call, true)
  local isHit, matching = Tables.setOf(findPhotos(call.catalog, params.rules, true)), {}
  for index, photo in ipairs(photos) do
    if isHit[photo] then
      matching[#matching + 1] = found[index]
    end
  end
  return matching
end

---@param params { view: boolean? }
---@param call Call
---@return integer
function Search.count(params, call)
  return #(params.view and Sources.openPhotos(call.catalog) or call.catalog:getAllPhotos())
end

return Search
