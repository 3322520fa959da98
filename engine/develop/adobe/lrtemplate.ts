import { Buffer } from "node:buffer";
import luaparse from "luaparse";

/** The parts of luaparse's syntax tree that a preset uses. */
interface LuaNode {
  type: string;
  name?: string;
  value?: unknown;
  operator?: string;
  argument?: LuaNode;
  fields?: { key?: LuaNode; value: LuaNode }[];
  init?: LuaNode[];
}

/** Reads the table in one of Lightroom's older presets, `s = { ... }`. The Lua is parsed, and never run. */
export function readLuaTable(text: string): Record<string, unknown> {
  let table: unknown;
  try {
    // Lua's strings are bytes, so the parser is given one character for each.
    const source = Buffer.from(text.replace(/^\ufeff/, "")).toString("latin1");
    const [first]: LuaNode[] = luaparse.parse(source, { encodingMode: "pseudo-latin1", comments: false }).body;
    table = valueOf(first?.init?.[0]);
  } catch (error) {
    throw new Error(`it is not a Lua table (${(error as Error).message.slice(0, 160)}).`);
  }
  if (typeof table !== "object" || table === null) throw new Error("it does not start with `s = {`.");
  return table as Record<string, unknown>;
}

function valueOf(node: LuaNode | undefined): unknown {
  switch (node?.type) {
    case "NumericLiteral":
    case "BooleanLiteral":
      return node.value;
    case "StringLiteral":
      return Buffer.from(node.value as string, "latin1").toString();
    case "Identifier":
      return node.name;
    case "UnaryExpression":
      return node.operator === "-" ? -Number(valueOf(node.argument)) : undefined;
    // Adobe's own titles are `ZSTR "$$$/Key=Text"`.
    case "StringCallExpression":
      return valueOf(node.argument);
    case "TableConstructorExpression":
      return node.fields!.some(({ key }) => key)
        ? Object.fromEntries(
          node.fields!.map(({ key, value }, index) => [key ? valueOf(key) : index + 1, valueOf(value)]),
        )
        : node.fields!.map(({ value }) => valueOf(value));
  }
}
