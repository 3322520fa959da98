-- Exports and thumbnails, written to a folder that the server chose.
local LrExportSession = import("LrExportSession")
local LrTasks = import("LrTasks")
local Call = require("Call")
local Files = require("Files")
local Photos = require("Photos")

local Pictures = {}

local THUMBNAIL_POLLS, POLL_SECONDS = 1000, 0.01

--- For each uuid, `{path}` or `{problem}`.
---@param params { uuids: string[], settings: table }
---@param call Call
---@return table[]
function Pictures.export(params, call)
  local photos, found = Photos.resolve(params.uuids, call)
  local outcomes, available, uuidOf = {}, {}, {}
  for index, photo in ipairs(photos) do
    uuidOf[photo] = found[index]
    -- A missing original would render nothing, without a word.
    if photo:checkPhotoAvailability() then
      available[#available + 1] = photo
    else
      outcomes[#outcomes + 1] = { uuid = found[index], problem = "Its original file is missing or offline." }
    end
  end
  if #available == 0 then
    return outcomes
  end
  Call.announce(call, #available)
  local session = LrExportSession({ photosToExport = available, exportSettings = params.settings })
  -- A session cannot be stopped once it renders: skipRender would raise. So the server sends few photos at a time.
  for index, rendition in session:renditions() do
    local ok, text = rendition:waitForRender()
    outcomes[#outcomes + 1] = { uuid = uuidOf[rendition.photo], [ok and "path" or "problem"] = tostring(text) }
    Call.progress(call, index, #available)
  end
  return outcomes
end

--- Saves Lightroom's cached thumbnails as UUID.jpg, and lists those that it saved.
---@param params { uuids: string[], size: integer, folder: string }
---@param call Call
---@return string[]
function Pictures.thumbnails(params, call)
  local photos, found = Photos.resolve(params.uuids, call)
  local requests, jpegs, waiting = {}, {}, #photos
  for index, photo in ipairs(photos) do
    -- The request must be held. Its callback may come before it returns, or several times.
    requests[index] = photo:requestJpegThumbnail(params.size, params.size, function(jpeg)
      waiting = waiting - (jpegs[index] == nil and 1 or 0)
      jpegs[index] = jpeg or jpegs[index] or false
    end)
  end
  for _ = 1, THUMBNAIL_POLLS do
    if waiting == 0 or not Call.progress(call, #requests - waiting, #photos) then
      break
    end
    LrTasks.sleep(POLL_SECONDS)
  end
  local saved = {}
  for index, uuid in ipairs(found) do
    if jpegs[index] and Files.write(Files.join(params.folder, uuid .. ".jpg"), jpegs[index]) then
      saved[#saved + 1] = uuid
    end
  end
  return saved
end

return Pictures
