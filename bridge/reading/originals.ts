// Which files on disk are the catalog's originals.
import { basename } from "node:path";
import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { FileSize, OriginalFile } from "../../engine/catalog/photo.ts";
import { fold } from "../../engine/catalog/tree_path.ts";
import type { Session } from "../session.ts";
import { findRows } from "./search.ts";

const PATHS_PER_READ = 1000;

/** For each path, its photo's uuid, or false. */
export async function uuidsAt({ send }: Session, paths: string[]): Promise<(string | false)[]> {
  const uuids: (string | false)[] = [];
  for (const chunk of chunksOf(paths, PATHS_PER_READ)) uuids.push(...await send("photos_at", { paths: chunk }));
  return uuids;
}

/** A file may be named through a link, or in another case, so its real path is asked for too. */
export async function originalsAmong(session: Session, paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => Deno.realPath(path).catch(() => path)));
  const found = await uuidsAt(session, [...paths, ...real]);
  return paths.filter((_, index) => found[index] || found[paths.length + index]);
}

/** Lightroom cannot search by file size, so this reads every photo's path and size in one batch. */
export async function lookalikes(session: Session, files: FileSize[]): Promise<OriginalFile[]> {
  const nameOf = (path: string): string => fold(basename(path));
  const [names, sizes] = [new Set(files.map(({ path }) => nameOf(path))), new Set(files.map(({ bytes }) => bytes))];
  const rows = (await findRows(session, {}, ["path", "fileSize", "isVirtualCopy"]))
    .filter((row) => !row.isVirtualCopy && (names.has(nameOf(row.path!)) || sizes.has(row.fileSize!)));
  return session.records.ids(rows.map(({ uuid }) => uuid))
    .map((id, index) => ({ id, path: rows[index].path!, bytes: rows[index].fileSize! }));
}
