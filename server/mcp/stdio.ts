import type { JSONRPCMessage, Server, Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { pong } from "./ping.ts";
import { createServer } from "./server.ts";
import { StdioTransport } from "./stdio_transport.ts";
import type { ToolService } from "./tool_service.ts";

/**
 * Serves the tools until stdin closes and every request has its answer. The SDK holds a connection to the revision of
 * its first message, so requests that declare their own revision get a connection of their own.
 */
export async function serveOnStdio(tools: ToolService, compact: boolean): Promise<void> {
  // A library's stray message on stdout would break the stream.
  console.log = console.info = console.error;
  const stdio = new StdioTransport();
  const [negotiated, declared] = [connection(stdio, tools, compact), connection(stdio, tools, compact)];
  tools.onListChanged = () => [negotiated, declared].forEach((it) => it.announceTools());
  stdio.onmessage = (message) => {
    if (!("method" in message)) return negotiated.receive(message);
    const declares = message.params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined;
    if (message.method === "ping" && "id" in message) return void stdio.send(pong(message.id, declares));
    const meant = message.method === "notifications/cancelled"
      ? [negotiated, declared].filter((it) => it.inUse())
      : [declares && message.method !== "initialize" ? declared : negotiated];
    for (const it of meant) it.receive(message);
  };
  stdio.start();
  await stdio.finished;
  await Promise.all([negotiated.close(), declared.close()]);
}

interface Connection {
  receive(message: JSONRPCMessage): void;
  inUse(): boolean;
  announceTools(): void;
  close(): Promise<void>;
}

function connection(stdio: StdioTransport, tools: ToolService, compact: boolean): Connection {
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => stdio.send(message),
    close: () => Promise.resolve(transport.onclose?.()),
  };
  let server: Server | undefined;
  let used = false;
  const options = { compact, client: "stdio", announces: true };
  const handle = serveStdio(({ era }) => server = createServer(tools, { era, ...options }), { transport });
  return {
    receive(message) {
      used = true;
      transport.onmessage?.(message);
    },
    inUse: () => used,
    announceTools: () => void server?.sendToolListChanged().catch(() => {}),
    close: () => handle.close(),
  };
}
