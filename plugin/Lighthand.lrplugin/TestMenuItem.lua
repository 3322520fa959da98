local SelfTest = require("SelfTest")

SelfTest.runFromMenu(SelfTest.reading)
