-- Changes that Lightroom makes only to the photo that is selected, or open in Develop. They run outside a write gate.
local LrDevelopController = import("LrDevelopController")
local LrTasks = import("LrTasks")
local Borrowing = require("Borrowing")
local Call = require("Call")
local Presets = require("Presets")
local Tables = require("Tables")
local Wait = require("Wait")

local Steps = {}

local SNAPSHOT_SECONDS = 2
-- Auto was seen to take 12 s, and Denoise 35 s on a fast computer.
local AUTO_SECONDS, DENOISE_SECONDS = 20, 600
-- What a slider reads until Auto has been worked out.
local AUTO_PENDING = -999999

--- Returns a function that tells whether the photo's settings differ from now.
---@param photo table
---@return fun(): boolean
local function watchSettings(photo)
  local before = photo:getDevelopSettings()
  return function()
    local settings = photo:getDevelopSettings()
    return settings.Exposure2012 ~= AUTO_PENDING and not Tables.equal(settings, before)
  end
end

---@param photo table
---@param name string
---@return table?
local function snapshotNamed(photo, name)
  for _, snapshot in ipairs(photo:getDevelopSnapshots()) do
    if snapshot.name == name then
      return snapshot
    end
  end
end

--- Reports differ on whether a snapshot call works inside a gate or outside one, so both are tried.
---@param call Call
---@param attempt fun()
---@param hasWorked fun(): boolean
---@return boolean
local function trySnapshotCall(call, attempt, hasWorked)
  LrTasks.pcall(Call.gate, call, attempt)
  return Wait.atMost(SNAPSHOT_SECONDS, hasWorked)
    or (LrTasks.pcall(attempt) and Wait.atMost(SNAPSHOT_SECONDS, hasWorked))
end

--- Switches a feature of the Enhance panel, and waits until its result is stored.
---@param photo table
---@param call Call
---@param feature string
---@param amount integer 0 switches it off.
local function enhance(photo, call, feature, amount)
  local hasChanged = watchSettings(photo)
  LrDevelopController.setEnhance(feature, amount > 0, amount > 0 and amount or nil)
  local finished = Wait.atMost(DENOISE_SECONDS, function()
    Call.progress(call, 0, 1)
    return hasChanged() and not (LrDevelopController.getEnhancePanelState() or {}).enhanceNeedsUpdate
  end)
  if not finished then
    error("Lightroom did not finish Denoise in " .. DENOISE_SECONDS .. " s.", 0)
  end
end

--- Each returns nothing, or why the photo did not change.
---@type table<string, fun(step: table, photo: table, call: Call): string?>
Steps.OPERATIONS = {}

function Steps.OPERATIONS.restoreSnapshot(step, photo, call)
  local snapshot = snapshotNamed(photo, step.name) or error("The snapshot is gone.", 0)
  local function apply()
    photo:applyDevelopSnapshot(snapshot.snapshotID)
  end
  if not trySnapshotCall(call, apply, watchSettings(photo)) then
    return "Its settings did not change. They are the snapshot's already, or Lightroom did not apply it."
  end
end

function Steps.OPERATIONS.deleteSnapshot(step, photo, call)
  local snapshot = snapshotNamed(photo, step.name)
  local function isGone()
    return snapshotNamed(photo, step.name) == nil
  end
  -- Reports also differ on which of its two ids deletes it.
  for _, key in ipairs({ "id_global", "snapshotID" }) do
    local function delete()
      photo:deleteDevelopSnapshot(snapshot[key])
    end
    if isGone() or trySnapshotCall(call, delete, isGone) then
      return nil
    end
  end
  return "Lightroom did not delete the snapshot."
end

function Steps.OPERATIONS.autoTone(_, photo)
  local hasChanged = watchSettings(photo)
  LrDevelopController.setAutoTone()
  if not Wait.atMost(AUTO_SECONDS, hasChanged) then
    return "Lightroom's Auto changed nothing in " .. AUTO_SECONDS .. " s. The photo may have it already."
  end
end

function Steps.OPERATIONS.reset(_, photo)
  local hasChanged = watchSettings(photo)
  LrDevelopController.resetAllDevelopAdjustments()
  if not Wait.atMost(Wait.WINDOW_SECONDS, hasChanged) then
    return "Lightroom's Reset changed nothing in " .. Wait.WINDOW_SECONDS .. " s."
  end
end

function Steps.OPERATIONS.denoise(step, photo, call)
  if not LrDevelopController.setEnhance then
    return "Denoise needs Lightroom Classic 15.3 or later."
  end
  local panel = {}
  -- It is disabled until the photo has loaded at full quality.
  local isReady = Wait.atMost(Wait.WINDOW_SECONDS, function()
    panel = LrDevelopController.getEnhancePanelState() or {}
    return panel.denoiseEnabled
  end)
  if not isReady then
    return "Lightroom offers no Denoise for it. Its original must be online. " .. (panel.denoiseInfoText or "")
  end
  enhance(photo, call, "denoise", step.amount)
  -- Denoise switches Raw Details on, and leaves it so.
  if step.amount == 0 and LrDevelopController.getEnhancePanelState().rawDetailsState then
    enhance(photo, call, "rawDetails", 0)
  end
end

function Steps.OPERATIONS.rotate(step, photo)
  for _ = 1, math.abs(step.quarterTurns) do
    local hasChanged = watchSettings(photo)
    photo[step.quarterTurns > 0 and "rotateRight" or "rotateLeft"](photo)
    if not Wait.atMost(Wait.WINDOW_SECONDS, hasChanged) then
      return "Lightroom did not rotate it."
    end
  end
end

---@param step table
---@param borrowed Borrowed
---@param call Call
---@return string? problem
local function perform(step, borrowed, call)
  local photo = call.catalog:findPhotoByUuid(step.uuid) or error("The photo has left the catalog.", 0)
  Presets.requireEditable(photo)
  if step.op == "rotate" then
    Borrowing.select(borrowed, { photo })
  else
    Borrowing.openInDevelop(borrowed, photo)
  end
  if step.snapshot then
    Call.gate(call, function()
      Presets.saveSnapshot(photo, step.snapshot)
    end)
  end
  -- The gate may have had to wait, and these calls would change whichever photo the user has moved to.
  if call.catalog:getTargetPhoto() ~= photo then
    return "The user moved to another photo meanwhile, so it was left alone."
  end
  return Steps.OPERATIONS[step.op](step, photo, call)
end

--- For each step, why it failed or false.
---@param params { steps: table[] }
---@param call Call
---@return (string|false)[]
function Steps.run(params, call)
  Call.start(call)
  return Borrowing.run(call.catalog, function(borrowed)
    local problems, wanted = {}, true
    for index, step in ipairs(params.steps) do
      wanted = wanted and Call.progress(call, index - 1, #params.steps)
      local problem = "The call was cancelled."
      if wanted then
        problem = select(2, LrTasks.pcall(perform, step, borrowed, call))
      end
      problems[index] = problem ~= nil and tostring(problem)
    end
    return problems
  end)
end

return Steps
