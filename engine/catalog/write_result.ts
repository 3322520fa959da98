import { shortened } from "./answer_budget.ts";
import { cellName, type Change, photoOf, type Value } from "./cell.ts";
import { countChanged } from "./packed_changes.ts";
import type { Writer } from "./parts.ts";
import type { Remarks, Skipped } from "./plan.ts";

export interface ChangeReport {
  id?: number;
  what: string;
  from: Value;
  to: Value;
}

/** What every write answers. */
export interface WriteResult {
  changed: number;
  dryRun?: true;
  /** In a dry run, what would change. */
  changes?: ChangeReport[];
  skipped?: Skipped[];
  warnings?: string[];
  cannotUndo?: string[];
}

export function writeResult(writer: Writer, changes: Change[], dryRun: boolean, remarks: Remarks = {}): WriteResult {
  const warnings = [...new Set(remarks.warnings)];
  const listed = <T>(items: T[], noun: string): T[] | undefined => {
    const kept = shortened(items);
    if (kept.length < items.length) {
      warnings.push(`Only the first ${kept.length} of ${items.length} ${noun} are listed.`);
    }
    return kept.length > 0 ? kept : undefined;
  };
  const reasons = new Set(changes.flatMap((change) => writer.irreversible(change) ?? []));
  return {
    changed: countChanged(changes),
    ...(dryRun && { dryRun, changes: listed(changes.map(reportChange), "changes") }),
    skipped: listed(remarks.skipped ?? [], "skipped photos"),
    cannotUndo: listed([...reasons], "things that cannot be undone"),
    warnings: listed(warnings.splice(0), "warnings")?.concat(warnings),
  };
}

export function reportChange({ cell, before, after }: Change): ChangeReport {
  return { id: photoOf(cell), what: cellName(cell), from: before, to: after };
}

/** A result with more warnings. */
export function withWarnings<Result extends WriteResult>(result: Result, more: string[]): Result {
  return more.length > 0 ? { ...result, warnings: [...result.warnings ?? [], ...more] } : result;
}
