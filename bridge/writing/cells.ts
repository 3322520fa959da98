import { type Cell, photoOf, type Value } from "../../engine/catalog/cell.ts";
import { chunksOf } from "../../engine/catalog/chunks.ts";
import { pathKey, type TreePath } from "../../engine/catalog/tree_path.ts";
import type { Settings } from "../../engine/develop/settings.ts";
import { type Found, kindOf } from "./cell_kinds.ts";
import { developState } from "../develop/state.ts";
import { photoReading, PHOTOS_PER_READ, rowsByUuid } from "../reading/photos.ts";
import type { ReadReply, ReadRequest } from "../link/protocol.ts";
import type { LightroomRecords } from "../records.ts";
import type { Key, Row } from "../reading/rows.ts";
import type { Session } from "../session.ts";

/** A batch of cells: what the plug-in must read for them, and how to find their values in its answer. */
export class CellBatch {
  readonly reading: ReadRequest;
  readonly #records: LightroomRecords;
  readonly #cells: Cell[];
  readonly #uuids: Map<number, string>;

  /** `moreKeys` are read of each photo too. */
  constructor(records: LightroomRecords, cells: Cell[], moreKeys: Key[] = []) {
    const photos = [...new Set(cells.flatMap((cell) => photoOf(cell) ?? []))];
    const uuids = records.uuids(photos);
    this.#records = records;
    this.#cells = cells;
    this.#uuids = new Map(photos.map((id, index) => [id, uuids[index]]));
    const needed = cells.map((cell) => kindOf(cell).needs(cell));
    this.reading = {
      ...photoReading(uuids, needed.flatMap(({ keys = [] }) => keys).concat(moreKeys)),
      keywords: needed.flatMap(({ keywords = [] }) => keywords),
      collections: needed.flatMap(({ collections = [] }) => collections),
    };
  }

  uuidOf(photo: number): string {
    return this.#uuids.get(photo)!;
  }

  values(found: Found): Value[] {
    return this.#records.together(() => this.#cells.map((cell) => kindOf(cell).read(cell, found)));
  }

  found(reply: ReadReply): Found {
    const records = this.#records;
    const rows = rowsByUuid(reply);
    const row = (photo: number): Row | undefined => rows.get(this.uuidOf(photo));
    const converted = new Map<number, Settings>();
    const settings = (photo: number): Settings | undefined => {
      if (row(photo) && !converted.has(photo)) converted.set(photo, developState(records, photo, row(photo)!).settings);
      return converted.get(photo);
    };
    const keyword = lookUpByPath(this.reading.keywords!, reply.keywords);
    const collection = lookUpByPath(this.reading.collections!, reply.collections);
    return { records, row, settings, keyword, collection };
  }
}

function lookUpByPath<T>(asked: TreePath[], answers: (T | false)[]): (path: TreePath) => T | undefined {
  const byPath = new Map(asked.map((path, index) => [pathKey(path), answers[index]]));
  return (path) => byPath.get(pathKey(path)) || undefined;
}

/** The positions of cells, in batches of at most `photos` photos that keep each photo's cells together. */
export function batchByPhoto(cells: Cell[], positions: number[], photos: number): number[][] {
  const byPhoto = Map.groupBy(positions, (position) => photoOf(cells[position]));
  return chunksOf([...byPhoto.values()], photos).map((groups) => groups.flat());
}

export async function readCells(session: Session, cells: Cell[]): Promise<Value[]> {
  const values: Value[] = new Array(cells.length);
  for (const positions of batchByPhoto(cells, [...cells.keys()], PHOTOS_PER_READ)) {
    const batch = new CellBatch(session.records, positions.map((position) => cells[position]));
    const read = batch.values(batch.found(await session.send("read_catalog", batch.reading)));
    positions.forEach((position, index) => values[position] = read[index]);
  }
  return values;
}
