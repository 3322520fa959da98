// The library's parts of the `Catalog` port. Each only hands on to the module that does the work.
import { existsSync } from "node:fs";
import pLimit from "p-limit";
import type {
  DevelopEngine,
  Exporter,
  Filmstrip,
  Importer,
  Renderer,
  Snapshots,
  VirtualCopies,
  Writer,
} from "../catalog/parts.ts";
import type { Skipped } from "../catalog/plan.ts";
import { cropFurther } from "../develop/crop.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import type { Picture } from "../develop/picture.ts";
import { whyOnlyInLightroom } from "../develop/settings.ts";
import { reasonOf } from "../files/disk.ts";
import { readCell } from "./cells.ts";
import { applyChanges } from "./changes.ts";
import { saveMatte, storedMattes } from "./mattes.ts";
import { photoDetails, photoRow, VIDEO_IS_LOCKED } from "./photo_rows.ts";
import { copyPhoto } from "./photo_writes.ts";
import type { PreviewCache } from "./previews.ts";
import { restoreSnapshot, snapshotNames } from "./snapshots.ts";
import type { Store } from "./store.ts";
import { keywordTree } from "./tree.ts";
import { currentView, openSource, photosInView, saveSelection, showsEverything } from "./view_state.ts";
import { guardImport } from "./unrecorded_import.ts";

export function libraryWriter(store: Store): Writer {
  return {
    read: (cells) => store.readEach(cells, readCell),
    write: (_label, changes, task, step) => applyChanges(store, changes, task, step),
    irreversible: ({ cell, after }) =>
      cell.kind === "snapshot" && !after ? "A deleted snapshot cannot be brought back." : undefined,
    whyRefused: ({ cell }) => cell.kind === "develop" ? whyOnlyInLightroom([cell.key]) : undefined,
    keywordsNamed: (names) => Promise.try(() => keywordTree(store).named(names)),
  };
}

/** `countAll` spares listing a whole library only to count it. */
export function libraryFilmstrip(store: Store, countAll: () => Promise<number>): Filmstrip {
  return {
    state: () => Promise.try(currentView, store),
    photos: (sort) => Promise.try(photosInView, store, sort),
    count: async () => showsEverything(store) ? await countAll() : photosInView(store).length,
    open: (source) => Promise.try(openSource, store, source),
    select: (ids, active) => Promise.try(saveSelection, store, ids, active).then(() => []),
  };
}

/** A video has no picture of its own. It gets the file that `placeholder` gives, or else is skipped. */
function originalPictures(
  store: Store,
  ids: number[],
  placeholder?: () => string,
): Promise<(Picture | Skipped)[]> {
  return store.readEach(ids, (store, id) => {
    const { path, settings, file_type } = photoRow(store, id);
    if (file_type === "video") {
      return placeholder ? { path: placeholder(), settings: {} } : { id, reason: VIDEO_IS_LOCKED };
    }
    if (!existsSync(path)) {
      return { id, reason: `${path} is missing. Connect its disk, or find it again with photo.relink.` };
    }
    const parsed = JSON.parse(settings);
    return { path, settings: parsed, ...(parsed.masks && { mattes: storedMattes(store, id, parsed) }) };
  });
}

export function libraryDevelopEngine(store: Store): DevelopEngine {
  return {
    originals: (ids) => originalPictures(store, ids),
    mattes: (id, settings) => Promise.try(storedMattes, store, id, settings),
    saveMatte: (id, key, matte) => store.whenWritable(() => saveMatte(store, id, key, matte)),
  };
}

export function libraryRenderer(store: Store, previews: PreviewCache): Renderer {
  const picturesOf = (ids: number[]): Promise<(Picture | Skipped)[]> =>
    originalPictures(store, ids, () => previews.videoPlaceholder());
  return {
    pictures: picturesOf,
    async thumbnails(ids, size, task) {
      const pictures = await picturesOf(ids);
      return await pLimit(navigator.hardwareConcurrency + 1).map(pictures, async (picture, index) => {
        task.signal.throwIfAborted();
        if ("reason" in picture) return picture;
        const id = ids[index];
        try {
          // A virtual copy shares its master's thumbnails until it is edited.
          return { id, path: await previews.thumbnail(photoRow(store, id).master ?? id, picture, size) };
        } catch (error) {
          return { id, reason: reasonOf(error) };
        }
      });
    },
  };
}

export function libraryImporter(store: Store): Importer {
  return {
    guard: (author, work) => guardImport(store, author, work),
    addFiles: async (paths, task) => (await import("./add_files.ts")).addFiles(store, paths, task),
    addCatalog: async (request, report, task) =>
      (await import("./lrcat/import_catalog.ts")).importCatalog(store, request, report, task),
  };
}

export function libraryExporter(store: Store, darkroom: Darkroom): Exporter {
  return {
    check({ watermark }) {
      if (watermark?.preset) throw new Error("A watermark preset is one of Lightroom's. Give text or image here.");
      if (!watermark?.image || existsSync(watermark.image)) return;
      throw new Error(`There is no watermark ${watermark.image}.`);
    },
    async *exportFiles(ids, options, folder, task, frames) {
      const { renderFiles } = await import("./render_files.ts");
      const details = await store.readEach(ids, photoDetails);
      const pictures = (await originalPictures(store, ids)).map((picture, index) => {
        const frame = frames?.get(ids[index]);
        if (!frame || "reason" in picture) return picture;
        return { ...picture, settings: cropFurther(details[index], picture.settings, frame) };
      });
      yield* renderFiles(store, darkroom, details, pictures, options, folder, task);
    },
  };
}

export function librarySnapshots(store: Store): Snapshots {
  return {
    names: (id) => Promise.try(snapshotNames, store, id),
    restore: (ids, name) => restoreSnapshot(store, ids, name),
  };
}

export function libraryVirtualCopies(store: Store): VirtualCopies {
  return {
    create: (ids, name) => store.writeEach(ids, (store, id) => copyPhoto(store, id, name)),
  };
}
