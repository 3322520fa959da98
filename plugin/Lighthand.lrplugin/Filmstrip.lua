-- What the user has in front of them: sources and selection.
local LrApplicationView = import("LrApplicationView")
local LrTasks = import("LrTasks")
local Call = require("Call")
local Photos = require("Photos")
local Selection = require("Selection")
local Trees = require("Trees")

local Filmstrip = {}

local OWN_SET = "Lighthand"
-- Lightroom resets the selection a moment after a change of source.
local SETTLE_SECONDS = 0.25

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
  local listed = params.limit and { unpack(photos, 1, math.min(#photos, params.limit)) } or photos
  return {
    sources = sources,
    selected = #photos,
    selection = Photos.uuids(listed, call),
    active = active and active:getRawMetadata("uuid"),
    module = LrApplicationView.getCurrentModuleName(),
  }
end

---@param catalog table
---@param sources table[]
local function switchTo(catalog, sources)
  assert(catalog:setActiveSources(sources) ~= false, "Lightroom would not open that source.")
  LrTasks.sleep(SETTLE_SECONDS)
end

--- For SDK calls that act on the selection: selects exactly `photos`, runs `work`, and gives the user their view back.
---@param call Call
---@param photos table[]
---@param work fun(): any
---@return any
function Filmstrip.withSelection(call, photos, work)
  local catalog, switched = call.catalog, false
  local sources, module = catalog:getActiveSources(), LrApplicationView.getCurrentModuleName()
  local chosen, active = Selection.get(catalog)
  local ok, result = LrTasks.pcall(function()
    if not Selection.set(catalog, photos) then
      switched = true
      switchTo(catalog, { catalog.kAllPhotos })
      if not Selection.set(catalog, photos) then
        Call.refuse(call, "hidden", "Lightroom would not select the photos. A filter or a closed stack may hide them.")
      end
    end
    return work()
  end)
  if LrApplicationView.getCurrentModuleName() ~= module then
    LrApplicationView.switchToModule(module)
  end
  if switched then
    switchTo(catalog, sources)
  end
  Selection.set(catalog, chosen, active)
  if not ok then
    error(result, 0)
  end
  return result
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
    switchTo(catalog, { source })
  end
  return source ~= nil
end

---@param params { uuids: string[], active: string? }
---@param call Call
---@return string[] selected
function Filmstrip.select(params, call)
  local photos, _, byUuid = Photos.resolve(params.uuids, call)
  Selection.set(call.catalog, photos, params.active and byUuid[params.active])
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
  LrApplicationView.switchToModule("library")
  switchTo(catalog, { collection })
  return { count = #collection:getPhotos() }
end

--- Virtual copies can be made only of the selection, and outside a gate.
---@param params { uuids: string[], name: string? }
---@param call Call
---@return table
function Filmstrip.copy(params, call)
  local catalog, photos = call.catalog, Photos.resolve(params.uuids, call)
  local function copy(chosen)
    -- Checked at the last moment: the user may have clicked since, and no copy can be removed.
    return Selection.set(catalog, chosen) and catalog:createVirtualCopies(params.name) or {}
  end
  local copies = Filmstrip.withSelection(call, photos, function()
    Call.start(call)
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
