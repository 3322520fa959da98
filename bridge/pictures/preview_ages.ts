// Lightroom's preview of a photo lags behind a develop change, and the SDK does not say when it has caught up.
import { type Row, unixMs } from "../reading/rows.ts";

/** It was seen to lag for 30 s. */
const LAG_MS = 60_000;

/** Works out whose previews are known to be current. */
export class PreviewAges {
  /** When Lighthand last developed each photo. */
  readonly #developedAt = new Map<number, number>();
  /** Lightroom's edit time also moves for a rating. For each such write of ours, the edit time before it. */
  readonly #beforeOurWrite = new Map<string, { editTime?: number; earlier: number }>();

  noteDeveloped(ids: Iterable<number>): void {
    for (const [id, at] of this.#developedAt) if (isPast(at)) this.#developedAt.delete(id);
    for (const id of ids) this.#developedAt.set(id, Date.now());
  }

  /** Runs work that develops these photos. */
  whileDeveloping<T>(ids: number[], work: () => Promise<T>): Promise<T> {
    this.noteDeveloped(ids);
    return work().finally(() => this.noteDeveloped(ids));
  }

  /** Call it with photos as they were before and after a write. Both need `lastEditTime`. */
  noteWritten(before: Row[], after: Row[]): void {
    for (const [uuid, { editTime }] of this.#beforeOurWrite) {
      if (isPast(unixMs(editTime ?? 0))) this.#beforeOurWrite.delete(uuid);
    }
    after.forEach(({ uuid, lastEditTime }, index) => {
      this.#beforeOurWrite.set(uuid, { editTime: lastEditTime, earlier: this.#touchedByUser(before[index]) });
    });
  }

  wasJustDeveloped(id: number): boolean {
    return !isPast(this.#developedAt.get(id) ?? 0);
  }

  /** Neither Lighthand nor the user can have developed it lately. `row` needs `lastEditTime`. */
  isCurrent(id: number, row: Row): boolean {
    return !this.wasJustDeveloped(id) && isPast(this.#touchedByUser(row));
  }

  #touchedByUser({ uuid, lastEditTime }: Row): number {
    const ours = this.#beforeOurWrite.get(uuid);
    return ours && ours.editTime === lastEditTime ? ours.earlier : unixMs(lastEditTime ?? 0);
  }
}

const isPast = (time: number): boolean => Date.now() - time > LAG_MS;
