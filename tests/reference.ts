// Writes docs/reference.md from the registry: deno task docs.
import { join } from "node:path";
import { type JsonSchema, jsonSchema, paramsSchema } from "../engine/runtime/arguments.ts";
import { CONTROLS } from "../engine/develop/controls.ts";
import { allCommands } from "../server/cli/all_commands.ts";
import { NAMED_TOOLS } from "../server/mcp/named_tools.ts";
import { PROJECT } from "./support/shared.ts";

export const REFERENCE = join(PROJECT, "docs", "reference.md");

const ONLY = { library: "library", lightroom: "Lightroom", window: "light table" };
const cell = (text: string) => text.replaceAll("|", "\\|").replaceAll("<", "&lt;");

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.type === "array") return `list of ${typeOf(schema.items as JsonSchema)}`;
  if (schema.properties) return `{${Object.keys(schema.properties).join(", ")}}`;
  return schema.maximum === undefined
    ? String(schema.type)
    : `${schema.minimum ?? schema.exclusiveMinimum} to ${schema.maximum}`;
}

export function reference(): string {
  const commands = allCommands().toSorted((a, b) => a.id < b.id ? -1 : 1).map((command) => {
    const tools = NAMED_TOOLS.filter((tool) => tool.command === command.id)
      .map(({ name, where }) => `\`${name}\`${where ? ` (${ONLY[where]})` : ""}`);
    const { properties, required = [] } = jsonSchema(paramsSchema(command));
    const common = ["id", "ids", "set", "dryRun"].filter((name) =>
      name in properties && (name === "dryRun" || "ids" in properties)
    );
    const rows = Object.entries(properties).filter(([name]) => !common.includes(name)).map(([name, schema]) => {
      const fallback = required.includes(name)
        ? "required"
        : "default" in schema
        ? `\`${JSON.stringify(schema.default)}\``
        : "";
      return `| \`${name}\` | ${cell(typeOf(schema))} | ${fallback} | ${cell(schema.description ?? "")} |`;
    });
    return [
      `### ${command.id}`,
      cell(command.description),
      [
        tools.length > 0 && `Tool: ${tools.join(", ")}.`,
        common.length > 0 && `Takes ${common.map((name) => `\`${name}\``).join(", ")}.`,
      ]
        .filter(Boolean).join(" "),
      rows.length > 0 && ["| Parameter | Value | Default | |", "|---|---|---|---|", ...rows].join("\n"),
    ].filter(Boolean).join("\n\n");
  });
  const controls = CONTROLS.map(({ id, min, max, default: initial, adobe, effect }) =>
    `| \`${id}\` | ${min} to ${max} | ${initial ?? "as shot"} | \`${adobe}\` | ${effect} |`
  );
  return [
    "# Reference",
    "Generated from the registry by `deno task docs`. [Working with agents](agents.md) has the conventions they share.",
    "## Commands",
    ...commands,
    "## Develop controls",
    ["| Id | Range | Default | Adobe's name | Effect |", "|---|---|---|---|---|", ...controls].join("\n"),
  ].join("\n\n") + "\n";
}

if (import.meta.main) await Deno.writeTextFile(REFERENCE, reference());
