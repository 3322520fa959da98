import { basename } from "node:path";
import { fold } from "../catalog/tree_path.ts";

/** What a file is known by in any folder. */
export function nameAndSize({ path, bytes }: { path: string; bytes?: number }): string {
  return `${fold(basename(path))}/${bytes}`;
}
