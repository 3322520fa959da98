import type { DatabaseSync } from "node:sqlite";
import type { Face } from "../vision/face_identity.ts";
import type { PhotoIndex } from "./photo_index.ts";
import { dot, packVector, unpackVector } from "./vectors.ts";

/**
 * The mean cosine with a group's faces that lets a face join it. SFace's own threshold, 0.363, is for one pair; among
 * many people it would mix some, and two groups are easier to join than one is to split.
 */
const SAME_PERSON = 0.48;
/** A face is compared with all named groups, and this many each of the lately seen single faces and larger groups. */
const REMEMBERED = 1000;

interface Group {
  id: number;
  sum: Float32Array;
  faces: number;
  named: boolean;
}

/** Sequential (leader) clustering: sorts faces into groups as they come, in a time that does not grow with the library. */
export class FaceGroups {
  /** Each in the order last seen. */
  readonly #named = new Set<Group>();
  readonly #recurring = new Set<Group>();
  readonly #single = new Set<Group>();

  constructor(readonly model: string, readonly newGroup: () => number) {}

  remember(group: Group): void {
    const tier = group.named ? this.#named : group.faces > 1 ? this.#recurring : this.#single;
    this.#single.delete(group);
    tier.delete(group);
    tier.add(group);
    if (!group.named && tier.size > REMEMBERED) tier.delete(tier.values().next().value!);
  }

  /** The group of a face. It is none of `taken`, because nobody is in a photo twice. */
  place(vector: Float32Array, taken: number[]): number {
    let best: Group | undefined;
    let highest = SAME_PERSON;
    for (const tier of [this.#named, this.#recurring, this.#single]) {
      for (const group of tier) {
        const cosine = dot(vector, group.sum) / group.faces;
        if (cosine > highest && !taken.includes(group.id)) [best, highest] = [group, cosine];
      }
    }
    best ??= { id: this.newGroup(), sum: new Float32Array(vector.length), faces: 0, named: false };
    for (let at = 0; at < vector.length; at++) best.sum[at] += vector[at];
    best.faces++;
    this.remember(best);
    return best.id;
  }
}

export function createGroup(db: DatabaseSync, model: string): number {
  return Number(db.prepare("INSERT INTO face_groups (model) VALUES (?)").run(model).lastInsertRowid);
}

function loadGroups(db: DatabaseSync, model: string): FaceGroups {
  const rows = db.prepare(
    `SELECT g.id, g.name IS NOT NULL AS named, vector FROM faces JOIN face_groups g ON g.id = face_group
     WHERE model = ? ORDER BY faces.id`,
  ).iterate(model) as Iterable<{ id: number; named: number; vector: Uint8Array }>;
  const all = new Map<number, Group>();
  for (const { id, named, vector } of rows) {
    const values = unpackVector(vector);
    const group = all.get(id) ?? { id, sum: new Float32Array(values.length), faces: 0, named: named === 1 };
    for (let at = 0; at < values.length; at++) group.sum[at] += values[at];
    group.faces++;
    all.delete(id);
    all.set(id, group);
  }
  const groups = new FaceGroups(model, () => createGroup(db, model));
  for (const group of all.values()) groups.remember(group);
  return groups;
}

const inMemory = new WeakMap<PhotoIndex, FaceGroups>();

/** Call this after changing faces or groups in any way but `saveFaces`. */
export function forgetGroups(index: PhotoIndex): void {
  inMemory.delete(index);
}

/** Replaces a photo's faces. A face that was there before keeps its group, so an edit loses no name. */
export function saveFaces(index: PhotoIndex, photo: number, model: string, faces: Face[]): void {
  const { db } = index;
  if (inMemory.get(index)?.model !== model) inMemory.set(index, loadGroups(db, model));
  const groups = inMemory.get(index)!;
  const earlier = db.prepare(
    "SELECT g.id, vector FROM faces JOIN face_groups g ON g.id = face_group WHERE photo = ? AND model = ?",
  ).all(photo, model) as { id: number; vector: Uint8Array }[];
  db.prepare("DELETE FROM faces WHERE photo = ?").run(photo);
  const taken: number[] = [];
  for (const { region, clarity, vector } of faces) {
    const [same] = earlier.map((face) => ({ id: face.id, cosine: dot(vector, unpackVector(face.vector)) }))
      .filter(({ id, cosine }) => cosine > SAME_PERSON && !taken.includes(id))
      .sort((a, b) => b.cosine - a.cosine);
    taken.push(same?.id ?? groups.place(vector, taken));
    db.prepare("INSERT INTO faces (photo, face_group, region, clarity, vector) VALUES (?, ?, ?, ?, ?)")
      .run(photo, taken.at(-1)!, JSON.stringify(region), clarity, packVector(vector));
  }
}
