-- Everything that the server can ask for. The plug-in enforces the marks itself, whatever the server believes.
local Developer = require("Developer")
local Edits = require("Edits")
local Filmstrip = require("Filmstrip")
local People = require("People")
local Photos = require("Photos")
local Pictures = require("Pictures")
local Presets = require("Presets")
local Search = require("Search")
local SelfTest = require("SelfTest")
local Steps = require("Steps")
local Trees = require("Trees")

---@class Action
---@field run fun(params: table, call: Call): any
---@field changes boolean? Refused when read-only.
---@field writes boolean? Changes only our own collection set, which read-only allows.
---@field developer boolean? Refused unless developer commands are on.
---@field quiet boolean? Shows no activity bar.

---@type table<string, Action>
return {
  status = { run = Filmstrip.describe, quiet = true },
  find_photos = { run = Search.find },
  list_all = { run = Search.listAll },
  match_photos = { run = Search.match },
  count_photos = { run = Search.count },
  photos_at = { run = Photos.at },
  read_catalog = { run = Edits.read },
  list_keywords = { run = Trees.listKeywords },
  list_collections = { run = Trees.listCollections },
  list_presets = { run = Presets.list },
  list_people = { run = People.list },
  list_watermarks = { run = Pictures.watermarks },
  export_photos = { run = Pictures.export },
  get_thumbnails = { run = Pictures.thumbnails },
  open_source = { run = Filmstrip.open },
  select_photos = { run = Filmstrip.select },
  show_photos = { run = Filmstrip.show, writes = true },
  run_tests = { run = SelfTest.reading },

  change_catalog = { run = Edits.change, changes = true },
  run_steps = { run = Steps.run, changes = true },
  copy_photos = { run = Filmstrip.copy, changes = true },
  run_write_tests = { run = SelfTest.writing, changes = true },

  eval_lua = { run = Developer.evaluate, developer = true, changes = true },
  reload_modules = { run = Developer.reload, developer = true },
}
