import type { Change } from "./cell.ts";

export interface CatalogRequest {
  /** A `.lrcat` file. */
  path: string;
  /** For folders on the catalog's computer, where they are on this one. */
  roots: Record<string, string>;
  dryRun: boolean;
}

/** What came of importing Lightroom catalogs. */
export class CatalogReport {
  /** The ids of the new photos. */
  readonly photos: number[] = [];
  /** For the journal. What a new photo arrived with is not listed, since it leaves with the photo. */
  readonly changes: Change[] = [];
  readonly came = {
    photos: 0,
    virtualCopies: 0,
    /** Of the new photos. */
    edited: 0,
    withPeople: 0,
    /** Of the photos that the library had already. */
    updated: 0,
    unchanged: 0,
    removedHere: 0,
    keywords: 0,
    collections: 0,
    smartCollections: 0,
    stacks: 0,
    snapshots: 0,
  };
  /** Values that both the catalog and the library had changed. The library's stay. */
  readonly kept: { id: number; values: string[] }[] = [];
  readonly unfollowed: { collection: string; rules: string[] }[] = [];
  readonly notBrought = new Map<string, number>();
  /** How many photos' files are not there, by the catalog's top folder. */
  readonly missing = new Map<string, number>();
  readonly warnings: string[] = [];

  countNotBrought(what: string, count: number): void {
    if (count > 0) this.notBrought.set(what, (this.notBrought.get(what) ?? 0) + count);
  }

  countMissing(root: string): void {
    this.missing.set(root, (this.missing.get(root) ?? 0) + 1);
  }
}
