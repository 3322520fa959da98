import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { type JsonSchema, jsonSchema, paramsSchema } from "../../engine/runtime/arguments.ts";
import { allCommands } from "../../server/cli/all_commands.ts";
import { textOf } from "../../server/mcp/tool_service.ts";
import { stdioAgent } from "../support/agent.ts";
import { scratchFolder } from "../support/scratch.ts";

/** What the runtime or SQLite says when a handler has met something that it did not check. */
const CRASH =
  /Cannot (read|set) prop|Cannot (convert|destructure)|is not (a function|iterable|defined)|undefined|\bNaN\b|\[object |constraint|syntax error|fts5|SQL|cannot be bound|call stack|Invalid (array|typed|time)/;

// None of these, taken as a path, leads out of the folder that the server runs in.
const text = fc.constantFrom(
  ...[
    "",
    " ",
    "a",
    "A > b",
    "all",
    "s1",
    "selection",
    "x.jpg",
    "light.exposure",
    "3:2",
    "2026-02",
    "{name}",
    "{nope}",
    "{",
  ],
  ...[
    "__proto__",
    "constructor",
    "'\"; --",
    "]]",
    "$(x)",
    "<script>",
    "a\nb",
    "\0",
    "\ud800",
    "%_*",
    "NEAR(",
    "é".repeat(300),
  ],
);
const junk = fc.oneof(text, fc.constantFrom(null, true, -1, 0, 1, 0.5, 1e300, [], {}, [[]], [null], { "": 0 }));

/** Values that mostly fit the schema, so that they reach the handler. */
function like(schema: JsonSchema): fc.Arbitrary<unknown> {
  return fc.oneof({ arbitrary: fitting(schema), weight: 12 }, { arbitrary: junk, weight: 1 });
}

function fitting(schema: JsonSchema): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(fitting));
  const { minimum: min = 0, maximum = min + 3, minItems = 0, maxItems = 3, properties, required = [] } = schema;
  switch (schema.type) {
    case "integer":
      return fc.integer({ min, max: Math.min(maximum, min + 200) });
    case "number":
      return fc.constantFrom(min, maximum, (min + maximum) / 2, (min + 3 * maximum) / 4);
    case "boolean":
      return fc.boolean();
    case "array":
      return fc.array(like(schema.items as JsonSchema), {
        minLength: minItems,
        maxLength: Math.min(maxItems, minItems + 2),
      });
    case "object":
      if (!properties) return fc.dictionary(text, junk, { maxKeys: 2 });
      // Few optional names at a time: most of them exclude one another.
      return fc.subarray(Object.keys(properties), { maxLength: Math.min(3, Object.keys(properties).length) }).chain((
        chosen,
      ) =>
        fc.record(Object.fromEntries([...required, ...chosen].map((key) => [key, like(properties[key] as JsonSchema)])))
      );
    default:
      return text;
  }
}

Deno.test("every command answers any arguments with a result or a plain refusal", async () => {
  using home = scratchFolder();
  const cwd = join(home.path, "work");
  Deno.mkdirSync(cwd);
  await using agent = await stdioAgent(["--demo"], { home: home.path, cwd });
  const crashes = new Map<string, string>();
  // Those that could download a model have their own tests.
  for (const command of allCommands().filter(({ online }) => !online)) {
    const numRuns = command.id === "app.export" ? 15 : Number(Deno.env.get("RUNS") ?? 25);
    await agent.run("photo.restore", { ids: [1, 2, 3, 4] }).catch(() => {});
    await agent.tool("select_photos", { ids: [1] });
    for (const params of await fc.sample(fitting(jsonSchema(paramsSchema(command))), { seed: 7, numRuns })) {
      const result = await agent.client.callTool({ name: "command_run", arguments: { id: command.id, params } });
      const said = textOf(result);
      if (result.isError && CRASH.test(said)) {
        crashes.set(`${command.id}: ${said.slice(0, 200)}`, JSON.stringify(params).slice(0, 300));
      }
    }
  }
  assert.deepEqual([...crashes], []);
  await agent.client.ping();
});
