import { join } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { listNames } from "../../catalog/names.ts";
import { writeOutputFile } from "../output_file.ts";
import { inSeqOrder } from "../seq_order.ts";
import type { ExportReport, ExportRequest } from "./export_photos.ts";
import { galleryPage } from "./gallery.ts";

/** Writes `index.html` for the files of an export, in the order taken. Returns where, unless `conflict` skipped it. */
export async function writeGallery(
  catalog: Catalog,
  { photos, options, conflict }: ExportRequest,
  { files, existing }: ExportReport,
  page: { title: string; folder: string },
): Promise<string | undefined> {
  const made = new Map([...existing, ...files].map((file) => [file.id, file]));
  const shown = inSeqOrder(photos.filter(({ id }) => made.has(id)));
  const names = await listNames(catalog, shown);
  // The page tells no more than the pictures themselves do.
  const items = shown.map(({ id, title, altText, caption }, index) => ({
    ...made.get(id)!,
    name: names[index],
    ...(options.metadata === "all" && { title, description: altText || caption }),
  }));
  const notices = options.metadata === "none" ? [] : [...new Set(shown.map(({ copyright }) => copyright))];
  const text = await galleryPage({ ...page, items, notice: notices.filter(Boolean).join(" \u00b7 ") });
  return writeOutputFile(catalog, join(page.folder, "index.html"), new TextEncoder().encode(text), conflict);
}
