import { join } from "node:path";
import type { ExportedFile } from "../catalog/parts.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Skipped } from "../catalog/plan.ts";
import type { Task } from "../catalog/task.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import type { OutputOptions } from "../develop/output_options.ts";
import type { Picture } from "../develop/picture.ts";
import { reasonOf } from "../files/disk.ts";
import { writeDated } from "../files/export/blank_copy.ts";
import { extensionFor } from "../files/export/extensions.ts";
import { produceFile } from "../files/export/produce_file.ts";
import { FolderNames } from "../files/folder_names.ts";
import { readPhotoFile } from "../files/photo_file.ts";
import { withRankedKeywords } from "./keyword_order.ts";
import { publicKeywords } from "./private_keywords.ts";
import type { Store } from "./store.ts";
import { valuesToExport } from "./sync_baseline.ts";

/** One more than there are cores, so that none waits while a file is written. Few, since each takes much memory. */
const AT_ONCE = Math.min(4, navigator.hardwareConcurrency + 1);

/**
 * Makes each photo's file in `folder`, unless the original will do. After a cancel it finishes those that it has begun,
 * and starts no more.
 */
export async function* renderFiles(
  store: Store,
  darkroom: Darkroom,
  photos: PhotoDetails[],
  pictures: (Picture | Skipped)[],
  options: OutputOptions,
  folder: string,
  task: Task,
): AsyncGenerator<ExportedFile | Skipped> {
  const names = new FolderNames();
  const render = async (photo: PhotoDetails, picture: Picture | Skipped): Promise<ExportedFile | Skipped> => {
    if ("reason" in picture) return picture;
    const { id, path } = photo;
    const file = join(folder, id + extensionFor(options.format, path));
    try {
      const source = await readPhotoFile(path, names);
      const stated = valuesToExport(store, withRankedKeywords(store, photo, source), source, picture.settings);
      const isBackup = !options.removeLocation && (options.format === "original" || options.format === "dng");
      if (!isBackup) stated.keywords = publicKeywords(store, stated.keywords!);
      const { content, xmp, width, height, warnings } = await produceFile(
        darkroom,
        source,
        stated,
        options,
        picture.mattes,
      );
      if (content instanceof Uint8Array) {
        await (options.format === "original" ? writeDated(file, content, path) : Deno.writeFile(file, content));
      }
      if (xmp) await Deno.writeFile(`${file}.xmp`, xmp);
      const made = content instanceof Uint8Array ? file : content.copyOf;
      return { id, file: made, width, height, warnings, ...(xmp && { sidecar: `${file}.xmp` }) };
    } catch (error) {
      return { id, reason: reasonOf(error) };
    }
  };

  const running: Promise<ExportedFile | Skipped>[] = [];
  try {
    for (const [index, photo] of photos.entries()) {
      if (task.signal.aborted) break;
      running.push(render(photo, pictures[index]));
      if (running.length === AT_ONCE) yield await running.shift()!;
    }
    while (running.length > 0) yield await running.shift()!;
  } finally {
    await Promise.all(running);
  }
}
