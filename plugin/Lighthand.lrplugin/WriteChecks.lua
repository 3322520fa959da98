-- What the plug-in assumes of Lightroom's write gates. Each check puts back what it changed.
local Call = require("Call")
local Edits = require("Edits")
local ReadChecks = require("ReadChecks")
local UnitTests = require("UnitTests")

local WriteChecks = {}

local equal = UnitTests.equal

--- Changes a value, reads it, and puts the old one back before judging.
---@param call Call
---@param get fun(): any
---@param set fun(value: any)
---@param value any
local function tryAndRestore(call, get, set, value)
  local before = get()
  Call.gate(call, function()
    set(value)
  end)
  local during = get()
  Call.gate(call, function()
    set(before)
  end)
  equal(during, value)
  equal(get(), before)
end

---@type Check[]
WriteChecks.cases = {
  {
    "A rating is written and put back",
    function(call)
      local photo = ReadChecks.samplePhoto(call)
      tryAndRestore(call, function()
        return photo:getRawMetadata("rating")
      end, function(rating)
        photo:setRawMetadata("rating", rating ~= 0 and rating or nil)
      end, (photo:getRawMetadata("rating") or 0) % 5 + 1)
    end,
  },
  {
    "A title is written and put back",
    function(call)
      local photo = ReadChecks.samplePhoto(call)
      tryAndRestore(call, function()
        return photo:getFormattedMetadata("title") or ""
      end, function(title)
        photo:setRawMetadata("title", title)
      end, "Lighthand's test: é 写真")
    end,
  },
  {
    "A slider is moved and put back",
    function(call)
      local photo = ReadChecks.samplePhoto(call)
      tryAndRestore(call, function()
        return photo:getDevelopSettings().Contrast2012
      end, function(contrast)
        photo:applyDevelopSettings({ Contrast2012 = contrast }, "Lighthand: test")
      end, photo:getDevelopSettings().Contrast2012 == 7 and 8 or 7)
    end,
  },
  {
    "A collection is made and deleted",
    function(call)
      local path = { "Lighthand test " .. os.time() }
      local function after(op)
        local reading = { uuids = {}, wanted = {}, collections = { path } }
        return Edits.change({ edits = { { op = op, path = path } }, reading = reading }, call).after.collections[1]
      end
      local made = after("createCollection")
      equal(after("deleteCollection"), false)
      equal(made and made.name, path[1])
    end,
  },

  {
    "A keyword's case is changed by way of another name (the keyword stays in the list)",
    function(call)
      local path = { "Lighthand test" }
      local function after(edit)
        local reading = { uuids = {}, wanted = {}, keywords = { path } }
        return Edits.change({ edits = { edit }, reading = reading }, call).after.keywords[1]
      end
      local function renamed(name)
        local second = { op = "renameKeyword", path = { "Lighthand test 2" }, name = name }
        return after({ op = "renameKeyword", path = path, name = "Lighthand test 2", next = second })
      end
      after({ op = "createKeyword", path = path })
      equal(renamed("LIGHTHAND TEST"), "LIGHTHAND TEST")
      equal(renamed("Lighthand test"), "Lighthand test")
    end,
  },
}

return WriteChecks
