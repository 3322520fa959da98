/** A client with more calls than this waiting has lost track of them. */
const MAX_WAITING = 10_000;

/** One call's place in its client's queue. */
interface QueuePlace {
  /** Resolves when the client's earlier calls have released their places. */
  ready: Promise<void>;
  /** Lets the client's next call start, once this one has. */
  release(): void;
}

/** Keeps each client's calls in the order they arrived. Clients do not wait for each other. */
export class CallQueues {
  readonly #queues = new Map<string, { last: Promise<void>; waiting: number }>();

  join(client: string): QueuePlace {
    const queue = this.#queues.get(client) ?? { last: Promise.resolve(), waiting: 0 };
    if (queue.waiting >= MAX_WAITING) throw new Error(`${MAX_WAITING} calls are waiting. Let some finish first.`);
    this.#queues.set(client, queue);
    const ready = queue.last;
    const released = Promise.withResolvers<void>();
    queue.waiting++;
    queue.last = ready.then(() => released.promise).then(() => {
      queue.waiting--;
      if (queue.waiting === 0) this.#queues.delete(client);
    });
    return { ready, release: released.resolve };
  }
}
