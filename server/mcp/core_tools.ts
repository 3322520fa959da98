import { z } from "zod";
import type { Host } from "../../engine/catalog/catalog.ts";
import { parseArguments } from "../../engine/runtime/arguments.ts";
import { batchSchema, type BatchStep, commandParams, runBatch } from "../../engine/runtime/batch.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import type { CommandListing, CommandRunner } from "../../engine/runtime/runner.ts";
import { activatesPhoto, commandArguments, NAMED_TOOLS } from "./named_tools.ts";
import type { ToolDefinition } from "./tool.ts";

type CoreTool<Schema extends z.ZodObject> = Omit<ToolDefinition, "schema" | "run"> & {
  schema: Schema;
  run(args: z.output<Schema>, call: Call): Promise<object>;
};

function coreTool<Schema extends z.ZodObject>(tool: CoreTool<Schema>): ToolDefinition {
  return { ...tool, run: (args, call) => tool.run(parseArguments(tool.name, tool.schema, args), call) };
}

/** A tool that can run any command must own up to the most that any of them does. */
const ANYTHING = { effect: "file", online: true } as const;

const LIST_BYTES = 36_000;

/** A broad filter matches most commands. Those whose schemas no longer fit the answer come without them. */
function withinBudget(commands: CommandListing[]): object {
  let room = LIST_BYTES - JSON.stringify(commands.map((command) => ({ ...command, params: undefined }))).length;
  for (const command of commands) {
    if (command.params && (room -= JSON.stringify(command.params).length) < 0) command.params = undefined;
  }
  const cut = room < 0 && commands.some(({ params }) => params);
  return {
    commands,
    warnings: cut ? ["Some schemas were left out. Filter by a command's id to get its own."] : undefined,
  };
}

/** Agents know a command by its tool's name, so that name runs it too. */
function stepFor(host: Host, name: string, params?: Record<string, unknown>): BatchStep {
  const row = NAMED_TOOLS.find((row) => row.name === name);
  if (!row) return { id: name, params };
  return { id: row.command, params: commandArguments(row, params), activate: activatesPhoto(row, host) };
}

/** The tools that reach the whole registry, so that a short tool list loses nothing. */
export function coreTools(runner: CommandRunner): ToolDefinition[] {
  const filter = z.string().optional().describe("Words to look for; matches come with their parameter schemas");
  const list = async (filter?: string, enabledOnly = false): Promise<object> => {
    const commands = (await runner.list(filter)).filter(({ enabled }) => enabled || !enabledOnly);
    if (commands.length > 0) return withinBudget(commands);
    return { commands, note: "No command has all of those words. Try one word, or no filter." };
  };
  const run = (name: string, given: Record<string, unknown> | undefined, call: Call): Promise<object> => {
    const { id, params, activate } = stepFor(runner.host, name, given);
    return runner.run(id, params, { ...call, activate });
  };
  const both = [
    coreTool({
      name: "command_list",
      title: "List commands",
      description: "List the commands that command_run takes. Many have no tool of their own: auto tone, white " +
        "balance, copying and matching settings, masks, dust spots, virtual copies, snapshots, keywords, " +
        "renaming, XMP sidecars, history, redo.",
      effect: "read",
      schema: z.strictObject({ filter, enabled_only: z.boolean().optional() }),
      run: ({ filter, enabled_only }) => list(filter, enabled_only),
    }),
    coreTool({
      name: "command_run",
      title: "Run a command",
      description: 'Run any command from command_list, such as {"id": "develop.auto", "params": {"ids": [3]}}.',
      ...ANYTHING,
      schema: z.strictObject({ id: z.string(), params: commandParams.optional() }),
      run: ({ id, params }, call) => run(id, params, call),
    }),
    coreTool({
      name: "command_batch",
      title: "Run several commands",
      description: "Run commands in order, in one call; a tool's name works as an id. Each edit is its own undo step.",
      ...ANYTHING,
      schema: batchSchema,
      run: ({ steps, stop_on_error }, call) =>
        runBatch(runner, steps.map(({ id, params }) => stepFor(runner.host, id, params)), stop_on_error, call),
    }),
  ];
  if (runner.host !== "library") return both;
  return [
    ...both,
    coreTool({
      name: "list_commands",
      title: "List commands",
      description: "The same as command_list.",
      effect: "read",
      schema: z.strictObject({ filter: z.string().optional() }),
      run: ({ filter }) => list(filter),
    }),
    coreTool({
      name: "run_command",
      title: "Run a command",
      description: "The same as command_run.",
      ...ANYTHING,
      schema: z.strictObject({ command: z.string(), params: commandParams.optional() }),
      run: ({ command, params }, call) => run(command, params, call),
    }),
  ];
}
