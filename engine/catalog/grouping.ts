// Shots (a raw with its JPEG) and stacks, on any host.
import type { Catalog } from "./catalog.ts";

/** For each photo, the photos of its shot with the raw first. */
export async function shotsOf(catalog: Catalog, photos: number[]): Promise<number[][]> {
  return await catalog.shots?.(photos) ?? photos.map((id) => [id]);
}

/** These photos, and then the others of their shots. */
export async function withWholeShots(catalog: Catalog, photos: number[]): Promise<number[]> {
  return [...new Set([...photos, ...(await shotsOf(catalog, photos)).flat()])];
}

/** Of each shot, the raw if it is among the photos, and else the first that is. */
export async function onePerShot(catalog: Catalog, photos: number[]): Promise<number[]> {
  const [among, shots] = [new Set(photos), await shotsOf(catalog, photos)];
  return [...new Set(shots.map((shot) => shot.find((id) => among.has(id))!))];
}

/** For each photo, the top photo that its stack was given; null if it is in none. */
export async function stackTops(catalog: Catalog, photos: number[]): Promise<(number | null)[]> {
  const tops = await catalog.writer?.read(photos.map((photo) => ({ kind: "stack", photo })));
  return tops as (number | null)[] ?? photos.map(() => null);
}

/** Of each stack, the top photo if it is among the photos, and else the first that is. A shot counts as one photo. */
export async function onePerStack(catalog: Catalog, given: number[]): Promise<number[]> {
  const photos = await onePerShot(catalog, given);
  const tops = await stackTops(catalog, photos);
  const stacks = Map.groupBy(photos, (id, index) => tops[index] ?? -id);
  return [...stacks].map(([top, members]) => members.includes(top) ? top : members[0]);
}
