-- What `import` gives: the model's namespaces and classes, plus the parts that must call back into Lua.
local Bindings = require("sim.bindings")
local Contexts = require("sim.contexts")
local logger = require("sim.logger")
local Observables = require("sim.observables")
local Tasks = require("sim.tasks")
local Views = require("sim.views")
local host = require("host")

local CANCELED = "<AgErrorID>canceled</AgErrorID>"

local sdk = {}

for owner, members in pairs(host.call("machine", "describe")) do
  local functions = {}
  for _, member in ipairs(members) do
    functions[member.name] = member.constant
      or function(...)
        if member.yields then
          Tasks.yield()
        end
        return Tasks.call(owner, member.name, ...)
      end
  end
  sdk[owner] = functions
  host.metatables[owner] = {
    __index = function(object, key)
      return functions[key] or host.call("machine", "field", object, key)
    end,
  }
end
local Simulator = sdk.Simulator

local function gate(kind, name, fn, timeout)
  assert(type(fn) == "function", "a gate needs a function")
  local task = Tasks.current()
  if not Simulator.enterGate(kind, name, task and task.id, timeout and timeout.timeout) then
    if timeout.callback then
      timeout.callback()
    end
    return "aborted"
  end
  local ok, problem = Contexts.pcallWithContext(name, fn)
  Simulator.leaveGate(ok)
  if not ok then
    error(problem, 0)
  end
  return "executed"
end

function sdk.LrCatalog.withWriteAccessDo(_, name, fn, timeout)
  assert(type(name) == "string", "withWriteAccessDo needs a name")
  if timeout and timeout.asynchronous then
    Tasks.start(function()
      gate("write", name, fn, timeout)
    end, Tasks.showError)
    return "queued"
  end
  return gate("write", name, fn, timeout)
end

function sdk.LrCatalog.withPrivateWriteAccessDo(_, fn, timeout)
  return gate("private", "private", fn, timeout)
end

function sdk.LrCatalog.withProlongedWriteAccessDo(_, params, timeout)
  local function work(context)
    local scope = Simulator.newProgressScope(params)
    scope:attachToFunctionContext(context)
    params.func(context, scope)
  end
  return sdk.LrDialogs.confirm(params.title) == "ok" and gate("write", params.title, work, timeout) == "executed"
end

function sdk.LrCatalog.withReadAccessDo(_, fn)
  Simulator.readGate(1)
  local ok, problem = Contexts.pcallWithContext("read", fn)
  Simulator.readGate(-1)
  assert(ok, problem)
end

local getAllPhotos = sdk.LrCatalog.getAllPhotos
function sdk.LrCatalog.getAllPhotos(catalog)
  return Tasks.current() and not Tasks.canYield() and {} or getAllPhotos(catalog)
end

local function iterate(list, numbered)
  local index = 0
  return function()
    index = index + 1
    if numbered and list[index] then
      return index, list[index]
    end
    return list[index]
  end
end

for _, name in ipairs({ "files", "recursiveFiles", "directoryEntries", "recursiveDirectoryEntries" }) do
  local list = sdk.LrFileUtils[name]
  sdk.LrFileUtils[name] = function(path)
    return iterate(list(path))
  end
end

local renditions = sdk.ExportSession.renditions
function sdk.ExportSession.renditions(session)
  return iterate(renditions(session), true)
end

local photosToExport = sdk.ExportSession.photosToExport
function sdk.ExportSession.photosToExport(session)
  return iterate(photosToExport(session))
end

function sdk.LrDevelopController.addAdjustmentChangeObserver(context, observer, callback)
  local stop = Simulator.observeAdjustments(function()
    callback(observer)
  end)
  context:addCleanupHandler(function()
    Simulator.stopObservingAdjustments(stop)
  end)
end

-- The object lives only as long as the context that it was made with.
local function withinContext(params, create, finish)
  local context, plain, object = params.functionContext, {}, nil
  for key, value in pairs(params) do
    plain[key] = key == "functionContext" or key == "plugin" or value
  end
  if context then
    context:addCleanupHandler(function()
      return object and finish(object)
    end)
  end
  object = create(plain)
  return object
end

local function constructor(create)
  return setmetatable({}, {
    __call = function(_, ...)
      return create(...)
    end,
  })
end

local function identity(value)
  return value
end

local prefs = Observables.prefs()

local Imports = {
  LrFunctionContext = Contexts,
  LrLogger = constructor(logger),
  LrExportSession = constructor(Simulator.newExportSession),
  LrColor = constructor(function(...)
    return { ... }
  end),
  LrProgressScope = constructor(function(params)
    return withinContext(params, Simulator.newProgressScope, sdk.ProgressScope.done)
  end),
  LrSocket = {
    bind = function(params)
      return withinContext(params, Simulator.bindSocket, Simulator.endSocket)
    end,
  },
  LrPrefs = {
    prefsForPlugin = function()
      return prefs
    end,
  },
  LrRecursionGuard = constructor(function()
    return {
      performWithGuard = function(guard, fn, ...)
        if not guard.active then
          guard.active = true
          local ok, problem = Tasks.pcall(fn, ...)
          guard.active = false
          assert(ok, problem)
        end
      end,
    }
  end),
  LrErrors = {
    throwCanceled = function()
      error(CANCELED, 0)
    end,
    isCanceledError = function(text)
      return text == CANCELED
    end,
    throwUserError = function(text)
      error(text, 0)
    end,
  },
  LrBinding = Bindings,
  LrView = {
    bind = Views.bind,
    share = identity,
    conditionalItem = function(condition, view)
      return condition and view or {}
    end,
    kIgnoredView = {},
    osFactory = function()
      return Views.factory(Simulator.isMac())
    end,
  },
  LrTasks = {
    canYield = Tasks.canYield,
    pcall = Tasks.pcall,
    yield = Tasks.yield,
    sleep = Simulator.sleep,
    execute = Simulator.execute,
  },
}

for name, namespace in pairs(sdk) do
  Imports[name] = name:find("^Lr") and namespace or nil
end

function Imports.LrDialogs.presentModalDialog(params)
  local texts = {}
  for _, control in ipairs(Views.describe(Views.flatten(params.contents, {}, {}))) do
    texts[#texts + 1] = control.title or control.value
  end
  return sdk.LrDialogs.confirm(params.title, table.concat(texts, "\n"))
end

function Imports.LrDialogs.showModalProgressDialog(params)
  return Imports.LrProgressScope(params)
end

function sdk.ProgressScope.attachToFunctionContext(scope, context)
  context:addCleanupHandler(function()
    scope:done()
  end)
end

function Imports.LrDialogs.attachErrorDialogToFunctionContext(context)
  context:addFailureHandler(function(_, problem)
    Tasks.showError(problem)
  end)
end

return Imports
