/** Who made a file, as far as the file itself says. */
import { Buffer } from "node:buffer";
import { attempt } from "../image/attempt.ts";
import { isRawName } from "../image/file_names.ts";
import { readContainer } from "../image/header/read_container.ts";
import { type Exif, tagText } from "../image/header/tiff_directory.ts";

const SOFTWARE = 0x131;
/** The make, the model, the time taken and the body's serial number. */
const CAMERA_TAGS = [0x10f, 0x110, 0x9003, 0xa431];

const isSigned = (exif?: Exif): boolean => exif !== undefined && tagText(exif.main, SOFTWARE) === "Lighthand";

/** Whether its EXIF names Lighthand, as that of each rendered export does unless its metadata was left out. */
export function isRenderedByLighthand(path: string): boolean {
  return !isRawName(path) && isSigned(attempt(() => readContainer(path))?.exif);
}

/** Whether it is a raw, or has a camera's EXIF that Lighthand did not write. A damaged file counts too. */
export function mayBeFromCamera(path: string): boolean {
  if (isRawName(path)) return true;
  const container = attempt(() => readContainer(path));
  if (!container) return attempt(() => headOf(path).includes("Exif\0")) ?? false;
  const { exif } = container;
  return !isSigned(exif) && CAMERA_TAGS.some((tag) => exif?.main.has(tag) || exif?.photo.has(tag));
}

function headOf(path: string): Buffer {
  using file = Deno.openSync(path);
  const head = Buffer.alloc(4096);
  file.readSync(head);
  return head;
}
