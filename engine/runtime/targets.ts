import { type Catalog, requirePart } from "../catalog/catalog.ts";
import { NEWEST_FIRST } from "../catalog/filter.ts";
import { loadSet, type ResultSet } from "../catalog/result_sets.ts";
import { photoId, photoParams } from "./params.ts";

/** How a call names its photos. */
export interface Targets {
  id?: number;
  ids?: number[];
  set?: string;
}

const activeId = photoId.optional().describe("Default: the active photo");

/** The parameters that each value of a command's `targets` adds. */
export const TARGET_PARAMS = {
  photos: photoParams,
  photo: { id: activeId },
  /** Without ids or a set it is the active photo alone, however many are selected. */
  photoOrSeveral: { ...photoParams, id: activeId },
};

export type TargetKind = keyof typeof TARGET_PARAMS;

/** What a command's `targets` adds to its handler's arguments. */
export type TargetArguments<Kind> = Kind extends "photos" | "photoOrSeveral" ? { photos: number[] }
  : Kind extends "photo" ? { photo: number }
  : unknown;

export async function resolveTargets(
  catalog: Catalog,
  kind: TargetKind,
  named: Targets,
): Promise<TargetArguments<TargetKind>> {
  if (kind === "photo") return { photo: await resolvePhoto(catalog, named.id) };
  const isOne = kind === "photoOrSeveral" && (named.ids ?? named.set) === undefined;
  return { photos: isOne ? [await resolvePhoto(catalog, named.id)] : await resolvePhotos(catalog, named) };
}

/** The photos that a call names, each once. Naming none means the selection, and never everything. */
export async function resolvePhotos(catalog: Catalog, { id, ids, set }: Targets): Promise<number[]> {
  if ([id, ids, set].filter((given) => given !== undefined).length > 1) {
    throw new Error("Name the photos with one of id, ids and set, not with several.");
  }
  const listed = id === undefined ? ids : [id];
  if (listed?.length === 0) throw new Error("ids is empty: give at least one photo.");
  if (listed) return await requireKnown(catalog, [...new Set(listed)]);

  const photos = await resolveSet(catalog, set ?? "selection");
  if (photos.length > 0) return photos;
  throw new Error(
    (set ?? "selection") === "selection"
      ? "Nothing is selected. Name the photos with id, ids or set, or use select_photos first."
      : `The set "${set}" has no photos.`,
  );
}

export async function resolvePhoto(catalog: Catalog, id: number | undefined): Promise<number> {
  if (id !== undefined) return (await requireKnown(catalog, [id]))[0];
  const { active } = await requirePart(catalog, "filmstrip").state();
  if (active === undefined) throw new Error("Nothing is selected. Give a photo's id, or use select_photos first.");
  return active;
}

/** A set as it was stored, or as it is now if it is one of the three that always exist. */
export async function namedSet(catalog: Catalog, name: string): Promise<ResultSet> {
  if (name === "selection") return { name, photos: (await requirePart(catalog, "filmstrip").state()).selection };
  if (name === "view") return { name, photos: await requirePart(catalog, "filmstrip").photos() };
  if (name === "all") return { name, photos: await catalog.find({}, NEWEST_FIRST) };
  return { ...loadSet(await catalog.records(), name), stored: true };
}

/** A set's photos, less those that have left the catalog since it was stored. */
export async function resolveSet(catalog: Catalog, name: string): Promise<number[]> {
  const { photos, stored } = await namedSet(catalog, name);
  return stored ? await stillPresent(catalog, photos) : photos;
}

export async function stillPresent(catalog: Catalog, photos: number[]): Promise<number[]> {
  const gone = new Set(await catalog.unknown(photos));
  return photos.filter((id) => !gone.has(id));
}

export async function requireKnown(catalog: Catalog, ids: number[]): Promise<number[]> {
  const unknown = await catalog.unknown(ids);
  if (unknown.length === 0) return ids;
  const more = unknown.length > 10 ? ` and ${unknown.length - 10} more` : "";
  throw new Error(`no such photo ${unknown.slice(0, 10).join(", ")}${more}. A search gives the ids in this catalog.`);
}
