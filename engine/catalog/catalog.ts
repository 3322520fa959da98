import type { Collection } from "./collection.ts";
import type { Filter, Sort } from "./filter.ts";
import type { Parts } from "./parts.ts";
import type { DevelopState, FileSize, OriginalFile, PhotoDetails, PhotoSummary, Tally } from "./photo.ts";
import type { Records } from "./records.ts";
import type { TreePath } from "./tree_path.ts";

export type Host = "library" | "lightroom";

export interface KeywordCount {
  path: TreePath;
  /** How many photos have the keyword itself, not counting its children's. */
  count: number;
}

/**
 * What every host can tell about its photos.
 *
 * Methods take and return batches, in the order asked, because each call to Lightroom is a round trip. Callers check
 * ids with `unknown` first.
 */
interface CatalogReader {
  readonly host: Host;
  records(): Promise<Records>;
  count(): Promise<number>;
  /** Those of `ids` that are not in the catalog. */
  unknown(ids: number[]): Promise<number[]>;
  find(filter: Filter, sort: Sort): Promise<number[]>;
  summaries(ids: number[]): Promise<PhotoSummary[]>;
  details(ids: number[]): Promise<PhotoDetails[]>;
  developStates(ids: number[]): Promise<DevelopState[]>;
  /** Every keyword, parents first. */
  keywords(): Promise<KeywordCount[]>;
  /** Every collection and set, parents first. Counting their photos takes a search for each smart one. */
  collections(options?: { counts: boolean }): Promise<Collection[]>;
  /** Those of `paths` that are a photo's original. Nothing may overwrite these. */
  originalsAmong(paths: string[]): Promise<string[]>;
  /** The originals that may be one of these files: those with the name of one, or as many bytes. Removed ones too. */
  lookalikes(files: FileSize[]): Promise<OriginalFile[]>;

  /** The host's own account of itself. Answers at once, even when the host is busy or away. */
  status?(): Promise<Record<string, unknown>>;
  /** For each photo, the photos of its shot with the raw first, as `rawWithItsJpeg` has them. Without this, each is alone. */
  shots?(ids: number[]): Promise<number[][]>;
  /** The marks of these photos, or of all, for a host that can count them faster than by reading `summaries`. */
  tally?(ids?: number[]): Promise<Tally[]>;
  /** A part of `find({}, NEWEST_FIRST)`, for a host that can get it faster than the whole. */
  pageOfAll?(offset: number, limit: number): Promise<{ ids: number[]; total: number }>;
  /** Why the host does not have a part, in words that a person can act on. */
  whyMissing?(part: Part): string | undefined;
  close?(): Promise<void>;
}

export type Part = keyof Parts;

/** A photo catalog, such as Lightroom's or Lighthand's own library: a reader, and whichever parts its host has. */
export interface Catalog extends CatalogReader, Partial<Readonly<Parts>> {}

/** A catalog that is known to have these parts. */
export type CatalogWith<Needed extends Part> = Catalog & Readonly<Pick<Parts, Needed>>;

/** Why the catalog cannot do what needs these parts; undefined if it has them all. */
export function whyLacking(catalog: Catalog, parts: readonly Part[]): string | undefined {
  const missing = parts.find((part) => catalog[part] === undefined);
  if (!missing) return undefined;
  return catalog.whyMissing?.(missing) ?? `This host cannot do that: it has no ${missing}.`;
}

export function hasParts<Needed extends Part>(catalog: Catalog, ...parts: Needed[]): catalog is CatalogWith<Needed> {
  return parts.every((part) => catalog[part] !== undefined);
}

/** For work that only sometimes needs a part. A command that always does lists it in `needs`. */
export function requirePart<Needed extends Part>(catalog: Catalog, name: Needed): NonNullable<Catalog[Needed]> {
  const part = catalog[name];
  if (!part) throw new Error(whyLacking(catalog, [name]));
  return part;
}
