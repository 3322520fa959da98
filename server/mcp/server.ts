import { EXTENSION_ID } from "@modelcontextprotocol/ext-apps/server";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  ResourceNotFoundError,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { UnknownName } from "../../engine/runtime/arguments.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import { VERSION } from "../../engine/version.ts";
import { LegacyServer } from "../../engine/workarounds/mcp_legacy_server.ts";
import { reviewPage } from "../table/page_files.ts";
import { type ClientIdentity, identityOf } from "./client_identity.ts";
import { instructions, PROMPTS, toolNames } from "./guidance.ts";
import { RESOURCES, resourceUri } from "./resources.ts";
import { listFor, REVIEW_APP } from "./review.ts";
import { textOf, type ToolService } from "./tool_service.ts";

interface ServerOptions {
  era: "legacy" | "modern";
  compact: boolean;
  /** Whose order these calls keep. */
  client: string;
  /** For a client that introduced itself to another instance. */
  identity?: ClientIdentity;
  /** The connection lasts, so a changed tool list can be announced on it. */
  announces?: boolean;
  /** For a transport that decides itself when a tool call is cancelled. */
  track?(id: RequestId): TrackedCall;
}

/** Disposed of when the call ends. */
export interface TrackedCall extends Disposable {
  signal: AbortSignal;
}

/** One MCP connection to the tools. It holds no state, so HTTP can make one for each request. */
export function createServer(tools: ToolService, options: ServerOptions): Server {
  const { era, compact, client, announces = false, track } = options;
  const server = new (era === "legacy" ? LegacyServer : Server)({
    name: "lighthand",
    title: "Lighthand",
    version: VERSION,
  }, {
    capabilities: { tools: { listChanged: announces }, resources: {}, prompts: {}, extensions: { [EXTENSION_ID]: {} } },
    instructions: instructions(tools.host),
  });

  // From 2026, each request says who sends it. Before, only the first did.
  const identify = ({ mcpReq }: ServerContext): ClientIdentity => {
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    return options.identity ?? identityOf(
      envelope[CLIENT_INFO_META_KEY] as Implementation | undefined ?? server.getClientVersion(),
      envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined ?? server.getClientCapabilities(),
    );
  };

  server.setRequestHandler("tools/list", async (_, context) => ({
    tools: listFor(identify(context), await tools.list(compact)),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    using tracked = track?.(context.mcpReq.id);
    try {
      const call = { ...callOf(context, client, tracked?.signal), ...identify(context) };
      return await tools.call(params.name, params.arguments ?? {}, call);
    } catch (error) {
      throw error instanceof UnknownName ? new ProtocolError(ProtocolErrorCode.InvalidParams, error.message) : error;
    }
  });

  const mimeType = "application/json";
  server.setRequestHandler("resources/list", (_, context) => ({
    resources: [
      ...RESOURCES.map(({ name, description }) => ({ uri: resourceUri(name), name, description, mimeType })),
      ...identify(context).showsApps ? [REVIEW_APP] : [],
    ],
  }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
    if (uri === REVIEW_APP.uri) {
      return { contents: [{ uri, mimeType: REVIEW_APP.mimeType, _meta: REVIEW_APP._meta, text: await reviewPage() }] };
    }
    const resource = RESOURCES.find(({ name }) => resourceUri(name) === uri);
    if (!resource) throw new ResourceNotFoundError(uri);
    const call = callOf(context, client);
    const run = (id: string, params?: object): Promise<CallToolResult> =>
      tools.call("command_run", { id, params }, call);
    // Without an id, photo.inspect would describe the whole selection.
    const params = resource.command === "photo.inspect"
      ? { id: ((await run("library.state")).structuredContent as { active?: number } | undefined)?.active }
      : {};
    const result = await (resource.command ? run(resource.command, params) : tools.call("command_list", {}, call));
    if (result.isError) throw new ProtocolError(ProtocolErrorCode.InternalError, textOf(result));
    return { contents: [{ uri, mimeType, text: textOf(result) }] };
  });

  server.setRequestHandler("prompts/list", () => ({ prompts: PROMPTS.map(({ text: _, ...prompt }) => prompt) }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) {
      const names = PROMPTS.map(({ name }) => name).join(", ");
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown prompt. There are: ${names}.`);
    }
    const text = prompt.text(toolNames(tools.host), params.arguments ?? {});
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
  return server;
}

function callOf({ mcpReq }: ServerContext, client: string, signal: AbortSignal = mcpReq.signal): Call {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { client, signal };
  const onProgress = (progress: number, total: number, message?: string): void => {
    // A client that has gone away has nobody to tell.
    const params = { progressToken, progress, total, message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  return { client, signal, onProgress };
}
