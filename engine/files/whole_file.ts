import { dirname, join } from "node:path";
import { isTaken, keepDate, makeFolder, reasonOf, sameContent, syncFolder } from "./disk.ts";

/** The name of a file that is still being written. Only a crash leaves one behind. */
export const PARTIAL_FILE = /^\.lighthand-[0-9a-f-]{36}\.part$/;

/** How the message ends when a file was not to be replaced. */
export const NAME_TAKEN = "a file of that name exists.";

/** What goes into a file: bytes, a verified copy of another file, or whatever a function writes to the path. */
export type Content = Uint8Array | { copyOf: string } | ((path: string) => Promise<void>);

/** Writes a file so that its name leads to all of it or to none, even after a power cut. */
export async function writeWhole(path: string, content: Content, { replace = false } = {}): Promise<void> {
  const folder = dirname(path);
  const partial = join(folder, `.lighthand-${crypto.randomUUID()}.part`);
  try {
    makeFolder(folder);
    await fill(partial, content);
    if (replace) await takePlace(partial, path);
    else claimName(partial, path);
  } catch (cause) {
    throw new Error(`Cannot write ${path}: ${reasonOf(cause)}`, { cause });
  } finally {
    await Deno.remove(partial).catch(() => {});
  }
  syncFolder(folder);
}

async function fill(path: string, content: Content): Promise<void> {
  if (content instanceof Uint8Array) await Deno.writeFile(path, content);
  else if (typeof content === "function") await content(path);
  else await copyContent(content.copyOf, path);
  using file = await Deno.open(path, { write: true });
  await file.sync();
  if ("copyOf" in content && !await sameContent(content.copyOf, path)) {
    throw new Error(`the copy differs from ${content.copyOf}. Check the card and the disk.`);
  }
}

/** Keeps the file's date, but not a card's read-only or executable bits. */
async function copyContent(from: string, to: string): Promise<void> {
  await Deno.copyFile(from, to);
  const { mode } = await Deno.stat(to);
  // Not every kind of disk has modes, and the photo is whole without one.
  if (mode !== null) await Deno.chmod(to, mode & 0o666 | 0o600).catch(() => {});
  await keepDate(to, from);
}

/** A file that was private, or shared with a group, stays so. */
async function takePlace(partial: string, path: string): Promise<void> {
  await Deno.stat(path).then(({ isFile, mode }) => isFile && mode ? Deno.chmod(partial, mode & 0o777) : undefined)
    .catch(() => {});
  await Deno.rename(partial, path);
}

/** A link fails if the name is taken, where a rename would replace. Cards and many shares have no links. */
function claimName(partial: string, path: string): void {
  try {
    Deno.linkSync(partial, path);
  } catch {
    if (isTaken(path)) throw new Error(NAME_TAKEN);
    Deno.renameSync(partial, path);
  }
}
