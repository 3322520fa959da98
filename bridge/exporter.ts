import type { Exporter } from "../engine/catalog/parts.ts";
import type { OutputOptions } from "../engine/develop/output_options.ts";
import { checkExport } from "./export_settings.ts";
import { readRows } from "./photos.ts";
import { exportFiles } from "./pictures.ts";
import type { Session } from "./session.ts";

export function lightroomExporter(session: () => Session): Exporter {
  return {
    check: checkExport,
    async *exportFiles(ids, options, folder, task) {
      const { blankExport } = await import("./private_exports.ts");
      const cleared = await withClearedPosition(session(), ids, options);
      for await (const made of exportFiles(session(), ids, options, folder, task)) {
        if ("reason" in made) yield made;
        else if (options.removeLocation) yield await blankExport(made, "private");
        else yield cleared.has(made.id) ? await blankExport(made, "position") : made;
      }
    },
  };
}

/** A raw that Lightroom copies still has a position that the user has cleared in the catalog. */
async function withClearedPosition(session: Session, ids: number[], options: OutputOptions): Promise<Set<number>> {
  if (options.removeLocation || !["original", "dng"].includes(options.format)) return new Set();
  const rows = await readRows(session, ids, ["gps"]);
  return new Set(ids.filter((_, index) => !rows[index]?.gps));
}
