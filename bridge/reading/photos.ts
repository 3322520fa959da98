import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { DevelopState, PhotoDetails, PhotoSummary, StackPlace } from "../../engine/catalog/photo.ts";
import { showPath } from "../../engine/catalog/tree_path.ts";
import { ASSUMED, DEVELOP_KEYS, developState } from "../develop/state.ts";
import { areEdited, EDITED_KEYS } from "./edited.ts";
import { capturedOf, FIELDS, fieldsOf, fileTypeOf } from "./fields.ts";
import type { ReadReply, ReadRequest } from "../link/protocol.ts";
import { type Key, type Row, rowsOf, wanted } from "./rows.ts";
import type { Session } from "../session.ts";

/** So many photos keep Lightroom for about a second, after which another call may come between. */
export const PHOTOS_PER_READ = 250;

const SUMMARY_KEYS: Key[] = [
  ...EDITED_KEYS,
  ...["dimensions", "dateTimeOriginalISO8601", "rating", "pickStatus", "colorNameForLabel"] as const,
  ...["isInStackInFolder", "topOfStackInFolderContainingPhoto"] as const,
  ...["stackPositionInFolder", "countStackInFolderMembers"] as const,
];
const DETAIL_KEYS: Key[] = [
  ...SUMMARY_KEYS,
  ...Object.values(FIELDS).flatMap(({ keys }) => keys),
  ...["path", "fileSize", "available", "isVirtualCopy", "copyName", "cameraModel", "lens", "isoSpeedRating"] as const,
  ...["fileFormat", "people"] as const,
  ...["aperture", "shutterSpeed", "focalLength", "exposureBias", "keywords", "collections", "masterPhoto"] as const,
];

export function photoReading(uuids: string[], keys: Key[]): ReadRequest {
  const defaults = keys.includes("develop") ? ASSUMED : undefined;
  return { uuids: uuids.filter(Boolean), wanted: { ...wanted(keys), defaults } };
}

export function rowsByUuid({ photos }: ReadReply): Map<string, Row> {
  return new Map(rowsOf(photos).map((row) => [row.uuid, row]));
}

/** Each photo's values; undefined for one that is not in the catalog. */
export async function readRows(
  session: Session,
  ids: number[],
  keys: Key[],
  justFound = false,
): Promise<(Row | undefined)[]> {
  const rows: (Row | undefined)[] = [];
  for (const uuids of chunksOf(session.records.uuids(ids), PHOTOS_PER_READ)) {
    const found = rowsByUuid(await session.send("read_catalog", { ...photoReading(uuids, keys), justFound }));
    rows.push(...uuids.map((uuid) => found.get(uuid)));
  }
  return rows;
}

async function requireRows(session: Session, ids: number[], keys: Key[], justFound = false): Promise<Row[]> {
  const rows = await readRows(session, ids, keys, justFound);
  const gone = ids.find((_, index) => !rows[index]);
  if (!gone) return rows as Row[];
  session.seen.forget();
  throw new Error(`no such photo ${gone}: it has just been removed from the catalog. Ask again.`);
}

export async function readEach<T>(
  session: Session,
  ids: number[],
  keys: Key[],
  describe: (id: number, row: Row) => T,
): Promise<T[]> {
  const rows = await requireRows(session, ids, keys);
  return session.records.together(() => ids.map((id, index) => describe(id, rows[index])));
}

export function developStates(session: Session, ids: number[]): Promise<DevelopState[]> {
  return readEach(session, ids, DEVELOP_KEYS, (id, row) => developState(session.records, id, row));
}

export async function editedAmong(session: Session, ids: number[]): Promise<Set<number>> {
  const edited = await areEdited(session, await requireRows(session, ids, EDITED_KEYS, true));
  return new Set(ids.filter((_, index) => edited[index]));
}

function stackOf({ records }: Session, row: Row): StackPlace | undefined {
  const { topOfStackInFolderContainingPhoto: top, countStackInFolderMembers: size = 1, stackPositionInFolder } = row;
  if (!row.isInStackInFolder || !top) return undefined;
  return { top: records.ids([top])[0], size, position: stackPositionInFolder ?? 1 };
}

function summaryOf(session: Session, id: number, row: Row, edited: boolean): PhotoSummary {
  const { rating, flag, label } = fieldsOf(row);
  const { width = 0, height = 0 } = row.dimensions ?? {};
  const { captured } = capturedOf(row);
  const stack = stackOf(session, row);
  return { id, fileName: row.fileName!, width, height, captured, rating, flag, label, edited, stack };
}

/** A few batched calls, and none for each photo. Callers have just found these photos, or checked their ids. */
export async function summaries(session: Session, ids: number[]): Promise<PhotoSummary[]> {
  const rows = await requireRows(session, ids, SUMMARY_KEYS, true);
  const edited = await areEdited(session, rows);
  return rows.map((row, index) => summaryOf(session, ids[index], row, edited[index]));
}

export async function details(session: Session, ids: number[]): Promise<PhotoDetails[]> {
  const rows = await requireRows(session, ids, DETAIL_KEYS);
  const edited = await areEdited(session, rows);
  return rows.map((row, index) => ({
    ...summaryOf(session, ids[index], row, edited[index]),
    ...fieldsOf(row),
    path: row.path!,
    fileType: fileTypeOf(row),
    bytes: row.fileSize,
    missing: row.available ? undefined : true,
    master: row.isVirtualCopy && row.masterPhoto ? session.records.ids([row.masterPhoto])[0] : undefined,
    copyName: row.copyName || undefined,
    ...capturedOf(row),
    camera: row.cameraModel || undefined,
    lens: row.lens || undefined,
    iso: row.isoSpeedRating,
    aperture: row.aperture,
    shutterSpeed: row.shutterSpeed,
    focalLength: row.focalLength,
    exposureBias: row.exposureBias,
    keywords: (row.keywords ?? []).map(showPath).sort(),
    collections: (row.collections ?? []).map(showPath).sort(),
    people: row.people?.length ? row.people.toSorted() : undefined,
  }));
}
