import type { FileSize } from "../../catalog/photo.ts";
import { digest } from "../../image/digest.ts";

/** Enough to take in the capture time and some of the picture. */
const HEAD_BYTES = 64 << 10;

/** Files of one size. */
interface Bucket {
  unread: string[];
  byHead: Map<string, { unread: string[]; byContent: Map<string, string> }>;
}

/**
 * Tells which files have been seen before, by content. A file is read only if another has its size, and whole only if
 * another also starts the same, and never twice.
 */
export class Duplicates {
  readonly #buckets = new Map<number, Bucket>();

  constructor(catalogued: FileSize[]) {
    for (const { path, bytes } of catalogued) this.#bucket(bytes).unread.push(path);
  }

  /** The path of a catalogued or earlier file with the same content. If there is none, the file is remembered. */
  async twinOf({ path, bytes }: FileSize): Promise<string | undefined> {
    const bucket = this.#bucket(bytes);
    if (bucket.unread.length + bucket.byHead.size === 0) return void bucket.unread.push(path);

    const group = (head: string): { unread: string[]; byContent: Map<string, string> } =>
      bucket.byHead.get(head) ?? bucket.byHead.set(head, { unread: [], byContent: new Map() }).get(head)!;
    for await (const [other, head] of digests(bucket.unread.splice(0), HEAD_BYTES)) group(head).unread.push(other);
    const { unread, byContent } = group(await digest(path, HEAD_BYTES));
    if (unread.length + byContent.size === 0) return void unread.push(path);

    for await (const [other, content] of digests(unread.splice(0))) byContent.set(content, other);
    const content = await digest(path);
    return byContent.get(content) ?? void byContent.set(content, path);
  }

  #bucket(bytes: number): Bucket {
    return this.#buckets.get(bytes) ?? this.#buckets.set(bytes, { unread: [], byHead: new Map() }).get(bytes)!;
  }
}

/** A catalogued file that cannot be read is no copy of anything. */
async function* digests(paths: string[], limit?: number): AsyncGenerator<[string, string]> {
  for (const path of paths) {
    const hash = await digest(path, limit).catch(() => undefined);
    if (hash) yield [path, hash];
  }
}
