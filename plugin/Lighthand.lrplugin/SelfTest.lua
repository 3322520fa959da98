-- Checks, inside Lightroom, the things that the plug-in assumes of it, and writes a report that the user can send us.
local LrApplication = import("LrApplication")
local LrDate = import("LrDate")
local LrDialogs = import("LrDialogs")
local LrFunctionContext = import("LrFunctionContext")
local LrTasks = import("LrTasks")
local Call = require("Call")
local DevelopChecks = require("DevelopChecks")
local Files = require("Files")
local ReadChecks = require("ReadChecks")
local Settings = require("Settings")
local TextBox = require("TextBox")
local UnitTests = require("UnitTests")
local WriteChecks = require("WriteChecks")

local SelfTest = {}

--- A name, and a function that raises an error if the check fails, or returns why it could not be made.
---@alias Check { [1]: string, [2]: fun(call: Call): string? }

---@class TestReport
---@field passed integer
---@field failed integer
---@field skipped integer
---@field results { name: string, ok: boolean, error: string?, skipped: string? }[]
---@field text string All of it as plain text, with no path, caption or name from the catalog.

---@param call Call
---@return string
local function heading(call)
  local system = import("LrSystemInfo").summaryString()
  local language = import("LrLocalization").currentLanguage()
  local lightroom = string.format("Lightroom Classic %s (%s) on %s", LrApplication.versionString(), language, system)
  return string.format("Lighthand %s, %s, %d photos", Settings.VERSION, lightroom, #call.catalog:getAllPhotos())
end

---@param call Call
---@param ... Check[]
---@return TestReport
local function run(call, ...)
  local report, lines = { passed = 0, failed = 0, skipped = 0, results = {} }, { heading(call) }
  for _, checks in ipairs({ ... }) do
    for _, check in ipairs(checks) do
      local name, startedAt = check[1], LrDate.currentTime()
      local ok, said = LrTasks.pcall(check[2], call)
      local outcome = not ok and "failed" or said and "skipped" or "passed"
      local ms = math.floor((LrDate.currentTime() - startedAt) * 1000)
      said = said and tostring(said)
      report[outcome] = report[outcome] + 1
      table.insert(
        report.results,
        { name = name, ok = ok, error = not ok and said or nil, skipped = ok and said or nil }
      )
      table.insert(lines, string.format("%s: %s (%d ms) %s", outcome:upper(), name, ms, said or ""))
      Call.progressOrStop(call, #report.results, #report.results + 1)
    end
  end
  report.text = table.concat(lines, "\n") .. "\n"
  return report
end

---@param call Call
---@return TestReport
function SelfTest.reading(_, call)
  return run(call, UnitTests.cases, ReadChecks.cases)
end

---@param call Call
---@return TestReport
function SelfTest.writing(_, call)
  return run(call, UnitTests.cases, ReadChecks.cases, WriteChecks.cases, DevelopChecks.cases)
end

--- For the Help menu, whose scripts are not tasks.
---@param tests fun(params: table, call: Call): TestReport
function SelfTest.runFromMenu(tests)
  LrFunctionContext.postAsyncTaskWithContext("Lighthand tests", function()
    local report = tests({}, { catalog = LrApplication.activeCatalog(), title = "Run the tests" })
    local summary = string.format("%d passed, %d failed, %d skipped", report.passed, report.failed, report.skipped)
    local path = Files.home("logs", "test-report.txt")
    Files.prepareHome()
    if Files.write(path, report.text) then
      LrDialogs.message(
        "Lighthand: " .. summary,
        "The report is in " .. path,
        report.failed > 0 and "critical" or "info"
      )
    else
      TextBox.show("Lighthand: " .. summary, report.text)
    end
  end)
end

return SelfTest
