import { ProtocolErrorCode, type RequestId } from "@modelcontextprotocol/server";

/** An id that no bracket parts from the start or the end of a message is the message's own, not an argument's. */
const OWN_ID = /^\s*\{[^{}[\]]*?"id"\s*:\s*(\d+|"[^"\\]*")|"id"\s*:\s*(\d+|"[^"\\]*")[^{}[\]]*\}\s*$/;
const END_LENGTH = 200;

export function refusal(code: number, message: string, id?: unknown): object {
  return { jsonrpc: "2.0", id: typeof id === "string" || typeof id === "number" ? id : null, error: { code, message } };
}

/** The answer to a message that was not parsed. One past a limit gets its id, or the client would wait for a timeout. */
export function unparsed(error: Error, text: string): object {
  return error instanceof RangeError
    ? refusal(ProtocolErrorCode.InvalidRequest, error.message, idAtEitherEnd(text))
    : refusal(ProtocolErrorCode.ParseError, `Parse error: ${error.message}`);
}

function idAtEitherEnd(text: string): RequestId | undefined {
  const [, first, last] = OWN_ID.exec(`${text.slice(0, END_LENGTH)}[]${text.slice(-END_LENGTH)}`) ?? [];
  const id = first ?? last;
  return id?.startsWith('"') ? id.slice(1, -1) : id && Number(id);
}
