import { Buffer } from "node:buffer";
import { getUiCapability, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import type { ClientCapabilities, Implementation } from "@modelcontextprotocol/server";
import { z } from "zod";

const LONGEST_NAME = 100;

/** What a client has said of itself. */
export interface ClientIdentity {
  clientName?: string;
  /** It can show MCP Apps. */
  showsApps?: boolean;
}

export function identityOf(info?: Implementation, capabilities?: ClientCapabilities): ClientIdentity {
  return {
    clientName: info?.name.slice(0, LONGEST_NAME).toWellFormed().trim() || undefined,
    showsApps: getUiCapability(capabilities)?.mimeTypes?.includes?.(RESOURCE_MIME_TYPE),
  };
}

const inSessionId = z.object({ clientName: z.string().max(LONGEST_NAME), showsApps: z.boolean() }).partial();

/** An older client introduces itself once. Its session id then carries that, so that HTTP need keep nothing. */
export function newSessionId(identity: ClientIdentity): string {
  return `${crypto.randomUUID()}.${Buffer.from(JSON.stringify(identity)).toString("base64url")}`;
}

export function identityInSession(sessionId: string | null): ClientIdentity | undefined {
  try {
    return inSessionId.parse(JSON.parse(Buffer.from(sessionId!.split(".")[1], "base64url").toString()));
  } catch {
    return undefined;
  }
}
