import { existsSync, rmSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { chunksOf } from "../engine/catalog/chunks.ts";
import type { ExportedFile, Thumbnail } from "../engine/catalog/parts.ts";
import type { Skipped } from "../engine/catalog/plan.ts";
import type { Task } from "../engine/catalog/task.ts";
import { checkOutput, type OutputOptions } from "../engine/develop/output_options.ts";
import type { Picture } from "../engine/develop/picture.ts";
import { privateFolder } from "../engine/home.ts";
import { exportSettings } from "./export_settings.ts";
import { readRows } from "./photos.ts";
import type { Rendition } from "./protocol.ts";
import type { Row } from "./rows.ts";
import type { Session } from "./session.ts";

/** Lightroom renders a few photos side by side. More in one command would keep other calls waiting. */
const PHOTOS_PER_EXPORT = 4;
const PHOTOS_PER_THUMBNAILS = 50;
/** Lightroom's cached thumbnail can lag this long behind an edit. */
const STALE_MS = 60_000;
/** Callers read their pictures at once. Older ones than this are removed when more are made. */
const KEPT_MS = 600_000;

function obstacle(row: Row | undefined, { format }: OutputOptions): string | undefined {
  if (!row) return "It has left the catalog.";
  if (row.fileFormat === "VIDEO") return "It is a video.";
  if (format === "dng" && !["RAW", "DNG"].includes(row.fileFormat!)) {
    return "Only a raw can be exported as dng. Use tiff or original.";
  }
}

async function exported(id: number, row: Row, folder: string, rendition?: Rendition): Promise<ExportedFile | Skipped> {
  if (!rendition?.path) return { id, reason: rendition?.problem ?? "Lightroom did not render it." };
  // Lightroom may name the folder by an alias, and only a file inside it is ours to read.
  const file = join(folder, basename(rendition.path));
  if (!existsSync(file)) return { id, reason: "Lightroom reported a file that is not there." };
  const sidecar = `${file.slice(0, -extname(file).length)}.xmp`;
  const { readFileInfo } = await import("../engine/image/read_file_info.ts");
  // An original may be of a kind that only Lightroom reads.
  const { width, height } = await readFileInfo(file).catch(() => row.dimensions!);
  return { id, file, width, height, sidecar: existsSync(sidecar) ? sidecar : undefined };
}

/** `Exporter.exportFiles`. After a cancel it starts no more. */
export async function* exportFiles(
  session: Session,
  ids: number[],
  options: OutputOptions,
  folder: string,
  { signal }: Task,
): AsyncGenerator<ExportedFile | Skipped> {
  for (const [number, chunk] of chunksOf(ids, PHOTOS_PER_EXPORT).entries()) {
    const first = number * PHOTOS_PER_EXPORT;
    const title = ids.length === 1
      ? "Render a photo"
      : `Render photos ${first + 1} to ${first + chunk.length} of ${ids.length}`;
    const outcomes: (ExportedFile | Skipped)[] = [];
    try {
      const rows = await readRows(session, chunk, ["fileFormat", "dimensions", "croppedDimensions"]);
      const photos = chunk.map((id, index) => ({ id, row: rows[index]!, reason: obstacle(rows[index], options) }));
      outcomes.push(...photos.flatMap(({ id, reason }) => reason ? { id, reason } : []));
      const settingsOf = ({ row }: { row: Row }): object => exportSettings(options, row.croppedDimensions!);
      const alike = Map.groupBy(photos.filter(({ reason }) => !reason), (photo) => JSON.stringify(settingsOf(photo)));
      for (const group of alike.values()) {
        const destination = Deno.makeTempDirSync({ dir: folder });
        const settings = { ...settingsOf(group[0]), LR_export_destinationPathPrefix: destination };
        const params = { uuids: group.map(({ row }) => row.uuid), settings };
        const made = await session.send("export_photos", params, { title, signal });
        for (const { id, row } of group) {
          outcomes.push(await exported(id, row, destination, made.find(({ uuid }) => uuid === row.uuid)));
        }
      }
    } catch (error) {
      if (signal.aborted) return;
      if (number === 0 && outcomes.length === 0) throw error;
      const reason = (error as Error).message;
      yield* outcomes;
      yield* ids.slice(first).filter((id) => !outcomes.some((it) => it.id === id)).map((id) => ({ id, reason }));
      return;
    }
    yield* outcomes;
  }
}

/** Lightroom's pictures, as files in a folder that is cleaned as it goes. */
export class Pictures {
  readonly #folder: string;
  readonly #editedAt = new Map<number, number>();
  readonly #made: { path: string; at: number }[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    this.clear();
  }

  /** For a while, these photos' thumbnails are exported. */
  noteEdited(ids: Iterable<number>): void {
    for (const [id, at] of this.#editedAt) if (Date.now() - at > STALE_MS) this.#editedAt.delete(id);
    for (const id of ids) this.#editedAt.set(id, Date.now());
  }

  async render(session: Session, ids: number[], size: number, task: Task): Promise<(Picture | Skipped)[]> {
    const options = checkOutput({ longEdge: Math.min(Math.ceil(size), 65_000), quality: 95, metadata: "copyright" });
    const pictures = new Map<number, Picture | Skipped>();
    for await (const made of exportFiles(session, ids, options, this.#newFolder(), task)) {
      pictures.set(made.id, "file" in made ? { path: made.file, settings: {} } : made);
      if (ids.length > PHOTOS_PER_EXPORT) task.progress(pictures.size, ids.length);
    }
    task.signal.throwIfAborted();
    return ids.map((id) => pictures.get(id)!);
  }

  async thumbnails(
    session: Session,
    ids: number[],
    size: number,
    task: Task,
  ): Promise<(Thumbnail | Skipped)[]> {
    const folder = this.#newFolder();
    const thumbnails = new Map<number, Thumbnail | Skipped>();
    const settled = ids.filter((id) => Date.now() - (this.#editedAt.get(id) ?? 0) > STALE_MS);
    for (const chunk of chunksOf(settled, PHOTOS_PER_THUMBNAILS)) {
      const params = { uuids: session.records.uuids(chunk), size, folder };
      const saved = await session.send("get_thumbnails", params, { signal: task.signal });
      params.uuids.forEach((uuid, at) => {
        if (saved.includes(uuid)) thumbnails.set(chunk[at], { id: chunk[at], path: join(folder, `${uuid}.jpg`) });
      });
    }
    const rest = ids.filter((id) => !thumbnails.has(id));
    for (const [at, picture] of (rest.length > 0 ? await this.render(session, rest, size, task) : []).entries()) {
      thumbnails.set(rest[at], "path" in picture ? { id: rest[at], path: picture.path } : picture);
    }
    return ids.map((id) => thumbnails.get(id)!);
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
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
