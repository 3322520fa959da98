/** Beyond this many, one batched read of every uuid is quicker than asking for photos one by one. */
export const MANY_PHOTOS = 2000;
const TRUSTED_MS = 60_000;

/** The hits of the latest large search. Paging through them takes them to be still in the catalog, for a while. */
export class SeenPhotos {
  #latest?: { ids: Set<number>; at: number };

  /** Returns the ids. */
  note(ids: number[]): number[] {
    if (ids.length > MANY_PHOTOS) this.#latest = { ids: new Set(ids), at: Date.now() };
    return ids;
  }

  includeAll(ids: number[]): boolean {
    const latest = this.#latest;
    return latest !== undefined && Date.now() - latest.at < TRUSTED_MS && ids.every((id) => latest.ids.has(id));
  }

  forget(): void {
    this.#latest = undefined;
  }
}
