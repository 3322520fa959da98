import { existsSync } from "node:fs";
import type { ExportedFile, Exporter } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import type { Darkroom } from "../../engine/develop/darkroom.ts";
import type { OutputOptions } from "../../engine/develop/output_options.ts";
import { canLightroomExport } from "./export_settings.ts";
import { exportFiles } from "./export_files.ts";
import { readRows } from "../reading/photos.ts";
import type { Session } from "../session.ts";
import { findWatermark } from "./watermarks.ts";

export function lightroomExporter(session: () => Session, darkroom: Darkroom): Exporter {
  return {
    async check({ watermark, aspect, print }) {
      if (watermark?.preset && (aspect ?? print) !== undefined && aspect !== "original") {
        throw new Error("Cropping an export would cut Lightroom's watermark. Give it as text or image instead.");
      }
      if (watermark?.preset) await findWatermark(session(), watermark.preset);
      if (watermark?.image && !existsSync(watermark.image)) {
        throw new Error(`There is no watermark ${watermark.image}.`);
      }
    },
    async *exportFiles(ids, options, folder, task, frames) {
      const { finishExport, intermediateOptions } = await import("./finishing.ts");
      for (const [toBeCropped, group] of Map.groupBy(ids, (id) => frames?.has(id) === true)) {
        const direct = !toBeCropped && canLightroomExport(options);
        const first = direct ? options : intermediateOptions(options, toBeCropped);
        for await (const made of exportPrivately(session(), group, first, folder, task)) {
          yield direct || "reason" in made ? made : await finishExport(darkroom, made, options, frames?.get(made.id));
        }
      }
    },
  };
}

/** Lightroom's exports, less the private data that it leaves in them. */
async function* exportPrivately(
  session: Session,
  ids: number[],
  options: OutputOptions,
  folder: string,
  task: Task,
): AsyncGenerator<ExportedFile | Skipped> {
  const { blankExport } = await import("./private_exports.ts");
  const cleared = await withClearedPosition(session, ids, options);
  const preset = options.watermark?.preset;
  const watermarkId = preset && await findWatermark(session, preset);
  for await (const made of exportFiles(session, ids, options, folder, task, watermarkId)) {
    if ("reason" in made) yield made;
    else if (options.removeLocation) yield await blankExport(made, "private");
    else yield cleared.has(made.id) ? await blankExport(made, "position") : made;
  }
}

/** A raw that Lightroom copies still has a position that the user has cleared in the catalog. */
async function withClearedPosition(session: Session, ids: number[], options: OutputOptions): Promise<Set<number>> {
  if (options.removeLocation || !["original", "dng"].includes(options.format)) return new Set();
  const rows = await readRows(session, ids, ["gps"]);
  return new Set(ids.filter((_, index) => !rows[index]?.gps));
}
