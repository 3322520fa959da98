-- Exports, into a folder that the server chose, and previews.
local LrExportSession = import("LrExportSession")
local LrFileUtils = import("LrFileUtils")
local LrPathUtils = import("LrPathUtils")
local Call = require("Call")
local Files = require("Files")
local Photos = require("Photos")
local Wait = require("Wait")

local Pictures = {}

local PREVIEW_SECONDS = 10

---@param photo table
---@return string?
local function obstacleToExport(photo)
  if not photo:checkPhotoAvailability() then
    -- It would render nothing, without a word.
    return "Its original file is missing or offline."
  elseif photo.needsUpdateAISettings and photo:needsUpdateAISettings() then
    -- It would open a dialog, and wait for the user.
    return "Its AI settings need an update. Ask again."
  end
end

--- For each uuid, `{path}` or `{problem}`.
---@param params { uuids: string[], settings: table }
---@param call Call
---@return table[]
function Pictures.export(params, call)
  local photos, found = Photos.resolve(params.uuids, call)
  local outcomes, available, uuidOf = {}, {}, {}
  for index, photo in ipairs(photos) do
    uuidOf[photo] = found[index]
    local problem = obstacleToExport(photo)
    if problem then
      outcomes[#outcomes + 1] = { uuid = found[index], problem = problem }
    else
      available[#available + 1] = photo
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

--- Sends Lightroom's previews to the server as UUID.jpg, and lists those that it sent.
---@param params { uuids: string[], size: integer }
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
  Wait.atMost(PREVIEW_SECONDS, function()
    return waiting == 0 or not Call.progress(call, #requests - waiting, #photos)
  end)
  local saved = {}
  for index, uuid in ipairs(found) do
    if jpegs[index] and Call.sendFile(call, uuid .. ".jpg", jpegs[index]) then
      saved[#saved + 1] = uuid
    end
  end
  return saved
end

--- The text of the user's watermark files. They are with Lightroom's presets, which may be beside the catalog.
---@param call Call
---@return string[]
function Pictures.watermarks(_, call)
  local texts = {}
  local besideCatalog = Files.join(LrPathUtils.parent(call.catalog:getPath()), "Lightroom Settings")
  for _, presets in ipairs({ LrPathUtils.getStandardFilePath("appData"), besideCatalog }) do
    local folder = Files.join(presets, "Watermarks")
    if LrFileUtils.exists(folder) then
      for path in LrFileUtils.files(folder) do
        texts[#texts + 1] = path:find("%.lrtemplate$") and LrFileUtils.readFile(path) or nil
      end
    end
  end
  return texts
end

return Pictures
