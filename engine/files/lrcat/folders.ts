// Where a catalog's folders are on this computer.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { z } from "zod";
import { fold } from "../../catalog/tree_path.ts";
import { realLocation } from "../disk.ts";
import { optionalText, text } from "./columns.ts";

/** A folder on the catalog's computer, and where it is on this one. */
export type Roots = Record<string, string>;

const folderRow = z.object({
  id: z.number(),
  root: text,
  /** The root folder as seen from the catalog's own, if they were on one drive. */
  rootFromCatalog: optionalText,
  below: text,
});

type FolderRow = z.output<typeof folderRow>;

export interface CatalogFolder {
  path: string;
  /** Its top folder, as the catalog has it. */
  root: string;
}

/** Lightroom writes `C:/Photos/` on Windows too, and people type it in other ways. */
const namesIn = (path: string): string[] => path.split(/[/\\]/).filter(Boolean);

/** The folders by their ids. A key of `roots` that is no part of any folder is a mistake, and is refused. */
export function readFolders(db: DatabaseSync, catalogPath: string, roots: Roots): Map<number, CatalogFolder> {
  const rows = db.prepare(
    `SELECT folder.id_local AS id, absolutePath AS root, relativePathFromCatalog AS rootFromCatalog, pathFromRoot AS below
     FROM AgLibraryFolder AS folder JOIN AgLibraryRootFolder AS top ON top.id_local = rootFolder`,
  ).all().map((row) => folderRow.parse(row));
  const longestFirst = Object.keys(roots).sort((a, b) => namesIn(b).length - namesIn(a).length);
  const unused = new Set(longestFirst);

  const locate = ({ root, rootFromCatalog, below }: FolderRow): string => {
    const names = namesIn(`${root}/${below}`);
    const matching = longestFirst.filter((old) =>
      namesIn(old).every((name, depth) => fold(name) === fold(names[depth] ?? ""))
    );
    for (const old of matching) unused.delete(old);
    if (matching.length > 0) return join(roots[matching[0]], ...names.slice(namesIn(matching[0]).length));
    // A catalog that was moved along with its photos finds them again, as it does in Lightroom.
    const beside = rootFromCatalog === null ? undefined : resolve(dirname(catalogPath), rootFromCatalog);
    return join(beside && !existsSync(root) && existsSync(beside) ? beside : root, ...namesIn(below));
  };
  const folders = new Map(rows.map((row) => {
    const path = locate(row);
    return [row.id, { path: isAbsolute(path) ? realLocation(path) : path, root: row.root }];
  }));
  if (unused.size === 0) return folders;
  const tops = [...new Set(rows.map(({ root }) => root))].slice(0, 30).join(", ");
  throw new Error(`it has no folder "${[...unused][0]}", which roots names. Its top folders are: ${tops}.`);
}
