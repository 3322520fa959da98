import { createMcpHandler, isInitializeRequest, isJSONRPCRequest, type RequestId } from "@modelcontextprotocol/server";
import { parseBounded } from "../../engine/runtime/bounded_json.ts";
import { identityInSession, identityOf, newSessionId } from "../mcp/client_identity.ts";
import { pong } from "../mcp/ping.ts";
import { unparsed } from "../mcp/refusal.ts";
import { createServer, type TrackedCall } from "../mcp/server.ts";
import type { ToolService } from "../mcp/tool_service.ts";

const SESSION = "Mcp-Session-Id";

/**
 * MCP over Streamable HTTP. Nothing is kept between requests, so a restart costs a client nothing. Older clients are
 * still given a session id, which tells who they are, whose order a call keeps and what a cancellation means.
 */
export function mcpRoute(tools: ToolService): { fetch(request: Request): Promise<Response>; close(): Promise<void> } {
  const calls = new Set<{ client: string; id: RequestId; cancel(): Promise<void> }>();

  const handler = createMcpHandler(({ era, requestInfo }) => {
    const client = `http ${requestInfo!.headers.get(SESSION)}`;
    // From 2026, a client cancels by hanging up. Before, it does so by a notification, and hanging up must not.
    const track = (id: RequestId): TrackedCall => {
      const cancelled = new AbortController();
      const cancel = (): Promise<void> => server.close().then(() => cancelled.abort());
      const call = { client, id, cancel };
      calls.add(call);
      return { signal: cancelled.signal, [Symbol.dispose]: () => calls.delete(call) };
    };
    const compact = new URL(requestInfo!.url).searchParams.has("compact");
    const identity = identityInSession(requestInfo!.headers.get(SESSION));
    const server = createServer(tools, { era, client, identity, compact, track: era === "legacy" ? track : undefined });
    // The cancellation comes in a request of its own, so it reaches another instance than the call did.
    server.setNotificationHandler("notifications/cancelled", async ({ params }) => {
      const meant = [...calls].filter((call) => call.client === client && call.id === params.requestId);
      if (meant.length === 1) await meant[0].cancel();
    });
    return server;
  });

  return {
    async fetch(request) {
      if (request.method !== "POST") return await handler.fetch(request);
      const text = await request.text();
      let body: unknown;
      try {
        body = parseBounded(text);
      } catch (error) {
        return Response.json(unparsed(error as Error, text), { status: 400 });
      }
      if (request.headers.get("Mcp-Method") === "ping" && isJSONRPCRequest(body) && body.method === "ping") {
        return Response.json(pong(body.id, true));
      }
      const response = await handler.fetch(request, { parsedBody: body });
      if (isInitializeRequest(body)) {
        response.headers.set(SESSION, newSessionId(identityOf(body.params.clientInfo, body.params.capabilities)));
      }
      return response;
    },
    close: () => handler.close(),
  };
}
