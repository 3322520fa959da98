// Makers hide serial numbers and places in notes whose layout they do not publish. Only the layouts here have been
// checked on real files. The tags are those of ExifTool's tables: https://exiftool.org/TagNames/
import { Buffer } from "node:buffer";
import { latin } from "../../image/header/bytes.ts";
import type { TiffEntry } from "../../image/header/tiff_directory.ts";
import { Directories } from "./blank_directory.ts";
import { CannotBlank } from "./private_data.ts";

const APPLE = "Apple iOS\0";
/** The picture's two identifiers. The rest includes how bright an HDR photo may be shown. */
const APPLE_TAGS = [0x15, 0x2b];
/** The owner, serial number, unique ID, time zone's city, internal serial number and the lens's serial number. */
const CANON_TAGS = [0x9, 0xc, 0x28, 0x35, 0x96, 0x4019];
/** A dump of the camera's state, different in each model, that repeats the owner and the lens's serial number. */
const CANON_STATE = 0xd;
/** The serial number, and the enciphered block with the internal one. */
const SONY_TAGS = [0x2031, 0x9050];

/** Blanks an iPhone's notes. False for any other maker's. */
export function blankAppleNotes(notes: Uint8Array): boolean {
  if (latin(notes.subarray(0, APPLE.length)) !== APPLE) return false;
  new Directories(notes, false).remove(14, (tag) => APPLE_TAGS.includes(tag));
  return true;
}

/** Blanks the notes of a CR2 or an ARW, which cannot be developed without the rest of them. */
export function blankRawNotes(file: Directories, notes: TiffEntry, make: string): void {
  const bytes = Buffer.from(notes.bytes().buffer, notes.bytes().byteOffset, notes.length);
  const isCanon = /^Canon/i.test(make);
  const start = notes.offset! + (latin(bytes.subarray(0, 5)) === "SONY " ? 12 : 0);
  const unwanted = isCanon ? CANON_TAGS : SONY_TAGS;
  const { tags } = file.read(start);
  const isInside = ({ offset, length }: TiffEntry): boolean =>
    offset! >= notes.offset! && offset! + length! <= notes.offset! + bytes.length;
  if (tags.size === 0 || ![...tags].every(([tag, entry]) => !unwanted.includes(tag) || isInside(entry))) {
    throw new CannotBlank("another program has moved or damaged its maker notes");
  }
  const state = isCanon ? tags.get(CANON_STATE)?.bytes() : undefined;
  const [owner, lens] = [0x9, 0x4019].map((tag) => tags.get(tag)?.bytes());
  if (state && owner) blankRepeats(state, owner.subarray(0, owner.indexOf(0)));
  if (state && lens) blankRepeats(state, lens.subarray(0, 5));
  file.remove(start, (tag) => unwanted.includes(tag));
}

/** Some models repeat only the first 15 bytes of a value. */
function blankRepeats(block: Uint8Array, value: Uint8Array): void {
  if (value.filter(Boolean).length < 2) return;
  const searched = Buffer.from(block.buffer, block.byteOffset, block.length);
  for (const part of [value, value.subarray(0, 15)]) {
    for (let at = 0; (at = searched.indexOf(part, at)) >= 0;) searched.fill(0, at, at += part.length);
  }
}
