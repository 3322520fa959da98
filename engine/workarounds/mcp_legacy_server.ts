// MCP revisions before 2026 call an unknown resource -32002. The SDK sends the newer code to every client and has no
// option for it, so the transport's `send` is wrapped to put the older one back.
import { isJSONRPCErrorResponse, ProtocolErrorCode, Server, type Transport } from "@modelcontextprotocol/server";

/** A server for clients of those revisions. */
export class LegacyServer extends Server {
  override connect(transport: Transport): Promise<void> {
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if ("error" in message && isJSONRPCErrorResponse(message) && (message.error.data as { uri?: string })?.uri) {
        message.error.code = ProtocolErrorCode.ResourceNotFound;
      }
      return send(message, options);
    };
    return super.connect(transport);
  }
}
