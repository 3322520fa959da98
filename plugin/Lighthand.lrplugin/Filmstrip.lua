-- What the user has in front of them: sources and selection.
local LrApplicationView = import("LrApplicationView")
local Borrowing = require("Borrowing")
local Call = require("Call")
local Photos = require("Photos")
local Selection = require("Selection")
local Sources = require("Sources")
local Tables = require("Tables")
local Trees = require("Trees")

local Filmstrip = {}

local OWN_SET = "Lighthand"

---@param params { limit: integer? }
---@param call Call
---@return table
function Filmstrip.describe(params, call)
  local sources, trees = {}, Trees.new(call.catalog)
  for index, source in ipairs(call.catalog:getActiveSources()) do
    if type(source) == "string" then
      sources[index] = source == call.catalog.kAllPhotos and { all = true } or { name = source }
    elseif source:type() == "LrFolder" then
      sources[index] = { folder = source:getPath() }
    else
      sources[index] = { collection = Trees.pathOf(trees, source) }
    end
  end
  local photos, active = Selection.get(call.catalog)
  local listed = Tables.slice(photos, nil, params.limit)
  return {
    sources = sources,
    selected = #photos,
    selection = Photos.uuids(listed, call),
    active = active and active:getRawMetadata("uuid"),
    filter = Sources.filter(call.catalog),
    module = LrApplicationView.getCurrentModuleName(),
  }
end

---@param catalog table
---@param source table
local function switchTo(catalog, source)
  if not Sources.open(catalog, { source }) then
    error("Lightroom would not open that source.", 0)
  end
end

---@param params { collection: string[]?, folder: string? }
---@param call Call
---@return boolean found
function Filmstrip.open(params, call)
  local catalog, source = call.catalog, call.catalog.kAllPhotos
  if params.collection then
    source = Trees.collection(Trees.new(catalog), params.collection)
  elseif params.folder then
    source = catalog:getFolderByPath(params.folder)
  end
  if source then
    switchTo(catalog, source)
  end
  return source ~= nil
end

---@param params { uuids: string[], active: string? }
---@param call Call
---@return string[] selected
function Filmstrip.select(params, call)
  local photos, _, byUuid = Photos.resolve(params.uuids, call)
  local shown = Sources.shownAmong(call.catalog, photos)
  Selection.set(call.catalog, shown, Tables.among({ byUuid[params.active or ""] }, shown)[1])
  return Photos.uuids((Selection.get(call.catalog)), call)
end

--- Fills a collection in our own set, and opens it.
---@param params { uuids: string[], name: string }
---@param call Call
---@return { count: integer }
function Filmstrip.show(params, call)
  local catalog, photos = call.catalog, Photos.resolve(params.uuids, call)
  local function find()
    return Trees.collection(Trees.new(catalog), { OWN_SET, params.name })
  end
  local existing = find()
  if existing and Trees.typeOf(existing) ~= "collection" then
    Call.refuse(call, "taken", "That name belongs to a smart collection or a set. Choose another.")
  end
  Call.gate(call, function()
    local collection = existing
      or catalog:createCollection(params.name, catalog:createCollectionSet(OWN_SET, nil, true), true)
    collection:removeAllPhotos()
    collection:addPhotos(photos)
  end)
  -- What the gate created could not be read inside it.
  local collection = find()
  Borrowing.switchTo("library")
  switchTo(catalog, collection)
  return { count = #collection:getPhotos() }
end

--- Virtual copies can be made only of the selection, and outside a gate.
---@param params { uuids: string[], name: string? }
---@param call Call
---@return table
function Filmstrip.copy(params, call)
  local catalog, photos = call.catalog, Photos.resolve(params.uuids, call)
  local copies = Borrowing.run(catalog, function(borrowed)
    local function copy(chosen)
      Borrowing.select(borrowed, chosen)
      Call.start(call)
      -- Checked at the last moment: the user may have clicked since, and undo removes no copy.
      return Selection.is(catalog, chosen) and catalog:createVirtualCopies(params.name) or {}
    end
    local made = copy(photos)
    -- Outside the grid, a command takes only the active photo.
    for index = 2, #made == 1 and #photos or 0 do
      made[#made + 1] = copy({ photos[index] })[1]
    end
    return made
  end)
  return Photos.columns(copies, { raw = { "uuid", "masterPhoto" } }, call)
end

return Filmstrip
