// Ways to give a simulated catalog its photos.
import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { PHOTO_EXTENSIONS } from "../../engine/image/file_names.ts";
import { describeFile } from "./photos.ts";
import { insertPhoto } from "./sdk/catalog.ts";
import { ensureKeyword } from "./sdk/keyword.ts";
import { newPhoto } from "./sdk/photo.ts";

const CAMERAS = [["Canon EOS R5", "RF24-70mm F2.8", "CR3"], ["NIKON Z 6", "NIKKOR Z 50mm f/1.8 S", "NEF"], [
  "iPhone 15",
]];
const KEYWORDS = [["Places", "Italy", "Lucca"], ["Places", "Norway"], ["Family"], ["Nature", "Birds"]];

export async function addFile(catalog, path) {
  return insertPhoto(catalog, newPhoto(await describeFile(path)));
}

/** Adds the photos in and below a folder. Those that Lightroom would not take are named on stderr. */
export async function addFolder(catalog, folder) {
  const isPhoto = (name) => PHOTO_EXTENSIONS.includes(extname(name).slice(1).toLowerCase());
  for (const name of readdirSync(folder, { recursive: true }).filter(isPhoto).sort()) {
    await addFile(catalog, join(folder, name)).catch((error) => console.error(`Left out ${name}: ${error.message}`));
  }
}

export async function addDemoPhotos(catalog, folder) {
  const { writeDemoPhotos } = await import("../../engine/develop/demo/demo_photos.ts");
  for (const path of await writeDemoPhotos(folder)) await addFile(catalog, path);
}

/** Rows of believable metadata, three hours apart, whose files are offline. One in 50 has five stars; two in 3 are raws. */
export function addSynthetic(catalog, count) {
  const keywords = KEYWORDS.map((names) => ensureKeyword(catalog, names));
  for (let row = 0; row < count; row++) {
    const [cameraModel, lens, extension] = CAMERAS[row % 3];
    const taken = new Date(Date.UTC(2026, 5, 30, 21) - (count - 1 - row) * 3 * 36e5).toISOString().slice(0, 19);
    const name = `IMG_${String(row).padStart(6, "0")}.${extension ?? "JPG"}`;
    const raw = {
      fileFormat: extension ? "RAW" : "JPG",
      fileSize: 9e6 + row,
      dateTimeOriginalISO8601: taken,
      rating: row % 50 === 49 ? 5 : [undefined, undefined, 1, 2, undefined, 3, 4][row % 7],
      isoSpeedRating: 100 << row % 6,
      aperture: 2.8,
      shutterSpeed: 1 / 250,
      focalLength: 50,
    };
    const path = `/Volumes/Archive/${taken.slice(0, 4)}/${taken.slice(0, 7)}/${name}`;
    const photo = insertPhoto(catalog, newPhoto({ path, raw, text: { cameraModel, lens } }));
    if (keywords[row % 9]) photo.keywords.add(keywords[row % 9]);
  }
}
