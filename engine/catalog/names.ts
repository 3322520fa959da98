// A list of file names, as a client sends it back from a gallery or types it into an email.
import { parse } from "node:path";
import type { Catalog } from "./catalog.ts";
import { NEWEST_FIRST } from "./filter.ts";
import { shotsOf } from "./grouping.ts";
import type { PhotoSummary } from "./photo.ts";
import { fold } from "./tree_path.ts";

const MAX_NAMES = 5000;
const MAX_NAME_LENGTH = 255;

/** The photos whose file has this name, with any extension. */
async function namesakes(catalog: Catalog, stem: string): Promise<PhotoSummary[]> {
  const found = await catalog.summaries(await catalog.find({ fileName: `${stem}.` }, NEWEST_FIRST));
  return found.filter(({ fileName }) => fold(parse(fileName).name) === fold(stem));
}

/** What to call each photo in such a list: its file's name, and its id where that name would also find other pictures. */
export async function listNames(catalog: Catalog, photos: PhotoSummary[]): Promise<string[]> {
  const shots = await shotsOf(catalog, photos.map(({ id }) => id));
  const names: string[] = [];
  for (const [index, { id, fileName }] of photos.entries()) {
    const others = (await namesakes(catalog, parse(fileName).name)).filter((it) => !shots[index].includes(it.id));
    names.push(others.length > 0 ? `${fileName} #${id}` : fileName);
  }
  return names;
}

/** The photos that a list names, and its entries that name none. Entries are parted by lines, commas or semicolons. */
export async function photosNamed(catalog: Catalog, list: string): Promise<{ photos: Set<number>; unknown: string[] }> {
  if (list.split(/[\n,;]/).length > MAX_NAMES) throw new Error(`names may list at most ${MAX_NAMES} files.`);
  const parted = (text: string, separator: RegExp): string[] =>
    text.split(separator).map((it) => it.trim()).filter(Boolean);
  const result = { photos: new Set<number>(), unknown: [] as string[] };
  for (const line of new Set(parted(list, /[\r\n]/))) {
    // A file's own name may have a comma in it.
    const whole = await photosOfEntry(catalog, line);
    for (const entry of whole.length > 0 ? [line] : parted(line, /[,;\t]/)) {
      const photos = entry === line ? whole : await photosOfEntry(catalog, entry);
      for (const photo of photos) result.photos.add(photo);
      if (photos.length === 0) result.unknown.push(entry);
    }
  }
  return result;
}

/** `IMG_1.jpg` and `IMG_1` both find `IMG_1.CR2`, since the client saw an export. `IMG_1.CR2 #7` finds only photo 7. */
async function photosOfEntry(catalog: Catalog, entry: string): Promise<number[]> {
  if (entry.length > 2 * MAX_NAME_LENGTH) return [];
  const [, name, id] = /^(?:[-*\u2022] +)?["']?(.*?)["']?(?: #(\d+))?$/s.exec(entry)!;
  for (const stem of new Set([name, name.replace(/\.\w{2,4}$/, "")])) {
    const found = stem.trim() ? await namesakes(catalog, stem) : [];
    const meant = found.filter((photo) => !id || photo.id === Number(id));
    if (meant.length > 0) return meant.map((photo) => photo.id);
  }
  return [];
}
