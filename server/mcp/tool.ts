import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { jsonSchema, paramsSchema, parseArguments } from "../../engine/runtime/arguments.ts";
import type { Command } from "../../engine/runtime/command.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { activatesPhoto, commandArguments, type NamedTool } from "./named_tools.ts";
import type { ToolCall } from "./tool_service.ts";

/** What the four hints are worked out from. */
type Conduct = Pick<Command, "effect" | "accumulates" | "online">;

export interface ToolDefinition extends Conduct {
  name: string;
  title: string;
  description: string;
  schema: z.ZodObject;
  meta?: Tool["_meta"];
  run(args: Record<string, unknown>, call: ToolCall): Promise<object>;
}

export function listing(tool: Omit<ToolDefinition, "run">): Tool {
  const { name, title, description, schema, effect, accumulates, online, meta } = tool;
  return {
    name,
    title,
    description,
    inputSchema: jsonSchema(schema) as Tool["inputSchema"],
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: effect === "write" || effect === "file",
      idempotentHint: effect !== "file" && !accumulates,
      openWorldHint: online === true,
    },
    ...(meta && { _meta: meta }),
  };
}

/** The tool that a row describes. With only a name and a command, that is the command as it stands. */
export function commandTool(runner: CommandRunner, row: NamedTool): ToolDefinition {
  const { name, rename = {}, defaults = {}, omit = [] } = row;
  const command = runner.command(row.command);
  const fields = Object.entries(paramsSchema(command).shape)
    .filter(([key]) => !omit.includes(key))
    .map(([key, field]) => [rename[key] ?? key, key in defaults ? field.default(defaults[key]) : field]);
  const schema = row.rename || row.defaults || row.omit
    ? z.strictObject(Object.fromEntries(fields))
    : paramsSchema(command);
  return {
    ...command,
    name,
    description: [row.description ?? command.description, row.addition].filter(Boolean).join(" "),
    effect: row.effect ?? command.effect,
    schema,
    run(args, call) {
      // The command checks its arguments too, but an error must use the name that the caller did.
      if (row.rename) parseArguments(name, schema, args);
      const activate = activatesPhoto(row, runner.host);
      return runner.run(command.id, commandArguments(row, args), { ...call, activate });
    },
  };
}
