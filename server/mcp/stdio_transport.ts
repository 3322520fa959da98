import { Buffer } from "node:buffer";
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
} from "@modelcontextprotocol/server";
import { MAX_MESSAGE_BYTES, parseBounded } from "../../engine/runtime/bounded_json.ts";
import { lines } from "./lines.ts";
import { refusal, unparsed } from "./refusal.ts";

const TOO_LONG = `A message may have at most ${MAX_MESSAGE_BYTES} bytes.`;

/** The replies to one JSON-RPC batch, which revision 2025-03-26 allows and which go out together. */
type Batch = { waiting: number; replies: object[] };

/**
 * MCP over stdin and stdout. Unlike the SDK's own transport, it answers a line that it cannot read and carries on, and
 * when stdin closes it finishes the requests already received.
 */
export class StdioTransport {
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #unanswered = new Map<RequestId, Batch | undefined>();
  readonly #output = Deno.stdout.writable.getWriter();
  readonly #finished = Promise.withResolvers<void>();
  #inputOpen = true;

  /** Resolves when stdin has closed and all is answered, or when nobody reads stdout any more. */
  get finished(): Promise<void> {
    return this.#finished.promise;
  }

  start(): void {
    this.#read().catch(this.#finished.reject);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const id = "method" in message ? undefined : message.id;
    const batch = id === undefined ? undefined : this.#unanswered.get(id);
    if (batch) batch.replies.push(message);
    else await this.#write(message);
    if (id !== undefined) await this.#settle(id);
  }

  async #read(): Promise<void> {
    for await (const { text, tooLong } of lines(Deno.stdin.readable, MAX_MESSAGE_BYTES)) {
      if (tooLong) await this.#write(unparsed(new RangeError(TOO_LONG), text));
      else if (text.trim()) await this.#receive(text);
    }
    this.#inputOpen = false;
    if (this.#unanswered.size === 0) this.#finished.resolve();
  }

  async #receive(line: string): Promise<void> {
    let json: unknown;
    try {
      json = parseBounded(line);
    } catch (error) {
      return await this.#write(unparsed(error as Error, line));
    }
    const batch: Batch | undefined = Array.isArray(json) && json.length > 0 ? { waiting: 1, replies: [] } : undefined;
    for (const item of batch ? json as unknown[] : [json]) {
      let message: JSONRPCMessage;
      try {
        message = parseJSONRPCMessage(item);
      } catch {
        const id = (item as { id?: unknown } | null)?.id;
        const reply = refusal(ProtocolErrorCode.InvalidRequest, "Invalid request: not a JSON-RPC 2.0 message.", id);
        if (batch) batch.replies.push(reply);
        else await this.#write(reply);
        continue;
      }
      await this.#deliver(message, batch);
    }
    if (batch) await this.#countDown(batch);
  }

  async #deliver(message: JSONRPCMessage, batch?: Batch): Promise<void> {
    // A subscription lasts as long as the connection, so it is not waited for.
    if ("method" in message && "id" in message && message.method !== "subscriptions/listen") {
      this.#unanswered.set(message.id, batch);
      if (batch) batch.waiting++;
    }
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled") {
      await this.#settle(message.params?.requestId as RequestId);
    }
  }

  async #settle(id: RequestId): Promise<void> {
    const batch = this.#unanswered.get(id);
    if (batch) await this.#countDown(batch);
    this.#unanswered.delete(id);
    if (!this.#inputOpen && this.#unanswered.size === 0) this.#finished.resolve();
  }

  async #countDown(batch: Batch): Promise<void> {
    if (--batch.waiting === 0 && batch.replies.length > 0) await this.#write(batch.replies);
  }

  #write(json: object): Promise<void> {
    return this.#output.write(Buffer.from(`${JSON.stringify(json)}\n`)).catch(() => this.#finished.resolve());
  }
}
