import type { DatabaseSync } from "node:sqlite";
import type { Catalog } from "../catalog/catalog.ts";
import { loadMeasures } from "./measures.ts";
import { existingIndex } from "./photo_index.ts";
import type { Suggestion } from "./species.ts";
import { analysesOf, LIST, TASKS } from "./schema.ts";

/** A crowd's faces would take up a whole answer. */
const LISTED_FACES = 8;

export function speciesOf(db: DatabaseSync, photos: number[]): Map<number, Suggestion> {
  const rows = db.prepare(`SELECT photo, suggestion FROM species WHERE photo IN ${LIST}`).all(JSON.stringify(photos));
  return new Map(rows.map(({ photo, suggestion }) => [photo as number, JSON.parse(suggestion as string)]));
}

/** What the index knows of each photo, or undefined where it knows nothing. */
export async function knowledgeOf(catalog: Catalog, photos: number[]): Promise<(object | undefined)[]> {
  const db = (await existingIndex(catalog))?.db;
  if (!db) return [];
  const analyses = TASKS.map((task) => analysesOf(db, task, photos));
  const [measures, species] = [loadMeasures(db, photos), speciesOf(db, photos)];
  const facesIn = db.prepare(
    `SELECT g.id, name, region FROM faces JOIN face_groups g ON g.id = face_group WHERE photo = ?
     ORDER BY name IS NULL, clarity DESC`,
  );
  return photos.map((id) => {
    const analysed = TASKS.filter((_, task) => analyses[task].has(id));
    if (analysed.length === 0) return undefined;
    const faces = (facesIn.all(id) as { id: number; name: string | null; region: string }[])
      .map((face) => ({ group: face.id, name: face.name ?? undefined, region: JSON.parse(face.region) }));
    const { sharpness, brightness, blown } = measures.get(id) ?? {};
    return {
      analysed,
      sharpness,
      brightness,
      blown,
      species: species.get(id),
      faces: faces.length > 0 ? faces.slice(0, LISTED_FACES) : undefined,
      facesTotal: faces.length > LISTED_FACES ? faces.length : undefined,
    };
  });
}
