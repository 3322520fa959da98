// Making and changing the rows of `photos`, with the search index and the facets that follow them.
import { basename } from "node:path";
import type { SQLInputValue } from "node:sqlite";
import { isDeepStrictEqual } from "node:util";
import { nameOrder } from "../catalog/filter.ts";
import type { PhotoFields } from "../catalog/photo.ts";
import { fold, lineage } from "../catalog/tree_path.ts";
import type { PhotoFile } from "../files/photo_file.ts";
import type { FileInfo } from "../image/file_info.ts";
import { momentOf } from "../metadata/capture_order.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import { tagPhoto } from "./keyword_order.ts";
import { peopleInFiles, setPeople } from "./named_people.ts";
import { fileKeys, photosAt } from "./originals.ts";
import { NO_FIELDS, type PhotoRow, photoRow } from "./photo_rows.ts";
import type { Store } from "./store.ts";
import { baselineText } from "./sync_baseline.ts";
import { keywordTree } from "./tree.ts";

/** What a photo's files give and nobody edits, in the order of `fileValues`. */
const FILE_COLUMNS = `bytes, file_type, width, height, orientation, captured, local_ms, offset_ms, camera_key, lens_key,
  iso, exif, as_shot`;
const FILE_VALUES = FILE_COLUMNS.replace(/\w+/g, "?");
export const SEARCHED: (keyof PhotoFields)[] = ["title", "caption", "location", "city", "state", "country"];

type FileFacts = Pick<PhotoFile, "path" | "bytes" | "info" | "metadata">;

export function insertPhoto(
  store: Store,
  file: FileFacts & Pick<PhotoFile, "sidecars" | "takeout">,
  importedAt: number,
): number {
  const { path, metadata } = file;
  const { rating, flag, label, gps, ...texts } = { ...NO_FIELDS, ...metadata.fields };
  const id = store.run(
    `INSERT INTO photos (${FILE_COLUMNS}, path, folder_key, name_key, name_order, imported_at, rating, flag, label,
       gps, settings, texts, synced)
     VALUES (${FILE_VALUES}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...fileValues(file),
    ...[path, ...fileKeys(path), nameOrder(basename(path)), importedAt, rating, flag, label],
    ...[gps && JSON.stringify(gps), JSON.stringify(metadata.settings ?? {})],
    JSON.stringify(texts, (_, value) => value || undefined),
    baselineText(metadata, file),
  );
  addFacet(store, "folder", fileKeys(path)[0]);
  addFileFacets(store, file);
  if (metadata.people) setPeople(store, id, metadata.people);
  storeWords(store, id, path, texts);
  const keywords = keywordTree(store);
  for (const keyword of metadata.keywords ?? []) {
    for (const step of lineage(keyword)) if (!keywords.at(step)) keywords.put(step, true);
    tagPhoto(store, id, keywords.at(keyword)!.id);
  }
  return id;
}

/** Whether the library has what the files say now. Another program may have turned the picture or set its clock. */
export function isUpToDate(store: Store, id: number, file: FileFacts): boolean {
  const sql = `SELECT (${FILE_COLUMNS}) IS (${FILE_VALUES}) FROM photos WHERE id = ?`;
  const samePeople = isDeepStrictEqual(new Set(peopleInFiles(store, id)), new Set(file.metadata.people));
  return samePeople && store.value(sql, ...fileValues(file), id) === 1;
}

/** Brings every photo of one original, virtual copies too, up to date. */
export function refreshPhotos(store: Store, file: FileFacts): void {
  for (const { id } of photosAt(store, file.path)) {
    store.run(`UPDATE photos SET (${FILE_COLUMNS}) = (${FILE_VALUES}) WHERE id = ?`, ...fileValues(file), id);
    setPeople(store, id, file.metadata.people ?? []);
  }
  addFileFacets(store, file);
}

function fileValues({ bytes, info }: FileFacts): SQLInputValue[] {
  const { captured, subSecond, utcOffset, camera, lens, iso, aperture, shutterSpeed, focalLength, exposureBias } = info;
  const { local, offset } = momentOf(info);
  const cameraTime = info.cameraTime === captured ? undefined : info.cameraTime;
  const time = { subSecond, utcOffset, cameraTime };
  return [
    ...[bytes, info.fileType, info.width, info.height, info.orientation],
    ...[captured ?? null, captured ? local : null, offset ?? null],
    camera ? fold(camera) : null,
    lens ? fold(lens) : null,
    iso ?? null,
    JSON.stringify({ ...time, camera, lens, iso, aperture, shutterSpeed, focalLength, exposureBias }),
    info.asShot ? JSON.stringify(info.asShot) : null,
  ];
}

/** Gives a photo its file's orientation, with the upright size that follows from it. */
export function refreshShape(store: Store, id: number, { width, height, orientation }: FileInfo): void {
  const sql = "UPDATE photos SET width = ?, height = ?, orientation = ?3 WHERE id = ? AND orientation != ?3";
  store.run(sql, width, height, orientation, id);
}

/** Keeps what the camera's clock showed, by which the photo's file is known. */
export function writeCaptureTime(store: Store, id: number, time: CaptureTime | null): void {
  const row = photoRow(store, id);
  const exif = JSON.parse(row.exif);
  const shown = exif.cameraTime ?? row.captured ?? undefined;
  const cameraTime = time && shown !== time.captured ? shown : undefined;
  const { local, offset } = momentOf(time ?? {});
  store.run(
    "UPDATE photos SET captured = ?, local_ms = ?, offset_ms = ?, exif = ?, edited_at = ? WHERE id = ?",
    ...[time?.captured ?? null, time && local, offset ?? null],
    JSON.stringify({ ...exif, subSecond: time?.subSecond, utcOffset: time?.utcOffset, cameraTime }),
    ...[Date.now(), id],
  );
  if (time?.utcOffset) addFacet(store, "utcOffset", time.utcOffset);
}

function addFileFacets(store: Store, { info: { camera, lens, utcOffset } }: FileFacts): void {
  for (const [kind, value] of Object.entries({ camera, lens, utcOffset })) {
    if (value) addFacet(store, kind, fold(value));
  }
}

/** A virtual copy starts with all that its source has, except collections and snapshots. */
export function copyPhoto(store: Store, source: number, name: string | undefined): number {
  const master = photoRow(store, source).master ?? source;
  const copies = store.value<number>("SELECT count(*) FROM photos WHERE master = ?", master)!;
  const shared = `${FILE_COLUMNS}, path, folder_key, name_key, name_order, edited_at, rating, flag, label, gps,
    settings, texts`;
  const id = store.run(
    `INSERT INTO photos (master, copy_name, imported_at, ${shared}) SELECT ?, ?, ?, ${shared} FROM photos WHERE id = ?`,
    ...[master, name ?? `Copy ${copies + 1}`, Date.now(), source],
  );
  store.run("INSERT INTO keywords_photos SELECT node, ?, rank FROM keywords_photos WHERE photo = ?", id, source);
  store.run(
    "INSERT INTO photo_people SELECT ?, name, name_key, in_files FROM photo_people WHERE photo = ?",
    id,
    source,
  );
  indexWords(store, id);
  return id;
}

/** Points the photos of one original, virtual copies too, at another path. With `only`, just that master's. */
export function repoint(store: Store, from: string, to: string, only?: number): void {
  for (const { id, master } of photosAt(store, from)) {
    if (only !== undefined && (master ?? id) !== only) continue;
    const sql = "UPDATE photos SET path = ?, folder_key = ?, name_key = ?, name_order = ? WHERE id = ?";
    store.run(sql, to, ...fileKeys(to), nameOrder(basename(to)), id);
    indexWords(store, id);
  }
  addFacet(store, "folder", fileKeys(to)[0]);
}

/** Call after a photo's name or texts change. */
export function indexWords(store: Store, id: number): void {
  const { path, texts } = store.row<PhotoRow>("SELECT path, texts FROM photos WHERE id = ?", id)!;
  store.run("DELETE FROM photo_words WHERE rowid = ?", id);
  storeWords(store, id, path, JSON.parse(texts));
}

function storeWords(store: Store, id: number, path: string, texts: Partial<PhotoFields>): void {
  const words = SEARCHED.map((field) => texts[field]).filter(Boolean).join("\n").replaceAll("\0", " ");
  store.run("INSERT INTO photo_words (rowid, name, words) VALUES (?, ?, ?)", id, fold(basename(path)), fold(words));
}

function addFacet(store: Store, kind: string, key: string): void {
  store.run("INSERT OR IGNORE INTO facets VALUES (?, ?)", kind, key);
}
