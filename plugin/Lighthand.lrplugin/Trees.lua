-- Keywords and collections, addressed by paths of names that ignore case.
local LrStringUtils = import("LrStringUtils")
local Call = require("Call")
local Rules = require("Rules")

local Trees = {}

-- A published set can be the open source.
local SETS = { LrCollectionSet = true, LrPublishedCollectionSet = true }

---@class Level One parent's children.
---@field nodes table[]
---@field present table<table, true>
---@field named table<string, table> By name in lower case.
---@field complete boolean? Whether `named` has them all.

---@class Trees A cache of names, because each getter is slow. It is valid until the catalog next changes.
---@field catalog table
---@field paths table<table, string[]>
---@field children table<string, table<table, Level>> By getter, then parent.

---@param catalog table
---@return Trees
function Trees.new(catalog)
  return { catalog = catalog, paths = {}, children = {} }
end

---@param path string[]
---@param name string
---@return string[]
local function extended(path, name)
  local longer = { unpack(path) }
  longer[#longer + 1] = name
  return longer
end

---@param path string[]
---@return string[]
function Trees.parentPath(path)
  return { unpack(path, 1, #path - 1) }
end

---@param trees Trees
---@param node table?
---@return string[]
function Trees.pathOf(trees, node)
  if not node then
    return {}
  end
  trees.paths[node] = trees.paths[node] or extended(Trees.pathOf(trees, node:getParent()), node:getName())
  return trees.paths[node]
end

-- The children that each parent had when they were last all asked their names, in any call. Only a guess at where to
-- look: a long write would otherwise ask every keyword its name again for each gate.
---@type table<string, table<table, table<string, table>>>
local lastSeen = {}

---@param store table
---@param key any
---@return table
local function subtable(store, key)
  store[key] = store[key] or {}
  return store[key]
end

---@param trees Trees
---@param parent table
---@param getter string
---@param name string
---@return table?
local function child(trees, parent, getter, name)
  name = LrStringUtils.lower(name)
  local levels = subtable(trees.children, getter)
  if not levels[parent] then
    local nodes, present = parent[getter](parent), {}
    for _, node in ipairs(nodes) do
      present[node] = true
    end
    levels[parent] = { nodes = nodes, present = present, named = {} }
  end
  local level = levels[parent]
  if level.named[name] or level.complete then
    return level.named[name]
  end
  local guess = subtable(subtable(lastSeen, getter), parent)[name]
  if guess and level.present[guess] and LrStringUtils.lower(guess:getName()) == name then
    level.named[name] = guess
  else
    for _, node in ipairs(level.nodes) do
      level.named[LrStringUtils.lower(node:getName())] = node
    end
    level.complete, lastSeen[getter][parent] = true, level.named
  end
  return level.named[name]
end

---@param trees Trees
---@param path string[]
---@return table?
function Trees.keyword(trees, path)
  local node = trees.catalog
  for depth, name in ipairs(path) do
    node = node and child(trees, node, depth == 1 and "getKeywords" or "getChildren", name)
  end
  return #path > 0 and node or nil
end

---@param trees Trees
---@param path string[]
---@return table?
function Trees.set(trees, path)
  local node = trees.catalog
  for _, name in ipairs(path) do
    node = node and child(trees, node, "getChildCollectionSets", name)
  end
  return #path > 0 and node or nil
end

--- A collection, or failing that a set.
---@param trees Trees
---@param path string[]
---@return table?
function Trees.collection(trees, path)
  local parent = #path == 1 and trees.catalog or Trees.set(trees, Trees.parentPath(path))
  return parent and child(trees, parent, "getChildCollections", path[#path]) or Trees.set(trees, path)
end

---@param node table
---@return "set"|"smart"|"collection"
function Trees.typeOf(node)
  return SETS[node:type()] and "set" or node:isSmartCollection() and "smart" or "collection"
end

---@param node table
---@return table
function Trees.describeCollection(node)
  local kind = Trees.typeOf(node)
  return { name = node:getName(), type = kind, rules = kind == "smart" and Rules.fromSdk(node:getSearchDescription()) }
end

--- The collections in a collection set, at any depth; or the collection itself.
---@param node table
---@param found table[]
---@return table[]
function Trees.leaves(node, found)
  if not SETS[node:type()] then
    found[#found + 1] = node
    return found
  end
  for _, getter in ipairs({ "getChildCollections", "getChildCollectionSets" }) do
    for _, inner in ipairs(node[getter](node)) do
      Trees.leaves(inner, found)
    end
  end
  return found
end

---@param params { counts: boolean? }
---@param call Call
---@return table[]
function Trees.listKeywords(params, call)
  local listed = {}
  local function walk(keywords, above)
    for _, keyword in ipairs(keywords) do
      local path = extended(above, keyword:getName())
      listed[#listed + 1] = { path = path, count = params.counts and #keyword:getPhotos() or nil }
      Call.progressOrStop(call, #listed, #listed + 1)
      walk(keyword:getChildren(), path)
    end
  end
  walk(call.catalog:getKeywords(), {})
  return listed
end

---@param params { counts: boolean? }
---@param call Call
---@return table[]
function Trees.listCollections(params, call)
  local listed = {}
  local function walk(parent, above)
    for _, node in ipairs(parent:getChildCollections()) do
      local count = params.counts and #node:getPhotos() or nil
      listed[#listed + 1] = { path = extended(above, node:getName()), type = Trees.typeOf(node), count = count }
      Call.progressOrStop(call, #listed, #listed + 1)
    end
    for _, set in ipairs(parent:getChildCollectionSets()) do
      listed[#listed + 1] = { path = extended(above, set:getName()), type = "set" }
      walk(set, listed[#listed].path)
    end
  end
  walk(call.catalog, {})
  return listed
end

return Trees
