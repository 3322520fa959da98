/** A client with more calls than this waiting has lost track of them. */
const MAX_WAITING = 10_000;

export interface Turn {
  /** Resolves when the client's earlier calls have had their turns. */
  ready: Promise<void>;
  /** Lets the client's next call start, once this one's turn has come. */
  pass(): void;
}

/** Keeps each client's calls in the order they arrived. Clients do not wait for each other. */
export class Turns {
  readonly #lines = new Map<string, { last: Promise<void>; waiting: number }>();

  take(client: string): Turn {
    const line = this.#lines.get(client) ?? { last: Promise.resolve(), waiting: 0 };
    if (line.waiting >= MAX_WAITING) throw new Error(`${MAX_WAITING} calls are waiting. Let some finish first.`);
    this.#lines.set(client, line);
    const ready = line.last;
    const passed = Promise.withResolvers<void>();
    line.waiting++;
    line.last = ready.then(() => passed.promise).then(() => {
      if (--line.waiting === 0) this.#lines.delete(client);
    });
    return { ready, pass: passed.resolve };
  }
}
