// Pictures of Lightroom's photos, for looking at. An export always shows the current edits, but it is slow and marks
// the photo as exported. So Lightroom's own preview is used wherever that is known to be current.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { ShownPicture, Thumbnail } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { checkOutput } from "../../engine/develop/output_options.ts";
import { definitionOf } from "../../engine/develop/setting_table.ts";
import { userOrientation } from "../../engine/develop/settings.ts";
import { privateFolder } from "../../engine/home.ts";
import { combineOrientations } from "../../engine/image/orientation.ts";
import { shownPhoto } from "../develop/frame.ts";
import { DEVELOP_KEYS, developState } from "../develop/state.ts";
import { exportFiles, PHOTOS_PER_EXPORT } from "./export_files.ts";
import { readEach, readRows } from "../reading/photos.ts";
import type { Session } from "../session.ts";

const PHOTOS_PER_REQUEST = 50;
/** Callers read their pictures at once. Older ones than this are removed when more are made. */
const KEPT_MS = 600_000;

const EXPORTED = "Lightroom's preview was out of date or too small, so the picture came from an export. Lightroom " +
  "now marks such a photo as exported.";
const MAY_LAG = "Lighthand is read-only and so exports nothing to look at. This is Lightroom's preview, which may be " +
  "smaller than asked for, or up to a minute behind the last edit.";
const NO_PREVIEW = "Lightroom has no preview of it now, and read-only Lighthand exports nothing to look at. Its " +
  "original may be missing or offline; if it was just edited, ask again in a minute.";

/** Lightroom's pictures, as files in a folder that is cleaned as it goes. */
export class Pictures {
  readonly #folder: string;
  readonly #made: { path: string; at: number }[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    this.clear();
  }

  async pictures(session: Session, ids: number[], size: number, task: Task): Promise<(ShownPicture | Skipped)[]> {
    const rows = await readRows(session, ids, ["lastEditTime", "croppedDimensions"]);
    const rowOf = new Map(ids.map((id, index) => [id, rows[index]]));
    const isCurrent = (id: number): boolean => session.previews.isCurrent(id, rowOf.get(id) ?? { uuid: "" });
    const isLargeEnough = async (id: number, path: string): Promise<boolean> => {
      const { readFileInfo } = await import("../../engine/image/read_file_info.ts");
      const preview = await readFileInfo(path).catch(() => ({ width: 0, height: 0 }));
      const { width = size, height = size } = rowOf.get(id)?.croppedDimensions ?? {};
      // Lightroom's rounding differs from ours by a pixel or two.
      return Math.max(preview.width, preview.height) + 2 >= Math.min(size, Math.max(width, height));
    };
    const shown = await this.#show(session, ids, size, task, isCurrent, isLargeEnough);
    return shown.map((it) => "reason" in it ? it : { path: it.path, settings: {}, note: it.note });
  }

  /** These may lag behind an edit of the user's own: exporting all that was touched lately would take too long. */
  thumbnails(session: Session, ids: number[], size: number, task: Task): Promise<(Thumbnail | Skipped)[]> {
    const isCurrent = (id: number): boolean => !session.previews.wasJustDeveloped(id);
    return this.#show(session, ids, size, task, isCurrent, () => Promise.resolve(true));
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #show(
    session: Session,
    ids: number[],
    size: number,
    task: Task,
    isCurrent: (id: number) => boolean,
    isLargeEnough: (id: number, path: string) => Promise<boolean>,
  ): Promise<(Thumbnail | Skipped)[]> {
    const folder = this.#newFolder();
    const readOnly = session.bridge.plugin?.readOnly;
    const shown = new Map<number, Thumbnail | Skipped>();
    for (const [id, path] of await previews(session, readOnly ? ids : ids.filter(isCurrent), size, folder, task)) {
      if (isCurrent(id) && await isLargeEnough(id, path)) shown.set(id, { id, path });
      else if (readOnly) shown.set(id, { id, path, note: MAY_LAG });
    }
    const rest = readOnly ? [] : ids.filter((id) => !shown.has(id));
    const options = checkOutput({ longEdge: Math.min(Math.ceil(size), 65_000), quality: 95, metadata: "copyright" });
    for await (const made of exportFiles(session, rest, options, folder, task)) {
      shown.set(made.id, "file" in made ? { id: made.id, path: made.file, note: EXPORTED } : made);
      if (rest.length > PHOTOS_PER_EXPORT) task.progress(shown.size, ids.length);
    }
    task.signal.throwIfAborted();
    return ids.map((id) => shown.get(id) ?? { id, reason: NO_PREVIEW });
  }

  #newFolder(): string {
    while (this.#made.length > 0 && Date.now() - this.#made[0].at > KEPT_MS) {
      rmSync(this.#made.shift()!.path, { recursive: true, force: true });
    }
    const path = privateFolder(this.#folder, crypto.randomUUID());
    this.#made.push({ path, at: Date.now() });
    return path;
  }
}

/** The files of the previews that Lightroom has, by photo. */
async function previews(
  { records, send }: Session,
  ids: number[],
  size: number,
  folder: string,
  { signal }: Task,
): Promise<Map<number, string>> {
  const paths = new Map<number, string>();
  for (const chunk of chunksOf(ids, PHOTOS_PER_REQUEST)) {
    const uuids = records.uuids(chunk);
    const saved = new Set(await send("get_thumbnails", { uuids, size: Math.ceil(size) }, { signal, folder }));
    uuids.forEach((uuid, index) => saved.has(uuid) && paths.set(chunk[index], join(folder, `${uuid}.jpg`)));
  }
  return paths;
}

/** The original as our engine shows it unedited, framed as in Lightroom. The SDK has no unedited rendering. */
export async function uneditedPicture(session: Session, id: number): Promise<ShownPicture | Skipped> {
  const [{ row, state }] = await readEach(session, [id], [...DEVELOP_KEYS, "path"], (id, row) => {
    return { row, state: developState(session.records, id, row) };
  });
  const { readFileInfo } = await import("../../engine/image/read_file_info.ts");
  const file = await readFileInfo(row.path!).catch((error: Error) => error);
  if (file instanceof Error) return { id, reason: `Its original is needed for before. ${file.message}` };
  const turn = [false, true].flatMap((mirrored) => [0, 90, 180, 270].map((rotation) => ({ mirrored, rotation })))
    .find((it) => combineOrientations(file.orientation, userOrientation(it)) === shownPhoto(row).orientation);
  const framing = Object.entries(state.settings).filter(([key]) => definitionOf(key)?.perPhoto === "framing");
  const note = "The picture on the left is Lighthand's rendering of the raw, so its colour and tone differ from " +
    "Lightroom's unedited one.";
  return { path: row.path!, settings: { ...Object.fromEntries(framing), ...turn }, ...(state.raw && { note }) };
}
