import type { Author } from "../../engine/catalog/journal.ts";
import { endsWithin } from "../../engine/runtime/jobs.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import type { ServerEvent, WindowReply, WindowRequest, WindowRequests } from "./messages.ts";

/** A live page picks a request up at once; one that has not by now is frozen. */
const PICK_UP_MS = 2000;
/** The answer may have to wait for a raw to be rendered. */
const ANSWER_MS = 30_000;

type Send = (event: ServerEvent) => void;

export interface WindowCall extends Call {
  window: string;
}

/** A page keeps its own order, so no call of its waits for another. With a listener, no call becomes a job. */
export function windowCall(window: string, { actor, client }: Author = { actor: "person" }): WindowCall {
  return { window, actor, clientName: client, client: crypto.randomUUID(), onProgress: () => {} };
}

interface Pending {
  window: string;
  pickedUp: PromiseWithResolvers<void>;
  reply: PromiseWithResolvers<WindowReply>;
}

/** The open light table pages. All hear of changes; the one that was opened or used last takes requests. */
export class Windows {
  readonly #open = new Map<string, Send>();
  readonly #pending = new Map<number, Pending>();
  #lastRequest = 0;

  get anyOpen(): boolean {
    return this.#open.size > 0;
  }

  /** Returns what to call when the page has gone. */
  attach(window: string, send: Send): () => void {
    this.#open.delete(window);
    this.#open.set(window, send);
    return () => {
      if (this.#open.get(window) !== send) return;
      this.#open.delete(window);
      for (const pending of this.#pending.values()) {
        if (pending.window !== window) continue;
        pending.pickedUp.resolve();
        pending.reply.resolve({ error: "The light table's tab was closed." });
      }
    };
  }

  bringForward(window: string): void {
    const send = this.#open.get(window);
    if (send) this.attach(window, send);
  }

  announce(event: ServerEvent): void {
    for (const send of this.#open.values()) send(event);
  }

  async ask<Action extends keyof WindowRequests>(
    action: Action,
    args: WindowRequests[Action],
    client?: string,
  ): Promise<object> {
    const [window, send] = [...this.#open].at(-1)!;
    const request = ++this.#lastRequest;
    const pending: Pending = { window, pickedUp: Promise.withResolvers(), reply: Promise.withResolvers() };
    this.#pending.set(request, pending);
    try {
      send({ kind: "request", request, client, action, args } as WindowRequest);
      if (!await endsWithin(pending.pickedUp.promise, PICK_UP_MS)) {
        throw new Error(
          "The light table's tab is frozen or asleep, and nothing was done. Ask the user to bring it forward.",
        );
      }
      if (!await endsWithin(pending.reply.promise, ANSWER_MS)) throw new Error("The light table stopped answering.");
      const reply = await pending.reply.promise;
      if ("error" in reply) throw new Error(reply.error);
      return reply.result;
    } finally {
      this.#pending.delete(request);
    }
  }

  /** Whether the request is still wanted. A page that wakes late must not act on one that has been given up. */
  pickUp(request: number): boolean {
    this.#pending.get(request)?.pickedUp.resolve();
    return this.#pending.has(request);
  }

  answer(request: number, reply: WindowReply): void {
    this.#pending.get(request)?.reply.resolve(reply);
  }
}
