import { type Cell, photoOf, type Value } from "../engine/catalog/cell.ts";
import type { Filter } from "../engine/catalog/filter.ts";
import { pathKey, type TreePath } from "../engine/catalog/tree_path.ts";
import type { Settings } from "../engine/develop/settings.ts";
import { DEVELOP_KEYS, developState } from "./develop_state.ts";
import { FIELDS } from "./fields.ts";
import { photoReading, readCatalog, type Reading, type Readout, rowsByUuid } from "./photos.ts";
import { chunksOf } from "../engine/catalog/chunks.ts";
import type { Key, Row, Session } from "./session.ts";
import type { LightroomRecords } from "./records.ts";

const PHOTOS_PER_READ = 250;

function keysOf(cell: Cell): Key[] {
  switch (cell.kind) {
    case "field":
      return FIELDS[cell.field].keys;
    case "develop":
      return DEVELOP_KEYS;
    case "tag":
      return ["keywords"];
    case "member":
      return ["collections"];
    case "snapshot":
      return ["snapshots"];
    case "file":
    case "link":
      return ["path"];
    default:
      return [];
  }
}

function pathsOf(cell: Cell, tree: "keyword" | "collection"): TreePath[] {
  if (!cell.kind.startsWith(tree)) return [];
  return "names" in cell ? cell.names.map((name) => [...cell.parent, name]) : "path" in cell ? [cell.path] : [];
}

/** A batch of cells: what the plug-in must read for them, and how to find their values in its answer. */
export class CellBatch {
  readonly reading: Reading;
  readonly #records: LightroomRecords;
  readonly #cells: Cell[];
  readonly #uuids: Map<number, string>;

  constructor(records: LightroomRecords, cells: Cell[]) {
    const photos = [...new Set(cells.flatMap((cell) => photoOf(cell) ?? []))];
    const uuids = records.uuids(photos);
    this.#records = records;
    this.#cells = cells;
    this.#uuids = new Map(photos.map((id, index) => [id, uuids[index]]));
    this.reading = {
      ...photoReading(uuids, cells.flatMap(keysOf)),
      keywords: cells.flatMap((cell) => pathsOf(cell, "keyword")),
      collections: cells.flatMap((cell) => pathsOf(cell, "collection")),
    };
  }

  uuidOf(photo: number): string {
    return this.#uuids.get(photo)!;
  }

  values(readout: Readout): Value[] {
    const rows = rowsByUuid(readout);
    const [keywords, collections] = [readout.keywords.values(), readout.collections.values()];
    const settings = new Map<number, Settings>();
    const valueOf = (cell: Cell): Value => {
      switch (cell.kind) {
        case "keyword":
          return keywords.next().value !== false;
        case "keywordName":
          return cell.names.map(() => keywords.next().value).find(Boolean) ?? null;
        case "collection":
          return this.#kindOf(collections.next().value!);
        case "collectionName":
          return cell.names.map(() => collections.next().value || undefined).find(Boolean)?.name ?? null;
        case "develop": {
          const row = rows.get(this.uuidOf(cell.photo));
          if (row && !settings.has(cell.photo)) {
            settings.set(cell.photo, developState(this.#records, cell.photo, row).settings);
          }
          return settings.get(cell.photo)?.[cell.key] ?? null;
        }
        default:
          return photoValue(cell, rows.get(this.uuidOf(photoOf(cell)!)));
      }
    };
    return this.#records.together(() => this.#cells.map(valueOf));
  }

  #kindOf(found: Readout["collections"][number]): Value {
    if (!found) return null;
    const { type, rules } = found;
    if (!rules) return { type };
    const filter = this.#records.recall<Filter>("smart", rules);
    return filter ? { type, filter } : { type, rules };
  }
}

/** A photo that has left the catalog has nothing. */
function photoValue(cell: Cell, row: Row | undefined): Value {
  const among = (paths: TreePath[] = [], path: TreePath): boolean => paths.some((it) => pathKey(it) === pathKey(path));
  switch (cell.kind) {
    case "field":
      return FIELDS[cell.field].read(row ?? { uuid: "" });
    case "tag":
      return among(row?.keywords, cell.path);
    case "member":
      return among(row?.collections, cell.path);
    case "snapshot":
      return row?.snapshots?.includes(cell.name) ?? false;
    case "presence":
      return row !== undefined;
    default:
      return row?.path ?? null;
  }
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
    batch.values(await readCatalog(session, batch.reading)).forEach((value, at) => values[positions[at]] = value);
  }
  return values;
}
