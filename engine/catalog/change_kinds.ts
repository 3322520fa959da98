// The names by which `undo` is told to take back only a part of a step.
import type { Cell } from "./cell.ts";

const MARKS = ["rating", "flag", "label"];

/** The names that mean this cell, the widest first. */
export function kindsOf(cell: Cell): string[] {
  switch (cell.kind) {
    case "field":
      return cell.field === "gps" ? ["gps"] : [MARKS.includes(cell.field) ? "marks" : "text", cell.field];
    case "develop":
      return ["develop", cell.key.split(".")[0], cell.key];
    case "tag":
    case "keyword":
    case "keywordName":
      return ["keywords"];
    case "member":
    case "collection":
    case "collectionName":
      return ["collections"];
    case "captureTime":
      return ["captured"];
    case "stack":
      return ["stacks"];
    case "snapshot":
      return ["snapshots"];
    case "file":
    case "link":
      return ["files"];
    case "presence":
    case "catalogImport":
      return ["photos"];
  }
}
