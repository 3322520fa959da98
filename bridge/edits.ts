import type { Change } from "../engine/catalog/cell.ts";
import type { CollectionKind } from "../engine/catalog/collection.ts";
import { lacksAdobeForm } from "../engine/develop/adobe/convert.ts";
import { isLocalEdit } from "../engine/develop/adobe/kept.ts";
import { isUnclearable } from "./develop_state.ts";
import { FIELDS } from "./fields.ts";
import type { Readout } from "./photos.ts";
import { smartRules } from "./search_rules.ts";
import type { Session } from "./session.ts";
import type { LightroomRecords } from "./records.ts";

/** One SDK call that the plug-in makes inside a gate. Its Edits.lua has the list. */
export interface Edit {
  op: string;
  uuid?: string;
  [argument: string]: unknown;
}

/** What came of one gate. */
export interface GateOutcome {
  before: Readout;
  after: Readout;
  /** For each edit, the error that it raised. */
  problems: (string | false)[];
}

/** Has the plug-in make edits in one write gate, reading before and after. */
export function runGate(
  { send }: Session,
  title: string,
  params: { edits: Edit[]; reading: object },
  signal?: AbortSignal,
): Promise<GateOutcome> {
  return send({ action: "change_catalog", kind: "change", title, params, signal });
}

/** The name of the snapshot that is saved before a photo's settings are changed. */
export function snapshotName(label: string): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return `Lighthand ${local.slice(0, 10)} ${local.slice(11, 19)}, before: ${label}`;
}

/** Why Lightroom's SDK has no way to make this change. */
export function impossibility({ cell, before, after }: Change): string | undefined {
  switch (cell.kind) {
    case "presence":
      return "Lightroom's SDK cannot remove a photo or a virtual copy from the catalog. Remove it in Lightroom.";
    case "keyword":
      return after ? undefined : "Lightroom's SDK cannot remove a keyword from the list. It stays there, unused.";
    case "file":
    case "link":
      return "Lightroom's SDK cannot move or relink files.";
    case "develop":
      if (isLocalEdit(cell.key)) {
        return "Masks and spots are read-only in Lightroom. The snapshot saved before each change has them as they were.";
      }
      if (after === null && isUnclearable(cell.key, before)) {
        return "Lightroom's SDK cannot take away a setting that a photo has gained, such as a lens profile's name.";
      }
      return lacksAdobeForm(cell.key) ? `Lightroom's SDK cannot set ${cell.key}.` : undefined;
  }
}

/** The edit for any possible change but one to develop settings, which go to a photo all at once. */
export function editFor(records: LightroomRecords, { cell, before, after }: Change): Edit {
  switch (cell.kind) {
    case "field":
      return { op: "metadata", ...FIELDS[cell.field].write(after as never) };
    case "tag":
    case "member":
      return { op: cell.kind, path: cell.path, on: after };
    case "snapshot":
      return { op: after ? "createSnapshot" : "deleteSnapshot", name: cell.name, by: "id_global" };
    case "keyword":
      return { op: "createKeyword", path: cell.path };
    case "keywordName":
      return { op: "renameKeyword", path: [...cell.parent, before], name: after };
    case "collectionName":
      return { op: "renameCollection", path: [...cell.parent, before], name: after };
    case "collection":
      if (!after) return { op: "deleteCollection", path: cell.path };
      return { op: "createCollection", path: cell.path, ...creation(records, after as CollectionKind) };
    default:
      throw new Error(`Lightroom has no edit for a ${cell.kind} cell.`);
  }
}

function creation(records: LightroomRecords, kind: CollectionKind): { isSet?: boolean; rules?: unknown } {
  if (kind.type !== "smart") return { isSet: kind.type === "set" };
  if (!kind.filter) return { rules: kind.rules };
  const rules = smartRules(kind.filter);
  records.note(kind.filter, "smart", rules);
  return { rules };
}
