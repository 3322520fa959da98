import type { DatabaseSync } from "node:sqlite";
import type { Catalog } from "../catalog/catalog.ts";
import { transaction } from "../catalog/database.ts";
import type { NamedPerson } from "../catalog/parts.ts";
import { fold } from "../catalog/tree_path.ts";
import { centreOf } from "../vision/boxes.ts";
import { createGroup, forgetGroups } from "./face_groups.ts";
import { existingIndex, type PhotoIndex } from "./photo_index.ts";
import { LIST } from "./schema.ts";

/**
 * A person is the groups of faces that share a name, or one group that has none, so a merge can be taken back. The
 * photos whose own metadata gives that name are theirs too.
 */
interface Person {
  name?: string;
  groups: number[];
  photos: Set<number>;
}

/** Everyone who is in any of `among`, the named first, and then those in most photos. */
export function listPeople(db: DatabaseSync | undefined, named: NamedPerson[], among: Set<number>): Person[] {
  const rows = (db?.prepare(
    `SELECT g.id, name, json_group_array(photo) AS photos FROM face_groups g JOIN faces ON face_group = g.id
     GROUP BY g.id`,
  ).all() ?? []) as { id: number; name: string | null; photos: string }[];
  const people = new Map<string | number, Person>();
  const add = (name: string | undefined, photos: number[], group?: number): void => {
    const present = photos.filter((photo) => among.has(photo));
    if (present.length === 0) return;
    const key = name === undefined ? group! : fold(name);
    const person = people.get(key) ?? { name, groups: [], photos: new Set<number>() };
    people.set(key, person);
    if (group !== undefined) person.groups.push(group);
    for (const photo of present) person.photos.add(photo);
  };
  for (const { id, name, photos } of rows) add(name ?? undefined, JSON.parse(photos), id);
  for (const { name, photos } of named) add(name, photos);
  return [...people.values()].sort((a, b) => Number(!a.name) - Number(!b.name) || b.photos.size - a.photos.size);
}

/** The face that best shows who a person is, or without a known face, a photo of theirs. */
export function portraitOf(
  db: DatabaseSync | undefined,
  { groups, photos }: Person,
): { id: number; region?: number[] } {
  if (!db || groups.length === 0) return { id: photos.values().next().value! };
  const faces = db.prepare(`SELECT photo, region FROM faces WHERE face_group IN ${LIST} ORDER BY clarity DESC`)
    .all(JSON.stringify(groups)) as { photo: number; region: string }[];
  const { photo, region } = faces.find(({ photo }) => photos.has(photo))!;
  return { id: photo, region: JSON.parse(region) };
}

const isNumber = (person: string): boolean => /^\d+$/.test(person);

function findGroups(db: DatabaseSync | undefined, person: string): number[] {
  const rows = db?.prepare(`SELECT id FROM face_groups WHERE ${isNumber(person) ? "id" : "folded"} = ?`)
    .all(isNumber(person) ? Number(person) : fold(person)) ?? [];
  return rows.map(({ id }) => id as number);
}

function unknownPerson(person: string): Error {
  const fact = isNumber(person) ? `There is no group ${person}` : `Nobody is named "${person}"`;
  return new Error(`${fact}. list_people shows who is known; analyze_photos with the task "faces" finds more.`);
}

/** The groups that a name, or a group's number, stands for. */
function groupsOf(db: DatabaseSync | undefined, person: string): number[] {
  const groups = findGroups(db, person);
  if (groups.length === 0) throw unknownPerson(person);
  return groups;
}

/** Throws unless the index has faces of this person, to which a name can be given. */
export async function requireFaces(catalog: Catalog, person: string): Promise<PhotoIndex> {
  const index = await existingIndex(catalog);
  if (findGroups(index?.db, person).length > 0) return index!;
  if (!(await catalog.people?.named(person))?.length) throw unknownPerson(person);
  throw new Error(
    `The name "${person}" comes from the photos' own metadata. Change it in the program that wrote it, and then use ` +
      "photo.readMetadata.",
  );
}

/** The photos that have a person's face, or whose metadata names them. */
export async function photosOf(catalog: Catalog, person: string): Promise<Set<number>> {
  const db = (await existingIndex(catalog))?.db;
  const [groups, named] = [findGroups(db, person), await catalog.people?.named(person) ?? []];
  if (groups.length + named.length === 0) throw unknownPerson(person);
  const rows = db?.prepare(`SELECT photo FROM faces WHERE face_group IN ${LIST}`).all(JSON.stringify(groups)) ?? [];
  return new Set([...rows.map(({ photo }) => photo as number), ...named.flatMap(({ photos }) => photos)]);
}

/** The middle of each of a person's faces in one photo, from 0 to 1 in the picture as shown. */
export function facesOf({ db }: PhotoIndex, person: string, photo: number): number[][] {
  const rows = db.prepare(`SELECT region FROM faces WHERE photo = ? AND face_group IN ${LIST}`)
    .all(photo, JSON.stringify(groupsOf(db, person)));
  return rows.map(({ region }) => centreOf(JSON.parse(region as string)));
}

/** Moves the groups' faces in these photos to a new group, and returns it. */
function splitOff(db: DatabaseSync, groups: number[], photos: number[]): number {
  const group = createGroup(
    db,
    db.prepare("SELECT model FROM face_groups WHERE id = ?").get(groups[0])!.model as string,
  );
  const { changes } = db.prepare(`UPDATE faces SET face_group = ? WHERE face_group IN ${LIST} AND photo IN ${LIST}`)
    .run(group, JSON.stringify(groups), JSON.stringify(photos));
  if (changes === 0) throw new Error("That person is in none of those photos. find_photos_of_people lists theirs.");
  return group;
}

function dropEmptyGroups(db: DatabaseSync): void {
  db.exec("DELETE FROM face_groups WHERE id NOT IN (SELECT face_group FROM faces)");
}

/** Names a person, or only their faces in `photos`. An empty name takes the name away. */
export function namePerson(
  index: PhotoIndex,
  person: string,
  name: string,
  photos?: number[],
): { name?: string; groups: number[]; merged: boolean } {
  const { db } = index;
  forgetGroups(index);
  return transaction(db, () => {
    const groups = photos ? [splitOff(db, groupsOf(db, person), photos)] : groupsOf(db, person);
    const list = JSON.stringify(groups);
    const namesake = db.prepare(`SELECT name FROM face_groups WHERE folded = ? AND id NOT IN ${LIST}`)
      .get(fold(name), list)?.name as string | undefined;
    const spelt = namesake ?? (name || undefined);
    db.prepare(`UPDATE face_groups SET name = ?, folded = ? WHERE id IN ${LIST}`)
      .run(spelt ?? null, spelt ? fold(spelt) : null, list);
    dropEmptyGroups(db);
    return { name: spelt, groups, merged: namesake !== undefined };
  });
}

/** Erases the faces in these photos, or with none given, all faces and names. Returns how many faces there were. */
export function eraseFaces(index: PhotoIndex, photos: number[] | undefined, dryRun: boolean): number {
  const { db } = index;
  const [which, values] = photos ? [`photo IN ${LIST}`, [JSON.stringify(photos)]] : ["true", []];
  const erased = Number(db.prepare(`SELECT count(*) AS faces FROM faces WHERE ${which}`).get(...values)!.faces);
  if (dryRun) return erased;
  forgetGroups(index);
  transaction(db, () => {
    db.prepare(`DELETE FROM faces WHERE ${which}`).run(...values);
    db.prepare(`DELETE FROM analyses WHERE task = 'faces' AND ${which}`).run(...values);
    dropEmptyGroups(db);
  });
  // The write-ahead log still holds the old pages.
  db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  return erased;
}
