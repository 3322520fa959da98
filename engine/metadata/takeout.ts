import { parseJson } from "../text/json_file.ts";
import type { Position } from "./description.ts";

/** What Google Photos knew of a photo, from the JSON file that Takeout puts beside it. */
export interface Takeout {
  description?: string;
  /** In UTC, as ISO 8601. */
  taken?: string;
  /** As the user set it, then as it came with the upload. */
  positions: Position[];
  people?: string[];
  favourite: boolean;
}

type Fields = Record<string, unknown> | undefined;
type TakeoutJson = Fields & { photoTakenTime: Fields; geoData: Fields; geoDataExif: Fields };

/** `Number` alone makes 0 of null, which is a real place and a real time. */
const numberIn = (value: unknown): number => Number(String(value).trim() || NaN);

/** Nothing, if this is some other program's JSON. Takeout's `title` is only the file's name. */
export function parseTakeout(bytes: Uint8Array): Takeout | undefined {
  const json = parseJson(bytes) as TakeoutJson | null;
  if (!json?.photoTakenTime && !json?.geoData) return undefined;
  const { description, photoTakenTime, geoData, geoDataExif, people, favorited } = json;
  return {
    description: typeof description === "string" && description ? description : undefined,
    taken: new Date(numberIn(photoTakenTime?.timestamp) * 1000).toJSON() ?? undefined,
    positions: [geoData, geoDataExif].map((it) => ({
      latitude: numberIn(it?.latitude),
      longitude: numberIn(it?.longitude),
    })),
    people: Array.isArray(people) ? people.map((it) => it?.name).filter((name) => typeof name === "string") : undefined,
    favourite: favorited === true,
  };
}
