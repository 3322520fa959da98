// A three-way merge of what the library says (`ours`) and what a photo's files say (`theirs`).
import type { Assignment } from "../catalog/cell.ts";
import { lineage } from "../catalog/tree_path.ts";
import { sameEdit } from "../develop/adobe/local/local_edits.ts";
import { LOCAL_KEYS, type LocalEdit, withMore } from "../develop/adobe/local/sidecar_edits.ts";
import type { Mask } from "../develop/masks.ts";
import { isOwnKey } from "../develop/settings.ts";
import type { Metadata, StatedValues } from "../files/photo_xmp.ts";
import { type CaptureTime, sameTime } from "../metadata/capture_time.ts";
import {
  differingKeys,
  joinParts,
  type Part,
  partName,
  type Parts,
  partsOf,
  samePart,
  withPartsOf,
} from "./metadata_parts.ts";
import { NO_FIELDS } from "./photo_rows.ts";
import type { Baseline } from "./sync_baseline.ts";

/** The keys on which the two sides differ, by who has changed them since the baseline. */
interface Differences {
  onlyOurs: string[];
  onlyTheirs: string[];
  both: string[];
}

function compare(baseline: Parts, ours: Parts, theirs: Parts): Differences {
  const differences: Differences = { onlyOurs: [], onlyTheirs: [], both: [] };
  for (const key of differingKeys(ours, theirs)) {
    if (samePart(theirs.get(key), baseline.get(key))) differences.onlyOurs.push(key);
    else if (samePart(ours.get(key), baseline.get(key))) differences.onlyTheirs.push(key);
    else differences.both.push(key);
  }
  return differences;
}

/** A program that knows nothing of some settings drops them without meaning to, so its silence takes none away. */
function intendedParts(theirs: Metadata, { parts: baseline, savedByUs }: Baseline): Parts {
  const parts = partsOf(theirs);
  const unknownToThem = (key: string, { kind }: Part): boolean =>
    kind === "settings" && (!theirs.settings || (isOwnKey(key) && savedByUs && !theirs.savedByUs));
  const dropped = [...baseline].filter(([key, part]) => !parts.has(key) && unknownToThem(key, part));
  return new Map([...parts, ...dropped]);
}

function editsOf(parts: Parts, key: string): LocalEdit[] {
  const part = parts.get(key);
  return part?.kind === "settings" ? part.settings[key] as LocalEdit[] : [];
}

function namesOf(keys: string[], ours: Parts, theirs: Parts): string[] {
  return keys.map((key) => partName(key, theirs.get(key) ?? ours.get(key))).sort();
}

/**
 * What to save: the library's values, except where only another program has changed one. `unread` names the values
 * kept for that reason, and `replaced` those that both have changed.
 */
export function mergeForSaving(
  baseline: Baseline,
  stated: StatedValues,
  metadata: Metadata,
): { stated: StatedValues; unread: string[]; replaced: string[] } {
  const ours = partsOf(stated);
  const theirs = intendedParts(metadata, baseline);
  const { onlyTheirs, both } = compare(baseline.parts, ours, theirs);
  const merged = joinParts(withPartsOf(ours, theirs, onlyTheirs).values());
  // Masks and spots are lists, so the library's can be saved without losing those that another program has added.
  for (const key of LOCAL_KEYS.filter((key) => both.includes(key))) {
    const [before, own, other] = [baseline.parts, ours, theirs].map((parts) => editsOf(parts, key));
    const added = other.filter((item) => ![...before, ...own].some((known) => sameEdit(known, item)));
    merged.settings[key] = withMore(key, own, added) as Mask[];
  }
  return {
    stated: { ...merged, fields: { ...NO_FIELDS, ...merged.fields } },
    unread: namesOf(onlyTheirs, ours, theirs),
    replaced: namesOf(both, ours, theirs),
  };
}

interface PhotoReading {
  assignments: Assignment[];
  /** The capture time that the photo is to have, which is not a cell. */
  time?: CaptureTime;
  /** Whether the library keeps changes of its own that the files lack. */
  unsaved: boolean;
  /** The names of values that both had changed: those that the files' replace, and those that stay. */
  replaced: string[];
  kept: string[];
}

/** Takes what has changed in the files and leaves what only the library changed; with `revert`, takes all. */
export function planReading(
  photo: number,
  baseline: Baseline,
  stated: StatedValues,
  metadata: Metadata,
  revert: boolean,
): PhotoReading {
  const ours = partsOf(stated);
  const theirs = revert ? partsOf(metadata) : intendedParts(metadata, baseline);
  const { onlyOurs, onlyTheirs, both } = compare(baseline.parts, ours, theirs);
  const replaced = baseline.uncertain ? [] : both;
  const kept = baseline.uncertain ? both : [];
  const taken = revert ? differingKeys(ours, theirs) : [...onlyTheirs, ...replaced];
  const keepsTime = !taken.includes("capture time") && !sameTime(stated.time, metadata.time);
  return {
    assignments: taken.flatMap((key) => assignmentsFor(photo, ours.get(key), theirs.get(key))),
    time: keepsTime ? stated.time : metadata.time,
    unsaved: !revert && onlyOurs.length + kept.length > 0,
    replaced: revert ? [] : namesOf(replaced, ours, theirs),
    kept: revert ? [] : namesOf(kept, ours, theirs),
  };
}

/** What turns one part into the other. */
function assignmentsFor(photo: number, from: Part | undefined, to: Part | undefined): Assignment[] {
  const part = (to ?? from)!;
  switch (part.kind) {
    case "field":
      return [{ cell: { kind: "field", photo, field: part.field }, value: to ? part.value : NO_FIELDS[part.field] }];
    case "keyword": {
      const needed = to ? lineage(part.path) : [];
      return [
        ...needed.map((path): Assignment => ({ cell: { kind: "keyword", path }, value: true })),
        { cell: { kind: "tag", photo, path: part.path }, value: Boolean(to) },
      ];
    }
    case "settings": {
      const [before, after] = [from, to].map((it) => it?.kind === "settings" ? it.settings : {});
      const keys = Object.keys({ ...before, ...after });
      return keys.map((key) => ({ cell: { kind: "develop", photo, key }, value: after[key] ?? null }));
    }
    case "time":
      return [];
  }
}
