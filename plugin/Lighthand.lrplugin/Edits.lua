-- Batched reads, and batched changes with the values before and after. The server decides what shares a gate.
local LrTasks = import("LrTasks")
local Call = require("Call")
local Photos = require("Photos")
local Presets = require("Presets")
local Rules = require("Rules")
local Trees = require("Trees")

local Edits = {}

---@class Reading
---@field uuids string[]
---@field wanted Wanted
---@field keywords string[][]?
---@field collections string[][]?
---@field paths string[]?
---@field justFound boolean?

---@param reading Reading
---@param photos table[]
---@param found string[]
---@param call Call
---@return table
local function read(reading, photos, found, call)
  local trees = Trees.new(call.catalog)
  local values = { photos = Photos.columns(photos, reading.wanted, call), keywords = {}, collections = {} }
  values.photos.uuid = found
  for index, path in ipairs(reading.keywords or {}) do
    local keyword = Trees.keyword(trees, path)
    values.keywords[index] = keyword and keyword:getName() or false
  end
  for index, path in ipairs(reading.collections or {}) do
    local node = Trees.collection(trees, path)
    values.collections[index] = node and Trees.describeCollection(node) or false
  end
  values.paths = reading.paths and Photos.at(reading, call)
  return values
end

---@param reading Reading
---@param call Call
---@return table
function Edits.read(reading, call)
  local photos, found = Photos.resolve(reading.uuids, call, reading.justFound)
  return read(reading, photos, found, call)
end

---@generic T
---@param value T?
---@param complaint string
---@return T
local function need(value, complaint)
  return value or error(complaint, 0)
end

--- The photo's new list of masks. A number stands for one that it has, which so stays exactly as Lightroom holds it.
---@param photo table
---@param masks { presentIds: string[], list: (integer|table)[] }
---@return table[]
local function mergedMasks(photo, masks)
  local present, merged = photo:getDevelopSettings().MaskGroupBasedCorrections or {}, {}
  for index = 1, math.max(#present, #masks.presentIds) do
    local id = present[index] and (present[index].CorrectionID or "")
    need(id == masks.presentIds[index], "Its masks were changed in Lightroom meanwhile. Ask again.")
  end
  for index, mask in ipairs(masks.list) do
    merged[index] = type(mask) == "number" and present[mask] or mask
  end
  return merged
end

---@type table<string, fun(edit: table, trees: Trees, photo: table?)>
Edits.OPERATIONS = {
  metadata = function(edit, _, photo)
    photo:setRawMetadata(edit.key, edit.value)
  end,
  tag = function(edit, trees, photo)
    local keyword = need(Trees.keyword(trees, edit.path), "The keyword is not in the catalog.")
    photo[edit.on and "addKeyword" or "removeKeyword"](photo, keyword)
  end,
  member = function(edit, trees, photo)
    local collection = need(Trees.collection(trees, edit.path), "The collection is not in the catalog.")
    collection[edit.on and "addPhotos" or "removePhotos"](collection, { photo })
  end,
  develop = function(edit, _, photo)
    Presets.requireEditable(photo)
    if edit.masks then
      edit.settings.MaskGroupBasedCorrections = mergedMasks(photo, edit.masks)
    end
    Presets.saveSnapshot(photo, edit.snapshot)
    photo:applyDevelopSettings(edit.settings, edit.history)
  end,
  preset = function(edit, _, photo)
    local preset = need(import("LrApplication").developPresetByUuid(edit.preset), "The preset is gone.")
    Presets.requireEditable(photo)
    Presets.saveSnapshot(photo, edit.snapshot)
    photo:applyDevelopPreset(preset, nil, edit.amount)
  end,
  updateAiSettings = function(_, _, photo)
    Presets.requireEditable(photo)
    photo:updateAISettings()
  end,
  createSnapshot = function(edit, _, photo)
    photo:createDevelopSnapshot(edit.name, false)
  end,
  addPhoto = function(edit, trees)
    trees.catalog:addPhoto(edit.path)
  end,
  createKeyword = function(edit, trees)
    -- A nil parent would quietly mean the top level.
    local parent = #edit.path > 1 and need(Trees.keyword(trees, Trees.parentPath(edit.path)), "Its parent is missing.")
    trees.catalog:createKeyword(edit.path[#edit.path], {}, true, parent or nil, true)
  end,
  renameKeyword = function(edit, trees)
    need(Trees.keyword(trees, edit.path), "The keyword is gone."):setAttributes({ keywordName = edit.name })
  end,
  createCollection = function(edit, trees)
    local name, catalog = edit.path[#edit.path], trees.catalog
    local parent = #edit.path > 1 and need(Trees.set(trees, Trees.parentPath(edit.path)), "Its set is missing.") or nil
    if edit.rules then
      catalog:createSmartCollection(name, Rules.toSdk(edit.rules), parent, false)
    else
      catalog[edit.isSet and "createCollectionSet" or "createCollection"](catalog, name, parent, false)
    end
  end,
  renameCollection = function(edit, trees)
    need(Trees.collection(trees, edit.path), "The collection is gone."):setName(edit.name)
  end,
  deleteCollection = function(edit, trees)
    local node = need(Trees.collection(trees, edit.path), "The collection is gone.")
    local kind = Trees.typeOf(node)
    local holds = kind == "set" and #node:getChildCollections() + #node:getChildCollectionSets()
      or kind == "collection" and #node:getPhotos()
      or 0
    need(holds == 0, "It is not empty.")
    node:delete()
  end,
}

---@param edit table
---@param trees Trees
---@param byUuid table<string, table>
---@return string|false problem
local function attempt(edit, trees, byUuid)
  local ok, problem = LrTasks.pcall(function()
    Edits.OPERATIONS[edit.op](edit, trees, edit.uuid and need(byUuid[edit.uuid], "The photo has left the catalog."))
  end)
  return not ok and tostring(problem)
end

--- Makes the edits in one gate, and those in their `next` in a second. `problems` has why each failed, or false.
---@param params { edits: table[], reading: Reading }
---@param call Call
---@return { before: table, after: table, problems: (string|false)[] }
function Edits.change(params, call)
  local photos, found, byUuid = Photos.resolve(params.reading.uuids, call)
  local before, problems, unfinished = nil, {}, {}
  Call.gate(call, function()
    before = read(params.reading, photos, found, call)
    local trees = Trees.new(call.catalog)
    for index, edit in ipairs(params.edits) do
      problems[index] = attempt(edit, trees, byUuid)
      unfinished[index] = not problems[index] and edit.next or nil
    end
  end)
  if next(unfinished) then
    Call.gate(call, function()
      for index, edit in pairs(unfinished) do
        problems[index] = attempt(edit, Trees.new(call.catalog), byUuid)
      end
    end)
  end
  -- Changes land only when the gate ends, and Lightroom drops bad ones in silence.
  return { before = before, after = read(params.reading, photos, found, call), problems = problems }
end

return Edits
