import type { CallToolResult } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { UnknownName } from "../../engine/runtime/arguments.ts";
import { callerFolder } from "../../engine/files/caller_path.ts";
import type { ClientIdentity } from "../mcp/client_identity.ts";
import type { CommandTools } from "../mcp/command_tools.ts";
import { errorResult } from "../mcp/tool_service.ts";
import { jsonLines } from "./json_lines.ts";

export interface RelayRequest extends ClientIdentity {
  name: string;
  args: Record<string, unknown>;
  client: string;
  progress: boolean;
  /** Where relative paths start. */
  folder: string;
}

/** One line of the answer to a call. The first, with the tools on offer, also says that the call has its turn. */
export type RelayLine =
  | { tools: string[] }
  | { progress: [done: number, total: number] }
  | { result: CallToolResult }
  | { unknown: string };

/** The server's end of the relay. Closing the answer's stream cancels the call. */
export function relayRoutes(tools: CommandTools): Hono {
  return new Hono()
    .get("/tools", async (c) => c.json(await tools.list(c.req.query("compact") === "true")))
    .post("/call", async (c) => {
      const { name, args, client, clientName, showsApps, progress, folder } = await c.req.json<RelayRequest>();
      const names = await tools.names(true);
      return jsonLines<RelayLine>(async (send, signal) => {
        send({ tools: names });
        const onProgress = progress ? (...counts: [number, number]) => send({ progress: counts }) : undefined;
        try {
          const call = { client: `relay ${client}`, clientName, showsApps, signal, onProgress };
          send({ result: await callerFolder.run(folder, () => tools.call(name, args, call)) });
        } catch (error) {
          send(error instanceof UnknownName ? { unknown: error.message } : { result: errorResult(error) });
        }
      });
    });
}
