// A photo's keywords keep the order they were given in, since stock agencies rank by it.
import type { PhotoDetails } from "../catalog/photo.ts";
import { parsePath, pathKey, type TreePath } from "../catalog/tree_path.ts";
import type { PhotoFile } from "../files/photo_file.ts";
import type { Store } from "./store.ts";

export function keywordsOf(store: Store, photo: number): TreePath[] {
  const sql = "SELECT path FROM keywords_photos JOIN keywords ON node = id WHERE photo = ? ORDER BY rank, key";
  return store.column<string>(sql, photo).map((path) => JSON.parse(path));
}

/** A new keyword goes last. One that the journal's `step` took away goes back to where it was. */
export function tagPhoto(store: Store, photo: number, keyword: number, step?: number): void {
  store.run(
    `INSERT OR IGNORE INTO keywords_photos VALUES (?1, ?2, coalesce(
       (SELECT rank FROM removed_tags WHERE step = ?3 AND node = ?1 AND photo = ?2),
       (SELECT coalesce(max(rank), 0) + 1 FROM keywords_photos WHERE photo = ?2)
     ))`,
    ...[keyword, photo, step ?? null],
  );
}

export function untagPhoto(store: Store, photo: number, keyword: number, step?: number): void {
  const [rank] = store.column<number>(
    "DELETE FROM keywords_photos WHERE node = ? AND photo = ? RETURNING rank",
    keyword,
    photo,
  );
  if (rank === undefined || step === undefined) return;
  store.run("INSERT OR REPLACE INTO removed_tags VALUES (?, ?, ?, ?)", step, keyword, photo, rank);
}

/** Keywords from a library that kept no order have rank 0. They come first, in the order that the photo's files have. */
export function withRankedKeywords(store: Store, photo: PhotoDetails, file: PhotoFile): PhotoDetails {
  const unranked = store.value<number>("SELECT count(*) FROM keywords_photos WHERE photo = ? AND rank = 0", photo.id)!;
  const inFiles = new Map(file.metadata.keywords?.map((path, index) => [pathKey(path), index]));
  const rankOf = (keyword: string): number => inFiles.get(pathKey(parsePath(keyword))) ?? inFiles.size;
  const first = photo.keywords.slice(0, unranked).sort((a, b) => rankOf(a) - rankOf(b));
  return { ...photo, keywords: [...first, ...photo.keywords.slice(unranked)] };
}
