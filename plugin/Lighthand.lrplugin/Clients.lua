-- What to paste into each MCP client. All use the relay, which needs no token and checks who the server is.
local Files = require("Files")
local Json = require("Json")
local Launcher = require("Launcher")
local Shell = require("Shell")

local Clients = {}

---@return string
local function commandLine()
  local words, home = { "claude", "mcp", "add", "lighthand", "--scope", "user" }, Files.installation().home
  if home then
    words[#words + 1], words[#words + 2] = "--env", "LIGHTHAND_HOME=" .. home
  end
  return Shell.join(words, WIN_ENV) .. " -- " .. Shell.join(Launcher.command("mcp", "--connect", "--compact"), WIN_ENV)
end

---@return string
local function configuration()
  local args, home = Launcher.command("mcp", "--connect", "--compact"), Files.installation().home
  local server = { command = table.remove(args, 1), args = args, env = home and { LIGHTHAND_HOME = home } }
  return Json.encode({ mcpServers = { lighthand = server } })
end

---@type { name: string, text: fun(): string, where: string }[]
Clients.ALL = {
  { name = "Claude Code", text = commandLine, where = "Run it in a terminal." },
  { name = "Claude Desktop", text = configuration, where = "Add it under Settings > Developer > Edit Config." },
  { name = "Cursor", text = configuration, where = "Add it to ~/.cursor/mcp.json." },
  { name = "LM Studio", text = configuration, where = "Add it under Program > Install > Edit mcp.json." },
}

return Clients
