// Changes that only Lightroom can work out: presets, virtual copies and imports.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { AddedFile, HostPreset } from "../../engine/catalog/parts.ts";
import type { FileSize, OriginalFile } from "../../engine/catalog/photo.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { fold } from "../../engine/catalog/tree_path.ts";
import { updateAiSettings } from "../develop/ai_settings.ts";
import { noteRawDefaults } from "../develop/raw_defaults.ts";
import { awaitsAuto } from "../develop/state.ts";
import { inChunks } from "./in_chunks.ts";
import { photoReading, readRows } from "../reading/photos.ts";
import type { Edit } from "../link/protocol.ts";
import { rowsOf } from "../reading/rows.ts";
import { findRows } from "../reading/search.ts";
import type { Session } from "../session.ts";
import { snapshotName } from "./snapshot_name.ts";
import { PHOTOS_PER_GATE } from "./write_changes.ts";

const FILES_PER_GATE = 20;
const PATHS_PER_READ = 1000;
const AUTO_TRIES = 40, AUTO_PAUSE_MS = 250;

const skipped = (id: number, reason: string): Skipped => ({ id, reason });

/** Lightroom works out a preset's Auto about a second later. Undo needs the values, so this waits for them. */
async function awaitAuto(session: Session, ids: number[]): Promise<void> {
  for (let tries = 0; ids.length > 0 && tries < AUTO_TRIES; tries++) {
    await sleep(AUTO_PAUSE_MS);
    const rows = await readRows(session, ids, ["develop"]);
    ids = ids.filter((_, index) => rows[index] && awaitsAuto(rows[index]));
  }
}

export async function applyPreset(
  session: Session,
  ids: number[],
  preset: HostPreset,
  amount: number,
  task: Task,
): Promise<Skipped[]> {
  const label = `Apply preset ${preset.name}`;
  const outcomes = await inChunks(ids, PHOTOS_PER_GATE, task, async (chunk) => {
    const formats = await readRows(session, chunk, ["fileFormat"]);
    const stills = chunk.filter((_, index) => formats[index]?.fileFormat !== "VIDEO");
    await noteRawDefaults(session, stills);
    const uuids = session.records.uuids(stills);
    const reading = photoReading(uuids, ["develop"]);
    const edits = uuids.map((uuid): Edit => ({
      op: "preset",
      uuid,
      preset: preset.id,
      amount,
      snapshot: snapshotName(label),
    }));
    const { after, problems } = await session.send("change_catalog", { edits, reading }, {
      title: label,
      signal: task.signal,
    });
    const rows = rowsOf(after.photos);
    await awaitAuto(session, session.records.ids(rows.filter(awaitsAuto).map(({ uuid }) => uuid)));
    const uncomputed = await updateAiSettings(session, stills);
    return chunk.map((id) => {
      const reason = stills.includes(id) ? problems[stills.indexOf(id)] : "It is a video, which takes no preset.";
      return reason ? skipped(id, reason) : uncomputed.find((it) => it.id === id);
    });
  }, skipped);
  return outcomes.filter((outcome) => outcome !== undefined);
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
