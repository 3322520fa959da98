// What an import changes in a photo that the library has already.
import type { Assignment } from "../../catalog/cell.ts";
import { captureTimeOf } from "../../catalog/photo.ts";
import { pathKey, type TreePath } from "../../catalog/tree_path.ts";
import type { CatalogPhoto } from "../../files/lrcat/lrcat.ts";
import { statedValuesOf } from "../../files/sidecars.ts";
import { sameTime } from "../../metadata/capture_time.ts";
import { partsOf } from "../metadata_parts.ts";
import { developState, photoDetails } from "../photo_rows.ts";
import { planReading } from "../sidecar_merge.ts";
import type { Store } from "../store.ts";
import { notedValues } from "../sync_baseline.ts";
import type { ImportedPhoto } from "./earlier_imports.ts";

/** Gives a collection of the catalog's as the library has it now; nothing if the user has deleted it. */
type CollectionFinder = (path: TreePath) => TreePath | undefined;

/**
 * The catalog's changes since `earlier`, but for values that the library has changed too. `kept` names those. A photo that
 * came in from its files has no `earlier`, and what those files said stands in for it.
 */
export function mergePhoto(
  store: Store,
  id: number,
  theirs: CatalogPhoto,
  earlier: ImportedPhoto | undefined,
  collectionAt: CollectionFinder,
): { assignments: Assignment[]; kept: string[] } {
  const photo = photoDetails(store, id);
  const ours = { ...statedValuesOf(photo, developState(store, id).settings), time: captureTimeOf(photo) };
  const baseline = { parts: partsOf(earlier?.values ?? notedValues(store, id)), uncertain: true, savedByUs: false };
  const { assignments, time, kept } = planReading(id, baseline, ours, theirs.metadata, false);
  if (time && !sameTime(time, ours.time)) assignments.push({ cell: { kind: "captureTime", photo: id }, value: time });

  const [before, now] = [earlier?.collections ?? [], theirs.collections].map((paths) =>
    new Map(paths.map((it) => [pathKey(it), it]))
  );
  for (const [key, inCatalog] of new Map([...before, ...now])) {
    const path = before.has(key) !== now.has(key) && collectionAt(inCatalog);
    if (path) assignments.push({ cell: { kind: "member", photo: id, path }, value: now.has(key) });
  }
  // The file has moved in the catalog, or `roots` has found it. A link that the user made here stays.
  const hasMoved = earlier && earlier.path !== theirs.path && !theirs.missing && !theirs.master;
  if (hasMoved && photo.missing) assignments.push({ cell: { kind: "link", photo: id }, value: theirs.path });
  return { assignments, kept };
}
