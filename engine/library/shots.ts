import { fold } from "../catalog/tree_path.ts";
import { stemOf } from "../files/shot_names.ts";
import { rawWithItsJpeg } from "../files/shots.ts";
import { fileKeys } from "./originals.ts";
import type { Store } from "./store.ts";

type Member = { id: number; path: string; cameraTime?: string };

const MEMBER = "id, path, coalesce(exif ->> 'cameraTime', captured) AS cameraTime";

/** The photos of a photo's shot, the raw first. A virtual copy is a picture of its own. */
export function shotOf(store: Store, id: number): number[] {
  const photo = store.row<Member>(`SELECT ${MEMBER} FROM photos WHERE id = ? AND +master IS NULL`, id);
  if (!photo) return [id];
  const [folderKey, nameKey] = fileKeys(photo.path);
  // A slash is the character after the dot, so this finds the names that start with the stem and a dot.
  const others = store.rows<Member>(
    `SELECT ${MEMBER} FROM photos INDEXED BY photos_by_file
     WHERE folder_key = ?1 AND name_key > ?2 || '.' AND name_key < ?2 || '/' AND name_key != ?3
       AND present AND master IS NULL`,
    ...[folderKey, fold(stemOf(photo.path)), nameKey],
  );
  return others.length === 0 ? [id] : rawWithItsJpeg(photo, others).map((member) => member.id);
}
