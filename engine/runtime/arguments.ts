import { z } from "zod";
import { checkDepth, parseBounded } from "./bounded_json.ts";
import type { Command } from "./command.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
export type ObjectSchema = { type: "object"; properties: Record<string, JsonSchema>; required?: string[] };

/** A name that the command or tool does not have. Unlike a bad value, it is a fault in the call itself. */
export class UnknownName extends Error {}

const strictSchemas = new WeakMap<Command, z.ZodObject>();
const jsonSchemas = new WeakMap<z.ZodObject, ObjectSchema>();
const dryRun = z.boolean().optional().describe("Only report what would change");

export function paramsSchema(command: Command): z.ZodObject {
  if (!strictSchemas.has(command)) {
    strictSchemas.set(command, z.strictObject({ ...command.params, ...(command.effect === "write" && { dryRun }) }));
  }
  return strictSchemas.get(command)!;
}

/** The schema as clients see it, without the bounds that say nothing and the keywords that some clients reject. */
export function jsonSchema(schema: z.ZodObject): ObjectSchema {
  if (!jsonSchemas.has(schema)) {
    const { $schema: _, ...json } = z.toJSONSchema(schema, { io: "input" });
    jsonSchemas.set(schema, simplify({ properties: {}, ...json }) as ObjectSchema);
  }
  return jsonSchemas.get(schema)!;
}

/** Tidies a schema and its parts in place. */
function simplify(node: JsonSchema): JsonSchema {
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  delete node.propertyNames;
  // These bounds only guard against mistakes. They are still checked, but are not worth a model's tokens.
  if (node.minLength === 1) delete node.minLength;
  if (Number(node.maxLength) >= 255) delete node.maxLength;
  if (Number(node.maxItems) >= 100_000) delete node.maxItems;
  if (Array.isArray(node.type)) {
    node.anyOf = node.type.map((type) => ({ type }));
    delete node.type;
  }
  const parts = [...Object.values(node.properties ?? {}), ...node.anyOf ?? [], node.items, node.additionalProperties];
  for (const part of parts) if (typeof part === "object") simplify(part as JsonSchema);
  return node;
}

export function refuseUnknownNames(owner: string, given: object, accepted: string[]): void {
  const unknown = Object.keys(given).filter((key) => !accepted.includes(key));
  if (unknown.length === 0) return;
  const takes = accepted.length > 0 ? `It takes: ${accepted.join(", ")}.` : "It takes none.";
  throw new UnknownName(`${owner} has no argument ${unknown.slice(0, 5).map(shown).join(", ")}. ${takes}`);
}

/**
 * Checks arguments, saying what was wrong and what is allowed. Text is read as JSON wherever the schema does not take
 * it as text: real clients send arrays and numbers that way, and so does the command line.
 */
export function parseArguments<Schema extends z.ZodObject>(
  owner: string,
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const holder = { args: given ?? {} };
  for (;;) {
    checkDepth(holder.args);
    const outcome = schema.safeParse(holder.args, { reportInput: true });
    if (outcome.success) return outcome.data;
    const { issues } = outcome.error;
    const mistyped = issues.filter(({ code }) => ["invalid_type", "invalid_union", "invalid_value"].includes(code));
    if (holder.args === given) holder.args = structuredClone(given) as object;
    if (mistyped.filter(({ path }) => readAsJson(holder, ["args", ...path])).length > 0) continue;
    const json = jsonSchema(schema);
    throw new Error(issues.slice(0, 5).map((issue) => explain(owner, json, issue)).join(" "));
  }
}

/** Replaces the text at `path` with the data it spells, if it spells any. */
function readAsJson(root: object, path: PropertyKey[]): boolean {
  type Parent = Record<PropertyKey, unknown> | undefined;
  const parent = path.slice(0, -1).reduce((node, key) => node?.[key] as Parent, root as Parent);
  const text = parent?.[path.at(-1)!];
  if (typeof text !== "string") return false;
  try {
    const value = parseBounded(text);
    if (typeof value === "string") return false;
    parent![path.at(-1)!] = value;
    return true;
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return false;
  }
}

function explain(owner: string, root: JsonSchema, issue: z.core.$ZodIssue): string {
  const name = z.core.toDotPath(issue.path) || owner;
  const node = issue.path.reduce(child, root);
  if (issue.code === "unrecognized_keys") {
    const accepted = Object.keys(objectIn(node).properties ?? {}).join(", ");
    return `${name} has no ${issue.path.length ? "field" : "argument"} ${shown(issue.keys[0])}. It takes: ${accepted}.`;
  }
  // The schema that clients see may lack the bound that was passed.
  const passed = issue.code === "too_big" && { maxItems: Number(issue.maximum), maxLength: Number(issue.maximum) };
  const allowed = issue.code === "custom" ? issue.message : expectation({ ...passed, ...node });
  if (!allowed) return `${name}: ${issue.message}.`;
  return issue.input === undefined
    ? `${name} is required: ${allowed}.`
    : `${name} must be ${allowed}, but is ${shown(issue.input)}.`;
}

function objectIn(node: JsonSchema): JsonSchema {
  return node.anyOf?.find((option) => option.properties) ?? node;
}

function child(node: JsonSchema, key: PropertyKey): JsonSchema {
  const next = typeof key === "number" ? node.items : objectIn(node).properties?.[String(key)];
  return typeof next === "object" && !Array.isArray(next) ? next : {};
}

function expectation(node: JsonSchema): string | undefined {
  if (node.enum) return `one of ${node.enum.join(", ")}`;
  if ("const" in node) return String(node.const);
  if (node.anyOf) return node.anyOf.map(expectation).join(" or ");
  switch (node.type) {
    case "integer":
    case "number": {
      const above = node.exclusiveMinimum === undefined ? "" : ` above ${node.exclusiveMinimum}`;
      return `${node.type === "integer" ? "a whole number" : "a number"}${above}${span(node.minimum, node.maximum)}`;
    }
    case "string":
      return node.pattern ? undefined : `text${span(node.minLength, node.maxLength, " characters")}`;
    case "array":
      return `a list${span(node.minItems, node.maxItems, " items")}`;
    case "boolean":
      return "true or false";
    case "object":
      return "an object";
    case "null":
      return "null";
  }
}

function span(low: number | undefined, high: number | undefined, unit = ""): string {
  if (low === undefined) return high === undefined ? "" : ` of at most ${high}${unit}`;
  if (high === undefined) return ` of at least ${low}${unit}`;
  return low === high ? ` of ${low}${unit}` : `${unit && " of"} between ${low} and ${high}${unit}`;
}

function shown(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 80)}...` : text;
}
