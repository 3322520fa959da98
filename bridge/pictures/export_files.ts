// Has Lightroom export photos into a folder of ours.
import { existsSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { chunksOf } from "../../engine/catalog/chunks.ts";
import type { ExportedFile } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import type { OutputOptions } from "../../engine/develop/output_options.ts";
import { updateAiSettings } from "../develop/ai_settings.ts";
import { exportSettings } from "./export_settings.ts";
import { readRows } from "../reading/photos.ts";
import type { Rendition } from "../link/protocol.ts";
import type { Row } from "../reading/rows.ts";
import type { Session } from "../session.ts";

/** Lightroom renders a few photos side by side. More in one command would keep other calls waiting. */
export const PHOTOS_PER_EXPORT = 4;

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
  const { readFileInfo } = await import("../../engine/image/read_file_info.ts");
  // An original may be of a kind that only Lightroom reads.
  const { width, height } = await readFileInfo(file).catch(() => row.dimensions!);
  return { id, file, width, height, sidecar: existsSync(sidecar) ? sidecar : undefined };
}

/** After a cancel it starts no more. `watermarkId` is one of the user's own watermarks. */
export async function* exportFiles(
  session: Session,
  ids: number[],
  options: OutputOptions,
  folder: string,
  { signal }: Task,
  watermarkId?: string,
): AsyncGenerator<ExportedFile | Skipped> {
  for (const [number, chunk] of chunksOf(ids, PHOTOS_PER_EXPORT).entries()) {
    const first = number * PHOTOS_PER_EXPORT;
    const title = ids.length === 1
      ? "Render a photo"
      : `Render photos ${first + 1} to ${first + chunk.length} of ${ids.length}`;
    const outcomes: (ExportedFile | Skipped)[] = [];
    try {
      const rows = await readRows(session, chunk, ["fileFormat", "dimensions", "croppedDimensions"]);
      // Exporting a photo whose AI settings are pending would open a dialog.
      const pending = new Map((await updateAiSettings(session, chunk)).map(({ id, reason }) => [id, reason]));
      const photos = chunk.map((id, index) => {
        return { id, row: rows[index]!, reason: obstacle(rows[index], options) ?? pending.get(id) };
      });
      outcomes.push(...photos.flatMap(({ id, reason }) => reason ? { id, reason } : []));
      const settingsOf = ({ row }: { row: Row }): object =>
        exportSettings(options, row.croppedDimensions!, watermarkId);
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
