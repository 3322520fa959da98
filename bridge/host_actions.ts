// Changes that only Lightroom can work out: presets, snapshots, virtual copies and imports.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chunksOf } from "../engine/catalog/chunks.ts";
import type { AddedFile, HostPreset } from "../engine/catalog/parts.ts";
import type { FileSize, OriginalFile } from "../engine/catalog/photo.ts";
import type { Skipped } from "../engine/catalog/plan.ts";
import type { Task } from "../engine/catalog/task.ts";
import { fold } from "../engine/catalog/tree_path.ts";
import { awaitsAuto } from "./develop_state.ts";
import { photoReading, readRows } from "./photos.ts";
import type { Edit } from "./protocol.ts";
import { OutcomeUnknown } from "./queue.ts";
import { type Row, rowsOf } from "./rows.ts";
import { findRows } from "./search.ts";
import type { Session } from "./session.ts";
import { snapshotName } from "./snapshot_name.ts";
import { PHOTOS_PER_GATE } from "./writing.ts";

const FILES_PER_GATE = 20;
const PATHS_PER_READ = 1000;
const AUTO_TRIES = 40, AUTO_PAUSE_MS = 250;

/** Works through items a chunk at a time. After a chunk that did not run, it and the rest get the reason. */
async function inChunks<Item, Outcome>(
  items: Item[],
  size: number,
  task: Task,
  work: (chunk: Item[]) => Promise<Outcome[]>,
  skip: (item: Item, reason: string) => Outcome,
): Promise<Outcome[]> {
  const outcomes: Outcome[][] = [];
  for (const [number, chunk] of chunksOf(items, size).entries()) {
    try {
      outcomes.push(await work(chunk));
    } catch (error) {
      if (number === 0 || error instanceof OutcomeUnknown) throw error;
      return outcomes.flat().concat(items.slice(number * size).map((item) => skip(item, (error as Error).message)));
    }
    if (items.length > size) task.progress(number * size + chunk.length, items.length);
  }
  return outcomes.flat();
}

const masksOf = ({ develop }: Row): unknown => develop?.MaskGroupBasedCorrections;
const skipped = (id: number, reason: string): Skipped => ({ id, reason });

/** Lightroom works out a preset's Auto about a second later. Undo needs the values, so this waits for them. */
async function awaitAuto(session: Session, ids: number[]): Promise<void> {
  for (let tries = 0; ids.length > 0 && tries < AUTO_TRIES; tries++) {
    await sleep(AUTO_PAUSE_MS);
    const rows = await readRows(session, ids, ["develop"]);
    ids = ids.filter((_, index) => rows[index] && awaitsAuto(rows[index]));
  }
}

export function applyPreset(
  session: Session,
  ids: number[],
  preset: HostPreset,
  amount: number,
  task: Task,
): Promise<Skipped[]> {
  const label = `Apply preset ${preset.name}`;
  return inChunks(ids, PHOTOS_PER_GATE, task, async (chunk) => {
    const formats = await readRows(session, chunk, ["fileFormat"]);
    const stills = chunk.filter((_, index) => formats[index]?.fileFormat !== "VIDEO");
    const uuids = session.records.uuids(stills);
    const reading = photoReading(uuids, ["develop"]);
    const edits = uuids.map((uuid): Edit => ({
      op: "preset",
      uuid,
      preset: preset.id,
      amount,
      snapshot: snapshotName(label),
    }));
    const { before, after, problems } = await session.send("change_catalog", { edits, reading }, {
      title: label,
      signal: task.signal,
    });
    const [old, rows] = [rowsOf(before.photos), rowsOf(after.photos)];
    // AI masks that a preset brings are computed only on request, and in a later gate. The user's own are left alone.
    const masked = rows.filter((row, index) => !isDeepStrictEqual(masksOf(row), masksOf(old[index])));
    if (masked.length > 0) {
      const updates = masked.map(({ uuid }): Edit => ({ op: "updateMasks", uuid }));
      await session.send("change_catalog", { edits: updates, reading: photoReading(uuids, []) }, { title: label });
    }
    await awaitAuto(session, session.records.ids(rows.filter(awaitsAuto).map(({ uuid }) => uuid)));
    return chunk.flatMap((id) => {
      const reason = stills.includes(id) ? problems[stills.indexOf(id)] : "It is a video, which takes no preset.";
      return reason ? skipped(id, reason) : [];
    });
  }, skipped);
}

export function restoreSnapshot(session: Session, ids: number[], name: string, task: Task): Promise<Skipped[]> {
  const title = `Restore snapshot ${name}`;
  return inChunks(ids, 1, task, async ([id]) => {
    const params = { uuid: session.records.uuids([id])[0], name, snapshot: snapshotName(title) };
    const found = await session.send("restore_snapshot", params, { title, signal: task.signal });
    return found ? [] : [skipped(id, `It has no snapshot "${name}".`)];
  }, skipped);
}

/** One command, so that either all the copies are made or none. */
export async function createVirtualCopies(
  { records, send }: Session,
  ids: number[],
  name: string | undefined,
  { signal }: Task,
): Promise<number[]> {
  const params = { uuids: records.uuids(ids), name };
  const columns = await send("copy_photos", params, { signal });
  if (columns.uuid.length === 0) {
    throw new Error("Lightroom made no copies: the selection changed meanwhile. Ask again.");
  }
  const place = new Map(params.uuids.map((uuid, index) => [uuid, index]));
  const placeOf = (master?: string): number => place.get(master!) ?? ids.length;
  return records.ids(
    rowsOf(columns).sort((a, b) => placeOf(a.masterPhoto) - placeOf(b.masterPhoto)).map((it) => it.uuid),
  );
}

export function addFiles(
  session: Session,
  paths: string[],
  task: Task,
): Promise<AddedFile[]> {
  return inChunks(paths, FILES_PER_GATE, task, async (chunk) => {
    const edits = chunk.map((path): Edit => ({ op: "addPhoto", path }));
    const reading = { ...photoReading([], []), paths: chunk };
    const { after, problems } = await session.send("change_catalog", { edits, reading }, {
      title: "Import photos",
      signal: task.signal,
    });
    const added = after.paths!.map((uuid, index) => !problems[index] && uuid);
    const ids = session.records.ids(added.filter((uuid) => uuid !== false)).values();
    return added.map((uuid, index) =>
      uuid ? { id: ids.next().value! } : { reason: problems[index] || "Lightroom did not add it." }
    );
  }, (_, reason) => ({ reason }));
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

/** A file may be named through a link, or in another case, so its real path is asked for too. */
export async function originalsAmong({ send }: Session, paths: string[]): Promise<string[]> {
  const originals: string[] = [];
  for (const chunk of chunksOf(paths, PATHS_PER_READ)) {
    const real = await Promise.all(chunk.map((path) => Deno.realPath(path).catch(() => path)));
    const params = { paths: [...chunk, ...real] };
    const found = await send("photos_at", params);
    originals.push(...chunk.filter((_, index) => found[index] || found[chunk.length + index]));
  }
  return originals;
}
