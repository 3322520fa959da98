import { commands as pluginCommands } from "../../bridge/commands.ts";
import type { Command } from "../../engine/runtime/command.ts";
import { ENGINE_COMMANDS } from "../../engine/commands/registry.ts";
import { windowCommands } from "../table/commands.ts";
import type { Windows } from "../table/windows.ts";

/** The whole registry. Both hosts list all of it, and say why a command is disabled. */
export function allCommands(windows?: Windows): Command[] {
  return [...ENGINE_COMMANDS, ...pluginCommands, ...windowCommands(windows)];
}
