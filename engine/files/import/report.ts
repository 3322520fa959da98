import type { Change } from "../../catalog/cell.ts";
import { reasonOf } from "../disk.ts";

export interface Failure {
  path: string;
  reason: string;
}

/** What an import has done so far. The caller keeps it, so it can record the new photos however the import ends. */
export class ImportReport {
  readonly photos: number[] = [];
  /** In a dry run, what would be imported. */
  readonly planned: { path: string; to?: string }[] = [];
  readonly failed: Failure[] = [];
  readonly moved: { from: string; to: string }[] = [];
  readonly kept: Failure[] = [];
  readonly warnings: string[] = [];
  /** Missing photos that were pointed at their files. */
  readonly links: Change[] = [];
  /** Duplicates: files that the catalog uses where they are, and files with the content of another. */
  readonly inPlace: { path: string; id: number }[] = [];
  readonly copies: { path: string; of: string; id?: number }[] = [];

  fail(path: string, error: unknown): void {
    this.failed.push({ path, reason: reasonOf(error) });
  }
}
