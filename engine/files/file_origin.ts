/** Who made a file, as far as the file itself says. */
import { closeSync, openSync, readSync } from "node:fs";
import { Buffer } from "node:buffer";
import { RAW_EXTENSIONS } from "../image/file_info.ts";
import { readContainer } from "../image/header/read_container.ts";
import { attempt, type Exif, tagText } from "../image/header/tiff_directory.ts";
import { extensionOf } from "./folder_names.ts";

const SOFTWARE = 0x131;
/** The make, the model, the time taken and the body's serial number. */
const CAMERA_TAGS = [0x10f, 0x110, 0x9003, 0xa431];

const isRaw = (path: string): boolean => RAW_EXTENSIONS.includes(extensionOf(path));
const isSigned = (exif?: Exif): boolean => exif !== undefined && tagText(exif.main, SOFTWARE) === "Lighthand";

/** Whether its EXIF names Lighthand, as that of each rendered export does unless its metadata was left out. */
export function isRenderedByLighthand(path: string): boolean {
  return !isRaw(path) && isSigned(attempt(() => readContainer(path))?.exif);
}

/** Whether it is a raw, or has a camera's EXIF that Lighthand did not write. A damaged file counts too. */
export function mayBeFromCamera(path: string): boolean {
  if (isRaw(path)) return true;
  const container = attempt(() => readContainer(path));
  if (!container) return attempt(() => headOf(path).includes("Exif\0")) ?? false;
  const { exif } = container;
  return !isSigned(exif) && CAMERA_TAGS.some((tag) => exif?.main.has(tag) || exif?.photo.has(tag));
}

function headOf(path: string): Buffer {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(4096)];
  try {
    readSync(file, head);
    return head;
  } finally {
    closeSync(file);
  }
}
