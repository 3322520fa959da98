/** A claim waits for the next command, and a watch for the end of the one in hand. */
type Kind = "claim" | "watch";

/** The plug-in's requests that are being kept open. There is at most one of each kind. */
export class HeldRequests {
  readonly #releases = new Map<Kind, () => void>();

  get any(): boolean {
    return this.#releases.size > 0;
  }

  /** Waits until the request is released or replaced, its time is up, or the plug-in hangs up. */
  async hold(kind: Kind, ms: number, hungUp: AbortSignal): Promise<void> {
    if (hungUp.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const release = (): void => resolve();
    this.release(kind);
    this.#releases.set(kind, release);
    const timer = setTimeout(release, ms);
    hungUp.addEventListener("abort", release);
    await promise;
    clearTimeout(timer);
    hungUp.removeEventListener("abort", release);
    if (this.#releases.get(kind) === release) this.#releases.delete(kind);
  }

  /** Returns whether there was such a request. */
  release(kind: Kind): boolean {
    this.#releases.get(kind)?.();
    return this.#releases.has(kind);
  }

  releaseAll(): void {
    for (const release of this.#releases.values()) release();
  }
}
