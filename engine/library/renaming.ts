import { basename, dirname, extname, join } from "node:path";
import { mapInBatches, yieldToServer } from "../catalog/batches.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import type { RenamingRequest } from "../catalog/parts.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Plan, Skipped } from "../catalog/plan.ts";
import { fold } from "../catalog/tree_path.ts";
import { FolderNames } from "../files/folder_names.ts";
import { inSeqOrder } from "../files/seq_order.ts";
import { shotKey, stemOf } from "../files/shot_names.ts";
import { filesOfShot, followPhoto, groupShots, photosOfShot } from "../files/shots.ts";
import { withoutExtension } from "../files/templates.ts";
import { extensionOf } from "../image/file_names.ts";
import { masterAt } from "./originals.ts";
import type { StoredCatalog } from "./store.ts";

interface ShotToRename {
  /** Its photos in the library. The first gives the template its values. */
  photos: PhotoDetails[];
  files: string[];
  /** The stem that the template gives. */
  wanted: string;
}

/** Gives each shot its name from the template, or the next free number after it. */
export async function planRenaming(
  library: StoredCatalog,
  ids: number[],
  { naming, start, order }: RenamingRequest,
): Promise<Plan> {
  const details = await library.details(ids);
  const skipped: Skipped[] = details.filter(({ missing }) => missing)
    .map(({ id, path }) => ({ id, reason: `${path} is missing. photo.relink finds it again.` }));
  const names = new FolderNames();
  const groups = await wholeShots(library, details.filter(({ missing }) => !missing), names);
  const inOrder = inSeqOrder(groups.map((photos) => ({ ...photos[0], photos })), order);
  const shots = await mapInBatches([...inOrder.entries()], ([index, { photos }]): ShotToRename => {
    const files = filesOfShot(photos[0].path, names);
    const isOwn = (extension: string): boolean => files.some((path) => extensionOf(path) === extension);
    return { photos, files, wanted: withoutExtension(naming({ ...photos[0], seq: start + index })[0], isOwn) };
  });

  // The shots that change give up their names first, so that a series can be numbered afresh.
  const changing = shots.filter(({ photos, wanted }) => wanted !== stemOf(photos[0].path));
  const vacated = new Set(changing.flatMap(({ files }) => files).map(fold));
  for (const path of changing.flatMap(({ files }) => files)) names.delete(path);
  // A shot that changes only its spelling keeps its place.
  const staysPut = ({ photos: [{ path }], wanted }: ShotToRename): number =>
    Number(fold(wanted) === fold(stemOf(path)));

  const assignments: Assignment[] = [];
  const warnings: string[] = [];
  for (const { photos, files, wanted } of changing.toSorted((a, b) => staysPut(b) - staysPut(a))) {
    await yieldToServer();
    const { path } = photos[0];
    for (const stem of names.candidates(dirname(path), wanted)) {
      const renamed = join(dirname(path), stem + extname(path));
      const targets = files.map((file) => followPhoto(file, path, renamed));
      if (!await isFree(library, targets, names, vacated)) continue;
      if (stem !== wanted) warnings.push(`The name "${wanted}" is taken, so ${basename(path)} gets "${stem}".`);
      for (const target of targets) names.add(target);
      for (const photo of photos) {
        assignments.push({ cell: { kind: "file", photo: photo.id }, value: followPhoto(photo.path, path, renamed) });
      }
      break;
    }
  }
  return { assignments, skipped, warnings };
}

/** The photos by shot, raws first, joined by the rest of their shots. Virtual copies share their master's file. */
async function wholeShots(
  library: StoredCatalog,
  named: PhotoDetails[],
  names: FolderNames,
): Promise<PhotoDetails[][]> {
  const byPath = new Map([...Map.groupBy(named, ({ path }) => path)].map(([path, [first]]) => [path, first]));
  const siblings = await mapInBatches([...byPath.keys()], (path) => photosOfShot(path, names));
  const unnamed = [...new Set(siblings.flat())].filter((path) => !byPath.has(path));
  const joining = await library.details(unnamed.flatMap((path) => masterAt(library.store, path) ?? []));
  const isRaw = ({ fileType }: PhotoDetails): number => Number(fileType === "raw" || fileType === "dng");
  return groupShots([...byPath.values(), ...joining]).map((shot) => shot.toSorted((a, b) => isRaw(b) - isRaw(a)));
}

async function isFree(catalog: Catalog, targets: string[], names: FolderNames, vacated: Set<string>): Promise<boolean> {
  // Any other file with the same stem would look like a part of the shot, and share its sidecar.
  const stems = new Map(targets.map((target) => [shotKey(target), target]));
  if ([...stems.values()].some((target) => names.sharingStem(target).length > 0)) return false;
  // A missing photo's name stays its own.
  return (await catalog.originalsAmong(targets.filter((target) => !vacated.has(fold(target))))).length === 0;
}
