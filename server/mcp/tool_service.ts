import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Host } from "../../engine/catalog/catalog.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import type { ClientIdentity } from "./client_identity.ts";

export type ToolCall = Call & ClientIdentity;

/** Tools, wherever they run: in this process, or behind the relay. */
export interface ToolService {
  readonly host: Host;
  list(compact: boolean): Promise<Tool[]>;
  /** Throws `UnknownName` for a tool or argument that does not exist. Any other failure is a result with `isError`. */
  call(name: string, args: Record<string, unknown>, call: ToolCall): Promise<CallToolResult>;
  /** Set by whoever announces a changed list. */
  onListChanged?: () => void;
}

export function textOf({ content }: CallToolResult): string {
  return content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
}

export function errorResult(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: "text", text: error instanceof Error ? error.message : String(error) }] };
}
