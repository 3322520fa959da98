import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../usage.ts";
import { applicationData, type Computer } from "./computer.ts";
import { jsonSettings } from "./json_settings.ts";
import type { SettingsFormat } from "./settings_format.ts";
import { tomlSettings } from "./toml_settings.ts";

/** An MCP client, and where it lists its servers. */
export interface Client {
  id: string;
  name: string;
  format: SettingsFormat;
  /** The key that holds the servers. */
  section: string;
  /** Whether an entry must say that it is stdio. */
  typed?: boolean;
  /** Its settings files, which may not exist yet. None if the client is not installed. */
  files(computer: Computer): string[];
}

/** A client makes its folder when it is first opened. */
function inExistingFolders(...files: string[]): string[] {
  return files.filter((file) => existsSync(dirname(file)));
}

/** Windows redirects a packaged (MSIX) Claude Desktop to a private copy of its folder. */
function packagedClaudeFolders({ os, env, userFolder }: Computer): string[] {
  const packages = join(env.LOCALAPPDATA || join(userFolder, "AppData", "Local"), "Packages");
  if (os !== "windows" || !existsSync(packages)) return [];
  return readdirSync(packages).filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming", "Claude"));
}

/** The order is that of LM Studio's own SDK. Its manual names only the last. */
function lmStudioFolder({ env, userFolder }: Computer): string {
  if (env.LMSTUDIO_HOME) return env.LMSTUDIO_HOME;
  const [pointer, older] = [join(userFolder, ".lmstudio-home-pointer"), join(userFolder, ".cache", "lm-studio")];
  const pointed = existsSync(pointer) && readFileSync(pointer, "utf8").trim();
  return pointed || (existsSync(older) ? older : join(userFolder, ".lmstudio"));
}

export const CLIENTS: readonly Client[] = [
  {
    id: "claude-desktop",
    name: "Claude Desktop",
    format: jsonSettings,
    section: "mcpServers",
    files(computer): string[] {
      const folders = [join(applicationData(computer), "Claude"), ...packagedClaudeFolders(computer)];
      return inExistingFolders(...folders.map((folder) => join(folder, "claude_desktop_config.json")));
    },
  },
  {
    id: "claude-code",
    name: "Claude Code",
    format: jsonSettings,
    section: "mcpServers",
    typed: true,
    files({ env, userFolder }): string[] {
      if (env.CLAUDE_CONFIG_DIR) return inExistingFolders(join(env.CLAUDE_CONFIG_DIR, ".claude.json"));
      const file = join(userFolder, ".claude.json");
      return existsSync(file) || existsSync(join(userFolder, ".claude")) ? [file] : [];
    },
  },
  {
    id: "cursor",
    name: "Cursor",
    format: jsonSettings,
    section: "mcpServers",
    typed: true,
    files: ({ userFolder }) => inExistingFolders(join(userFolder, ".cursor", "mcp.json")),
  },
  {
    id: "vscode",
    name: "VS Code",
    format: jsonSettings,
    section: "servers",
    typed: true,
    files: (computer) =>
      inExistingFolders(
        ...["Code", "Code - Insiders"].map((edition) => join(applicationData(computer), edition, "User", "mcp.json")),
      ),
  },
  {
    id: "lm-studio",
    name: "LM Studio",
    format: jsonSettings,
    section: "mcpServers",
    files: (computer) => inExistingFolders(join(lmStudioFolder(computer), "mcp.json")),
  },
  {
    id: "codex",
    name: "Codex",
    format: tomlSettings,
    section: "mcp_servers",
    files: ({ env, userFolder }) =>
      inExistingFolders(join(env.CODEX_HOME || join(userFolder, ".codex"), "config.toml")),
  },
];

/** Takes "VS Code" and "claude_code" as well as the ids. */
export function clientNamed(name: string): Client {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const client = CLIENTS.find(({ id }) => letters(id) === letters(name));
  if (client) return client;
  throw new UsageError(
    `Unknown client "${name}". Choose from ${CLIENTS.map(({ id }) => id).join(", ")}. For any other, ` +
      "`lighthand setup --print` shows what to paste into its settings.",
  );
}
