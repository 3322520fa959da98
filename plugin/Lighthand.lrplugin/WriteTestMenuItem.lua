local SelfTest = require("SelfTest")

local WHAT_HAPPENS = "The active photo's rating, title and contrast are changed and put back. A virtual copy of it "
  .. 'is edited and removed. The keyword "Lighthand test" stays. It takes a few minutes: leave Lightroom alone.'

if import("LrDialogs").confirm("Run the tests that change this catalog?", WHAT_HAPPENS, "Run") == "ok" then
  SelfTest.runFromMenu(SelfTest.writing)
end
