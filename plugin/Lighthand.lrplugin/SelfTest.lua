-- Checks, inside Lightroom, the things that the plug-in assumes of it.
local LrTasks = import("LrTasks")
local Call = require("Call")
local Edits = require("Edits")
local Files = require("Files")
local Filmstrip = require("Filmstrip")
local Photos = require("Photos")
local Presets = require("Presets")
local Trees = require("Trees")
local UnitTests = require("UnitTests")

local SelfTest = {}

local equal = UnitTests.equal

---@param call Call
---@return table photo, string uuid
local function samplePhoto(call)
  local photo = call.catalog:getTargetPhoto() or call.catalog:getAllPhotos()[1]
  return photo or error("The catalog has no photos to test with.", 0), photo:getRawMetadata("uuid")
end

local READING = {
  {
    "The home folder can be written",
    function()
      equal(Files.write(Files.home("logs", "plugin.log"), "", "ab"), true)
    end,
  },
  {
    "A photo is found by its uuid and by its path",
    function(call)
      local photo, uuid = samplePhoto(call)
      equal(call.catalog:findPhotoByUuid(uuid), photo)
      equal(type(Photos.at({ paths = { photo:getRawMetadata("path") } }, call)[1]), "string")
      equal(#Photos.resolve({ "00000000-0000-0000-0000-000000000000" }, call), 0)
    end,
  },
  {
    "A search by rating finds that photo",
    function(call)
      local photo, uuid = samplePhoto(call)
      local rule = { criteria = "rating", operation = "==", value = photo:getRawMetadata("rating") or 0 }
      local found = Photos.find({ rules = rule, wanted = { raw = { "uuid" } } }, call).uuid
      equal(table.concat(found, " "):find(uuid, 1, true) ~= nil, true)
    end,
  },
  {
    "Develop settings have the keys of process version 2012 or later",
    function(call)
      equal(type(samplePhoto(call):getDevelopSettings().Exposure2012), "number")
    end,
  },
  {
    "Sources, collections and presets can be listed",
    function(call)
      equal(type(Filmstrip.describe({ limit = 1 }, call).selected), "number")
      equal(type(Trees.listCollections({}, call)), "table")
      equal(type(Presets.list()), "table")
    end,
  },
}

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

local WRITING = {
  {
    "A rating is written and put back",
    function(call)
      local photo = samplePhoto(call)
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
      local photo = samplePhoto(call)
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
      local photo = samplePhoto(call)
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
}

---@param call Call
---@param ... table[] Lists of cases.
---@return { passed: integer, failed: integer, results: table[] }
local function run(call, ...)
  local report = { passed = 0, failed = 0, results = {} }
  for _, cases in ipairs({ ... }) do
    for _, case in ipairs(cases) do
      local ok, problem = LrTasks.pcall(case[2], call)
      local tally = ok and "passed" or "failed"
      report[tally] = report[tally] + 1
      report.results[#report.results + 1] = { name = case[1], ok = ok, error = not ok and tostring(problem) or nil }
      Call.progressOrStop(call, #report.results, #report.results + 1)
    end
  end
  return report
end

---@param call Call
---@return table
function SelfTest.reading(_, call)
  return run(call, UnitTests.cases, READING)
end

---@param call Call
---@return table
function SelfTest.writing(_, call)
  return run(call, UnitTests.cases, READING, WRITING)
end

return SelfTest
