import { Buffer } from "node:buffer";
import { attempt } from "../../image/attempt.ts";
import { readBoxes } from "../../image/header/boxes.ts";
import { blockBytes, latin } from "../../image/header/bytes.ts";
import type { Container } from "../../image/header/container.ts";
import { containerOf } from "../../image/header/read_container.ts";
import { tagText } from "../../image/header/tiff_directory.ts";
import { blankJpeg, refuseVideo } from "./blank_jpeg.ts";
import { blankedPng } from "./blank_png.ts";
import { blankExifBlock, blankTiff } from "./blank_tiff.ts";
import { blankPackets } from "./blank_xmp.ts";
import { CannotBlank, type Removal } from "./private_data.ts";
import { requireBlank } from "./require_blank.ts";

const EXIF_STARTS = ["Exif\0\0II*\0", "Exif\0\0MM\0*"];
/** The A100's raws are Minolta's in all but name. */
const KNOWN_RAWS = /^(Canon|SONY (?!DSLR-A100))/;

/** A copy of a photo's file without its private data. Its pixels are the same bytes. Throws `CannotBlank`. */
export function blankedFile(original: Uint8Array, name: string, removal: Removal): Buffer {
  try {
    const container = containerOf(blockBytes(original), name);
    const file = blankContainer(Buffer.from(original), container, removal);
    // A PNG's metadata is all in chunks of its own, whose checksums a change in place would break.
    if (container.fileType !== "png") {
      blankExifSegments(file, removal);
      blankPackets(file, removal);
    }
    requireBlank(file, containerOf(blockBytes(file), name), container, removal);
    return file;
  } catch (error) {
    throw error instanceof CannotBlank ? error : new CannotBlank((error as Error).message.replace(/\.$/, ""));
  }
}

function blankContainer(file: Buffer, container: Container, removal: Removal): Buffer {
  switch (container.fileType) {
    case "png":
      return blankedPng(file, removal);
    case "jpeg":
      if (removal === "private") blankJpeg(file);
      break;
    case "heic":
    case "avif":
    case "webp":
      blankItems(file, container, removal);
      break;
    default:
      blankTiffFile(file, container, removal);
  }
  return file;
}

function blankItems(file: Buffer, { fileType, exifRanges = [] }: Container, removal: Removal): void {
  for (const [start, end] of exifRanges) blankExifBlock(file.subarray(start, end), removal);
  if (fileType === "webp" || removal === "position") return;
  const boxes = readBoxes(blockBytes(file), 0, file.length);
  if (boxes.some(({ type }) => type === "moov")) throw new CannotBlank("it holds a video");
  // Samsung's notes and Content Credentials are boxes of their own.
  const others = boxes.filter(({ type }) => !["ftyp", "meta", "mdat"].includes(type));
  for (const { start, end } of [...others, { start: boxes.at(-1)!.end, end: file.length }]) {
    refuseVideo(file.subarray(start, end));
    file.fill(0, start, end);
  }
}

function blankTiffFile(file: Buffer, { fileType, exif, pixelRanges = [] }: Container, removal: Removal): void {
  const camera = exif ? `${tagText(exif.main, 0x10f)} ${tagText(exif.main, 0x110)}` : "";
  const isTiff = /^(II[*+]\0|MM\0[*+])/.test(latin(file.subarray(0, 4)));
  if (!isTiff || (fileType === "raw" && removal === "private" && !KNOWN_RAWS.test(camera))) {
    throw new CannotBlank("this kind of raw hides them in data that it needs (dng leaves that data out)");
  }
  // A layered TIFF keeps each of Photoshop's smart objects as a whole file.
  if (fileType === "tiff" && ["8BIMlnk2", "MIB82knl"].some((mark) => file.includes(mark))) {
    throw new CannotBlank("it holds other files as smart objects");
  }
  const blanked = blankTiff(file, fileType === "raw" ? "raw" : "file", removal);
  if (blanked.some(([start, end]) => pixelRanges.some(([from, to]) => start < to && from < end))) {
    throw new CannotBlank("its metadata overlaps its picture");
  }
}

/** Blanks the EXIF of every JPEG in a file: its own, and that of each preview. */
function blankExifSegments(file: Buffer, removal: Removal): void {
  for (const mark of EXIF_STARTS) {
    for (let at = 4; (at = file.indexOf(mark, at, "latin1")) >= 0; at++) {
      const isSegment = file[at - 4] === 0xff && file[at - 3] === 0xe1;
      if (isSegment) attempt(() => blankExifBlock(file.subarray(at, at - 2 + file.readUInt16BE(at - 2)), removal));
    }
  }
}
