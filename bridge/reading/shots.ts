import { basename } from "node:path";
import { mapInBatches } from "../../engine/catalog/batches.ts";
import { fold } from "../../engine/catalog/tree_path.ts";
import { FolderNames } from "../../engine/files/folder_names.ts";
import { photosOfShot, rawWithItsJpeg } from "../../engine/files/shots.ts";
import { capturedOf } from "./fields.ts";
import { uuidsAt } from "./originals.ts";
import { readRows } from "./photos.ts";
import type { Session } from "../session.ts";

type Member = { id: number; path: string; cameraTime?: string };

const foldedStem = (name: string): string => fold(name.slice(0, name.lastIndexOf(".")));

/** Each photo's shot, the raw first. The disk shows which files can be partners, and Lightroom is asked of those. */
export async function readShots(session: Session, ids: number[]): Promise<number[][]> {
  const photos = await readMembers(session, ids);
  const stems = new Set(photos.flatMap((photo) => photo ? foldedStem(basename(photo.path)) : []));
  const names = new FolderNames((name) => stems.has(foldedStem(name)));
  const siblings = await mapInBatches(photos, (photo) => photo ? photosOfShot(photo.path, names).slice(1) : []);
  const uuids = (await uuidsAt(session, [...new Set(siblings.flat())])).filter((uuid) => uuid !== false);
  const catalogued = new Map((await readMembers(session, session.records.ids(uuids))).map((it) => [it?.path, it]));
  return photos.map((photo, index) => {
    const others = siblings[index].flatMap((path) => catalogued.get(path) ?? []);
    return photo ? rawWithItsJpeg(photo, others).map(({ id }) => id) : [ids[index]];
  });
}

/** Undefined for a virtual copy, which is a picture of its own. */
async function readMembers(session: Session, ids: number[]): Promise<(Member | undefined)[]> {
  const rows = await readRows(session, ids, ["path", "isVirtualCopy", "dateTimeOriginalISO8601"]);
  return rows.map((row, index) =>
    row && !row.isVirtualCopy ? { id: ids[index], path: row.path!, cameraTime: capturedOf(row).captured } : undefined
  );
}
