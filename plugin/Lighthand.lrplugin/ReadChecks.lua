-- What the plug-in assumes of Lightroom, as far as that can be checked without changing anything.
local LrDate = import("LrDate")
local Filmstrip = require("Filmstrip")
local People = require("People")
local Photos = require("Photos")
local Presets = require("Presets")
local Search = require("Search")
local Tables = require("Tables")
local Trees = require("Trees")
local UnitTests = require("UnitTests")
local Wait = require("Wait")

local ReadChecks = {}

local equal = UnitTests.equal

local EVERY_PHOTO = {
  combine = "union",
  rules = {
    { criteria = "rating", operation = "==", value = 0 },
    { criteria = "rating", operation = ">=", value = 1 },
  },
}

--- The active photo, or else the first.
---@param call Call
---@return table photo, string uuid
function ReadChecks.samplePhoto(call)
  local photo = call.catalog:getTargetPhoto() or call.catalog:getAllPhotos()[1]
  return photo or error("The catalog has no photos to test with.", 0), photo:getRawMetadata("uuid")
end

local samplePhoto = ReadChecks.samplePhoto

---@type Check[]
ReadChecks.cases = {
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
      local found = Search.find({ rules = rule, wanted = { raw = { "uuid" } } }, call).uuid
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

  {
    "One search lists every photo, as the same objects each time",
    function(call)
      local first = Search.listAll({ rules = EVERY_PHOTO, limit = 1, wanted = { raw = { "uuid" } } }, call)
      equal(first.total, #call.catalog:getAllPhotos())
      equal(Search.listAll({ rules = EVERY_PHOTO, knownVersion = first.version }, call).photos, nil)
    end,
  },
  {
    "Rules that compare with nothing accept a value, and their opposites find the other photos",
    function(call)
      local function count(criteria, operation, value)
        return #call.catalog:findPhotos({ searchDesc = { criteria = criteria, operation = operation, value = value } })
      end
      local total = #call.catalog:getAllPhotos()
      equal(count("hasAdjustments", "isTrue", true) + count("hasAdjustments", "isFalse", true), total)
      equal(count("title", "empty", "") + count("title", "notEmpty", ""), total)
    end,
  },
  {
    "A search for any word of a file's name finds it",
    function(call)
      local photo, uuid = samplePhoto(call)
      local word = photo:getFormattedMetadata("fileName"):match("%w+")
      local rule = { criteria = "filename", operation = "any", value = "nosuchname " .. word }
      equal(Search.match({ uuids = { uuid }, rules = rule }, call)[1], uuid)
    end,
  },
  {
    "The undocumented captureTime is the local time, held as if it were UTC",
    function(call)
      local photo = samplePhoto(call)
      local iso = photo:getRawMetadata("dateTimeOriginalISO8601") or ""
      if #iso < 19 then
        return "The photo has no full Date Time Original."
      end
      local seconds = math.floor(LrDate.timeToPosixDate(photo:getRawMetadata("captureTime")))
      equal(os.date("!%Y-%m-%dT%H:%M:%S", seconds), iso:sub(1, 19))
    end,
  },
  {
    "Stacks and edit stamps can be read in one batch",
    function(call)
      local keys = { "topOfStackInFolderContainingPhoto", "isInStackInFolder", "stackPositionInFolder" }
      keys[4], keys[5], keys[6] = "countStackInFolderMembers", "editCount", "lastEditTime"
      equal(type(Photos.columns({ (samplePhoto(call)) }, { raw = keys }, call).lastEditTime[1]), "number")
    end,
  },
  {
    "The filter bar can be read",
    function(call)
      equal(type(call.catalog:getCurrentViewFilter().filtersActive), "boolean")
    end,
  },
  {
    "Named people are keywords of the type person",
    function(call)
      return #People.list({}, call) == 0 and "No such keyword was found. Is anyone named in this catalog?" or nil
    end,
  },
  {
    "A preview is a JPEG, and asking for it does not mark the photo as exported",
    function(call)
      local photo, answer = samplePhoto(call), {}
      if not photo:checkPhotoAvailability() then
        return "The photo's original is offline."
      end
      local stamps = { raw = { "isExported", "lastEditTime" } }
      local before = Photos.columns({ photo }, stamps, call)
      answer.request = photo:requestJpegThumbnail(1024, 1024, function(jpeg, problem)
        answer.text = jpeg or problem
      end)
      Wait.atMost(Wait.WINDOW_SECONDS, function()
        return answer.text
      end)
      if answer.text == "error loading thumb" then
        return "Lightroom has no preview of it now."
      end
      equal((answer.text or ""):sub(1, 2), "\255\216")
      equal(Tables.equal(Photos.columns({ photo }, stamps, call), before), true)
    end,
  },
}

return ReadChecks
