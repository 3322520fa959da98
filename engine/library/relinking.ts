import { basename, sep } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import type { Assignment } from "../catalog/cell.ts";
import type { Plan } from "../catalog/editor.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import type { Task } from "../catalog/task.ts";
import { fold } from "../catalog/tree_path.ts";
import { readPhotoInfo } from "../metadata/photo_info.ts";
import { giveWay } from "./batches.ts";
import { type FoundFile, scan } from "./import/scan.ts";
import { nameAndSize } from "./originals.ts";

type Clue = (file: { path: string; bytes?: number }) => string;
type Looks = Partial<Pick<PhotoDetails, "fileType" | "width" | "height" | "captured" | "bytes">>;

/** The surest first: a burst's frames can share a size in bytes, and an edited copy has the original's name. */
const CLUES: Clue[] = [
  nameAndSize,
  ({ bytes }) => `${bytes}`,
  ({ path }) => fold(basename(path)),
];

/** Points one photo at a file, or finds the missing ones among several in a folder. Never guesses between files. */
export async function planRelinking(catalog: Catalog, ids: number[], path: string, task: Task): Promise<Plan> {
  const { files, failed } = await scan([path], task.signal);
  if (files.length === 0) throw new Error(`No photos were found at ${path}. ${failed[0]?.reason ?? ""}`.trim());
  const details = await catalog.details(ids);
  const photos = [...Map.groupBy(details, (photo) => photo.path).values()].map(([first]) => first);

  if (!Deno.statSync(path).isDirectory) {
    if (photos.length > 1) throw new Error(`One file cannot be ${photos.length} photos. Give a folder, or one id.`);
    const [[photo], [file]] = [photos, files];
    // The user vouches for the file, so one without a date need not have the same size in bytes.
    const looks = await looksOf({ ...file, bytes: photo.captured ? file.bytes : photo.bytes! });
    if (possibleLooks(photo).some((it) => looks.includes(it))) return { assignments: [link(photo, file.path)] };
    throw new Error(
      `${path} is not photo ${photo.id}: its kind, its size in pixels or its capture time differs. Import it instead.`,
    );
  }

  const missing = photos.filter((photo) => photo.missing);
  if (missing.length === 0) return { assignments: [], warnings: ["None of these photos is missing."] };
  const taken = new Set(await catalog.originalsAmong(files.map((file) => file.path)));
  // The catalog ignores case and Unicode form, but the disk may not.
  const vacant = new Set(missing.map((photo) => fold(photo.path)));
  const free = files.filter(({ path }) => !taken.has(path) || vacant.has(fold(path)));
  const { found, unsure } = await findFiles(missing, free, task);
  const why = (paths?: string[]): string =>
    paths ? `It could be ${paths.join(" or ")}. Relink it by itself, to its file.` : `It was not found in ${path}.`;
  return {
    assignments: [...found].map(([path, photo]) => link(photo, path)),
    skipped: [...unsure].map(([{ id }, paths]) => ({ id, reason: why(paths) })),
  };
}

function link({ id }: PhotoDetails, path: string): Assignment {
  return { cell: { kind: "link", photo: id }, value: path };
}

interface Matches {
  found: Map<string, PhotoDetails>;
  /** The other photos, with some of the files that may be theirs. */
  unsure: Map<PhotoDetails, string[] | undefined>;
}

/** A file and a photo are matched when, by the best clue that they have, each fits no other. */
async function findFiles(photos: PhotoDetails[], files: FoundFile[], task: Task): Promise<Matches> {
  const { found, unsure }: Matches = { found: new Map(), unsure: new Map(photos.map((photo) => [photo, undefined])) };
  const waiting = (): PhotoDetails[] => photos.filter((photo) => unsure.has(photo) && !unsure.get(photo));
  for (const clue of CLUES) {
    const wanted = new Set(waiting().map(clue));
    const candidates: { path: string; key: string }[] = [];
    for (const file of files.filter((file) => wanted.has(clue(file)) && !found.has(file.path))) {
      await giveWay();
      task.signal.throwIfAborted();
      task.progress(found.size, photos.length);
      for (const looks of await looksOf(file)) candidates.push({ path: file.path, key: `${clue(file)} ${looks}` });
    }
    // Those whose folders end most alike come first.
    const deepest = waiting().reduce((most, { path }) => Math.max(most, path.split(sep).length), 0);
    for (let depth = deepest - 1; depth >= 0; depth--) {
      await giveWay();
      const above = (path: string): string => fold(path.split(sep).slice(-1 - depth, -1).join(sep));
      const unused = candidates.filter(({ path }) => !found.has(path));
      const groups = Map.groupBy(unused, ({ path, key }) => `${key} ${above(path)}`);
      const fitting = (photo: PhotoDetails): typeof candidates | undefined =>
        possibleLooks(photo).map((looks) => groups.get(`${clue(photo)} ${looks} ${above(photo.path)}`)).find(Boolean);
      for (const [group, claimants] of Map.groupBy(waiting(), fitting)) {
        if (group?.length === 1 && claimants.length === 1) {
          found.set(group[0].path, claimants[0]);
          unsure.delete(claimants[0]);
        } else claimants.forEach((photo) => unsure.set(photo, group?.slice(0, 5).map(({ path }) => path)));
      }
    }
  }
  return { found, unsure };
}

/** Without a capture time, only the size in bytes tells a photo from another of the same name. */
function describe({ fileType, width, height, captured, bytes }: Looks): string {
  return `${fileType === "raw" || fileType === "dng"} ${width} ${height} ${captured ?? bytes}`;
}

/** A photo may lack the date that its file has: version 0.1 read none from some formats. */
const undated = (looks: Looks): string => `undated ${describe({ ...looks, captured: undefined })}`;

async function looksOf({ path, bytes }: FoundFile): Promise<string[]> {
  const info = await readPhotoInfo(path).catch(() => undefined);
  const looks = { ...info, captured: info?.cameraTime, bytes };
  return [describe(looks), undated(looks)];
}

/** A capture time that came from XMP is not in the header. */
function possibleLooks(photo: PhotoDetails): string[] {
  const captured = photo.cameraTime ?? photo.captured;
  return captured ? [describe({ ...photo, captured }), describe({ ...photo, captured: undefined })] : [undated(photo)];
}
