import { basename, dirname, extname, join } from "node:path";
import type { Catalog, Skipped } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import type { Plan } from "../catalog/editor.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import { fold } from "../catalog/tree_path.ts";
import { giveWay } from "./batches.ts";
import { extensionOf, FolderNames, shotKey } from "./folder_names.ts";
import { groupShots } from "./shots.ts";
import { companionsOf } from "./sidecar_names.ts";
import { type Template, withoutExtension } from "./templates.ts";

/** Gives each shot its name from the template, or the next free number after it. A raw and its JPEG stay a pair. */
export async function planRenaming(catalog: Catalog, ids: number[], naming: Template, start: number): Promise<Plan> {
  const details = await catalog.details(ids);
  const skipped: Skipped[] = details.filter(({ missing }) => missing)
    .map(({ id, path }) => ({ id, reason: `${path} is missing. photo.relink finds it again.` }));
  // Virtual copies share their master's file, which is renamed once.
  const files = [...Map.groupBy(details.filter(({ missing }) => !missing), ({ path }) => path).values()].map((
    [first],
  ) => first);
  const names = new FolderNames();
  const vacated = new Set<string>();
  const assignments: Assignment[] = [];
  const warnings: string[] = [];

  const isFree = async (shot: PhotoDetails[], own: string[], targets: string[]): Promise<boolean> => {
    if (targets.every((target, index) => target === shot[index].path)) return true;
    // Any stranger with the same stem would look like the other half of a pair, and share the sidecar.
    if (names.sharingStem(targets[0]).some((path) => !own.includes(path))) return false;
    // A missing photo's name stays its own.
    const others = targets.filter((it, index) => fold(it) !== fold(shot[index].path) && !vacated.has(fold(it)));
    return (await catalog.originalsAmong(others)).length === 0;
  };

  for (const [index, shot] of groupShots(files).entries()) {
    await giveWay();
    const leader = shot.find(({ fileType }) => fileType === "raw" || fileType === "dng") ?? shot[0];
    const isOwn = (extension: string): boolean => shot.some(({ path }) => extensionOf(path) === extension);
    const wanted = withoutExtension(naming({ ...leader, seq: start + index })[0], isOwn);
    const own = shot.flatMap(({ path }) => [path, ...companionsOf(path, names)]);
    for (const stem of names.candidates(dirname(leader.path), wanted)) {
      const targets = shot.map(({ path }) => join(dirname(path), stem + extname(path)));
      if (!await isFree(shot, own, targets)) continue;
      if (stem !== wanted) warnings.push(`The name "${wanted}" is taken, so ${basename(leader.path)} gets "${stem}".`);
      for (const path of own) {
        if (shotKey(path) !== shotKey(targets[0])) {
          names.delete(path);
          vacated.add(fold(path));
        }
      }
      for (const [position, { id }] of shot.entries()) {
        names.add(targets[position]);
        assignments.push({ cell: { kind: "file", photo: id }, value: targets[position] });
      }
      break;
    }
  }
  return { assignments, skipped, warnings };
}
