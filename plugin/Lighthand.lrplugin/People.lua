-- The people whom the user has named in Lightroom. Each is a keyword of the type "person".
local LrStringUtils = import("LrStringUtils")
local Call = require("Call")
local Photos = require("Photos")

local People = {}

---@param params { name: string? }
---@param call Call
---@return { name: string, uuids: string[] }[]
function People.list(params, call)
  local people, visited = {}, 0
  local wanted = params.name and LrStringUtils.lower(params.name)
  local function walk(keywords)
    for _, keyword in ipairs(keywords) do
      local attributes = keyword:getAttributes()
      local name = attributes.keywordType == "person" and keyword:getName()
      if name and (not wanted or LrStringUtils.lower(name) == wanted) then
        people[#people + 1] = { name = name, uuids = Photos.uuids(keyword:getPhotos(), call) }
      end
      visited = visited + 1
      Call.progressOrStop(call, visited, visited + 1)
      walk(keyword:getChildren())
    end
  end
  walk(call.catalog:getKeywords())
  return people
end

return People
