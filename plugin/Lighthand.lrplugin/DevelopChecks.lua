-- What the plug-in assumes of Develop, masks and AI settings. The checks run in order on a virtual copy, which the
-- first makes and the last removes.
local LrSelection = import("LrSelection")
local Borrowing = require("Borrowing")
local Call = require("Call")
local Filmstrip = require("Filmstrip")
local Presets = require("Presets")
local ReadChecks = require("ReadChecks")
local Selection = require("Selection")
local Steps = require("Steps")
local UnitTests = require("UnitTests")
local Wait = require("Wait")

local DevelopChecks = {}

local equal = UnitTests.equal

local NAME = "Lighthand test"
local MASK_ID = "7A1C0B52-3D4E-4F60-8A9B-0C1D2E3F4A5B"
local COMPONENT_ID = "8B2D1C63-4E5F-4071-9BAC-1D2E3F4A5B6C"
local COMPUTING_SECONDS = 60

local copy

---@return table
local function settings()
  return (copy or error("There is no virtual copy to test on.", 0)):getDevelopSettings()
end

---@param call Call
---@param values table
local function apply(call, values)
  Call.gate(call, function()
    copy:applyDevelopSettings(values, NAME)
  end)
end

--- Runs a step on the copy, and fails with its problem.
---@param call Call
---@param step table
local function run(call, step)
  step.uuid = (copy or error("There is no virtual copy to test on.", 0)):getRawMetadata("uuid")
  equal(Steps.run({ steps = { step } }, call)[1], false)
end

--- Gives the copy one mask, and reads it back.
---@param call Call
---@param component table
---@return table
local function writeMask(call, component)
  component.MaskID, component.MaskActive, component.MaskValue = COMPONENT_ID, true, 1
  component.MaskBlendMode, component.MaskInverted = 0, false
  local mask = { What = "Correction", CorrectionID = MASK_ID, CorrectionName = NAME, CorrectionActive = true }
  mask.CorrectionAmount, mask.LocalExposure2012, mask.CorrectionMasks = 1, -0.25, { component }
  apply(call, { MaskGroupBasedCorrections = { mask } })
  return settings().MaskGroupBasedCorrections[1]
end

---@type Check[]
DevelopChecks.cases = {
  {
    "A virtual copy is made, and the selection comes back",
    function(call)
      local selected, active = Selection.get(call.catalog)
      local _, uuid = ReadChecks.samplePhoto(call)
      copy = nil
      copy = call.catalog:findPhotoByUuid(Filmstrip.copy({ uuids = { uuid }, name = NAME }, call).uuid[1])
      equal(Selection.is(call.catalog, selected, active), true)
    end,
  },
  {
    "A snapshot holds the settings from before its gate, and is applied and deleted in Develop",
    function(call)
      local before = settings().Contrast2012
      Call.gate(call, function()
        Presets.saveSnapshot(copy, NAME)
        copy:applyDevelopSettings({ Contrast2012 = before == 7 and 8 or 7 }, NAME)
      end)
      local name = NAME .. " [" .. NAME .. "]"
      run(call, { op = "restoreSnapshot", name = name })
      run(call, { op = "deleteSnapshot", name = name })
      equal(settings().Contrast2012, before)
    end,
  },
  {
    "Rotating changes the orientation and swaps the sides",
    function(call)
      local orientation, size = settings().orientation, copy:getRawMetadata("dimensions")
      run(call, { op = "rotate", quarterTurns = 1 })
      equal(copy:getRawMetadata("dimensions").width, size.height)
      run(call, { op = "rotate", quarterTurns = -1 })
      equal(settings().orientation, orientation)
    end,
  },
  {
    "A gradient mask is stored under the id that it was given",
    function(call)
      local mask = writeMask(call, { What = "Mask/Gradient", ZeroX = 0.5, ZeroY = 0.5, FullX = 0.5, FullY = 0.1 })
      equal(mask.CorrectionID, MASK_ID)
      equal(mask.LocalExposure2012, -0.25)
      equal(mask.CorrectionMasks[1].FullY, 0.1)
    end,
  },
  {
    "A subject mask needs an update, which ends with a digest or a reason",
    function(call)
      writeMask(call, { What = "Mask/Image", MaskSubType = 1, ReferencePoint = "0.500000 0.500000", ErrorReason = 0 })
      equal(not copy.needsUpdateAISettings or copy:needsUpdateAISettings(), true)
      Call.gate(call, function()
        copy:updateAISettings()
      end)
      local computed = Wait.atMost(COMPUTING_SECONDS, function()
        local component = settings().MaskGroupBasedCorrections[1].CorrectionMasks[1]
        local isFree = not copy.isAvailableForEditing or copy:isAvailableForEditing()
        return Call.progress(call, 0, 1) and isFree and (component.MaskDigest or component.ErrorReason ~= 0)
      end)
      equal(computed, true)
      equal(copy.needsUpdateAISettings and copy:needsUpdateAISettings() or false, false)
    end,
  },
  {
    "An empty table clears the masks and the look",
    function(call)
      apply(call, { MaskGroupBasedCorrections = {}, Look = {} })
      equal(#(settings().MaskGroupBasedCorrections or {}), 0)
      equal((settings().Look or {}).Name, nil)
    end,
  },
  {
    "Automatic Upright is worked out by the time its gate ends",
    function(call)
      apply(call, { PerspectiveUpright = 1, CropConstrainToWarp = 1 })
      equal(settings().PerspectiveUpright, 1)
      equal(type(settings().UprightTransform_0), "string")
    end,
  },
  {
    "Adobe's Auto and Reset reach the catalog",
    function(call)
      run(call, { op = "reset" })
      equal(settings().PerspectiveUpright, 0)
      run(call, { op = "autoTone" })
    end,
  },
  {
    "Denoise is switched on and off",
    function(call)
      local format = copy:getRawMetadata("fileFormat")
      if format ~= "RAW" or not copy:checkPhotoAvailability() or not import("LrDevelopController").setEnhance then
        return "It needs Lightroom 15.3, and a raw that is online as the active photo."
      end
      run(call, { op = "denoise", amount = 40 })
      equal(settings().FilterList.Filters[1].Name, "Enhance")
      run(call, { op = "denoise", amount = 0 })
      equal(((settings().FilterList or {}).Filters or {})[1], nil)
    end,
  },
  {
    "The virtual copy is removed again",
    function(call)
      if not LrSelection.removeFromCatalog then
        return 'It needs Lightroom 14.3. Remove the virtual copy "' .. NAME .. '" by hand.'
      end
      local uuid = copy:getRawMetadata("uuid")
      Borrowing.run(call.catalog, function(borrowed)
        Borrowing.select(borrowed, { copy })
        LrSelection.removeFromCatalog()
        Wait.atMost(Wait.WINDOW_SECONDS, function()
          return not call.catalog:findPhotoByUuid(uuid)
        end)
      end)
      equal(call.catalog:findPhotoByUuid(uuid), nil)
    end,
  },
}

return DevelopChecks
