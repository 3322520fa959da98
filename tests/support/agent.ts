// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { textOf } from "../../server/mcp/tool_service.ts";
import { type Launch, lighthandCommand } from "./lighthand.ts";

type Args = Record<string, unknown>;

/** A real MCP client, with shorthands for what tests do most. */
export class Agent {
  constructor(readonly client: Client, readonly pid?: number) {}

  /** The tool's data. Throws its message if it fails. */
  async tool(name: string, args: Args = {}): Promise<any> {
    return JSON.parse(textOf(await this.#succeed(name, args)));
  }

  /** A command's data, through `command_run`. */
  run(id: string, params: Args = {}): Promise<any> {
    return this.tool("command_run", { id, params });
  }

  /** A tool's picture, and the data beside it. */
  async image(name: string, args: Args = {}): Promise<{ bytes: Uint8Array; mimeType: string; info: any }> {
    const result = await this.#succeed(name, args);
    const [block] = result.content;
    assert(block.type === "image", `${name} gave no image`);
    return { bytes: Buffer.from(block.data, "base64"), mimeType: block.mimeType, info: JSON.parse(textOf(result)) };
  }

  /** The message of a call that must give `isError`. A name with a dot is a command. */
  async refusal(name: string, args: Args = {}): Promise<string> {
    const call = name.includes(".")
      ? { name: "command_run", arguments: { id: name, params: args } }
      : { name, arguments: args };
    const result = await this.client.callTool(call);
    assert(result.isError, `${name} should have been refused, but gave ${textOf(result)}`);
    return textOf(result);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.close();
  }

  async #succeed(name: string, args: Args) {
    const result = await this.client.callTool({ name, arguments: args }, { timeout: 600_000, onprogress: () => {} });
    if (result.isError) throw new Error(textOf(result));
    return result;
  }
}

/** The capabilities of a client that shows MCP Apps. */
export const SHOWS_APPS = {
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
};

/** What the client says of itself. */
type Introduction = { name?: string; capabilities?: object };

async function connected(transport: Transport, modern: boolean, { name, capabilities }: Introduction = {}) {
  const options = modern ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } as const : {};
  const client = new Client({ name: name ?? "lighthand-tests", version: "1" }, { ...options, capabilities });
  await client.connect(transport);
  return client;
}

/** Starts `lighthand mcp` with these arguments, such as `["--library", dir]`, `["--demo"]` or `["--connect"]`. */
export async function stdioAgent(args: string[], { home, cwd, env }: Launch, modern = false, as?: Introduction) {
  const transport = new StdioClientTransport({
    ...lighthandCommand(["mcp", ...args]),
    cwd,
    env: { ...Deno.env.toObject(), LIGHTHAND_HOME: home, ...env },
  });
  return new Agent(await connected(transport, modern, as), transport.pid ?? undefined);
}

export async function httpAgent({ url, token }: { url: string; token: string }, modern = false, as?: Introduction) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return new Agent(await connected(new StreamableHTTPClientTransport(new URL(url), { requestInit }), modern, as));
}
