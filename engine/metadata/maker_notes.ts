// The makers publish none of this. The layouts are those of ExifTool's tables: https://exiftool.org/TagNames/
import { Buffer } from "node:buffer";
import { attempt } from "../image/attempt.ts";
import { blockBytes, type Bytes, latin, uint } from "../image/header/bytes.ts";
import {
  directoryReader,
  type MakerNotes,
  tagNumbers,
  tagText,
  type TiffDirectory,
} from "../image/header/tiff_directory.ts";

/** What a camera says in its maker's own block, and older models nowhere else. */
export interface MakerNoteValues {
  lens?: string;
  /** The shortest and longest focal length, then the widest aperture at each. */
  lensRange?: number[];
  iso?: number;
}

/** A block's main directory, and a way to read others. Values outside the block read as missing. */
interface MakerDirectories {
  tags: TiffDirectory;
  at(offset: number): TiffDirectory;
}

interface MakerLayout {
  /** How the block starts, or if it has no signature, the camera's make. */
  signature?: RegExp;
  make?: RegExp;
  /** Where the directory is in the block. */
  start: number;
  /** Where in the block offsets count from. Without it, they count from the start of the EXIF. */
  base?: number;
  read(directories: MakerDirectories): MakerNoteValues;
}

const LAYOUTS: MakerLayout[] = [
  { signature: /^Nikon\0.{4}(II|MM)/s, start: 18, base: 10, read: nikon },
  { signature: /^OLYMPUS\0/, start: 12, base: 0, read: olympus },
  { signature: /^OM SYSTEM\0/, start: 16, base: 0, read: olympus },
  { signature: /^OLYMP\0/, start: 8, read: olympus },
  { signature: /^FUJIFILM/, start: 12, base: 0, read: fujifilm },
  { signature: /^Panasonic\0/, start: 12, read: panasonic },
  { signature: /^LEICA\0[^\0]/, start: 8, base: 0, read: leica },
  { signature: /^SONY (DSC|CAM) \0/, start: 12, read: sony },
  { signature: /^AOC\0/, start: 6, read: pentax },
  { signature: /^PENTAX \0/, start: 10, base: 0, read: pentax },
  { make: /^Canon/i, start: 0, read: canon },
  { make: /^NIKON/i, start: 0, read: nikon },
  { make: /^SONY/i, start: 0, read: sony },
];

/** Nothing, if the maker is unknown or the block is damaged. */
export function readMakerNotes(notes: MakerNotes, make = ""): MakerNoteValues | undefined {
  const head = latin(notes.bytes.subarray(0, 16));
  const layout = LAYOUTS.find((it) => it.signature?.test(head) ?? it.make!.test(make));
  return layout && attempt(() => layout.read(openDirectories(notes, layout)));
}

function openDirectories(notes: MakerNotes, { start, base }: MakerLayout): MakerDirectories {
  const block = blockBytes(notes.bytes);
  // A program that rewrites a file's EXIF may change its byte order, but not the block's. A count is below 256.
  const littleEndian = block.at(start, 2)[1] === 0;
  const position = base === undefined ? originalOffset(notes, littleEndian) : -base;
  const source: Bytes = { size: position + block.size, at: (offset, length) => block.at(offset - position, length) };
  const read = directoryReader(source, littleEndian);
  const at = (offset: number): TiffDirectory => new Map([...read(offset).tags].filter(([, it]) => attempt(it.bytes)));
  return { tags: at(position + start), at };
}

/** Such a program may also move the block and leave its offsets. Canon's ends with the place that they are true for. */
function originalOffset({ bytes, offset }: MakerNotes, littleEndian: boolean): number {
  const footer = bytes.subarray(-8);
  return ["II*\0", "MM\0*"].includes(latin(footer.subarray(0, 4))) ? uint(footer.subarray(4), littleEndian) : offset;
}

/** The speed nearest to this one in the usual series of thirds of a stop. */
function nominalIso(speed: number): number {
  const thirds = Math.round(3 * Math.log2(speed / 100));
  if (thirds >= 21) return [12800, 16000, 20000][thirds % 3] * 2 ** Math.floor(thirds / 3 - 7);
  return Math.round(
    [100, 125, 160, 200, 250, 320, 400, 500, 640, 800].at(thirds % 10)! * 10 ** Math.floor(thirds / 10),
  );
}

function canon({ tags }: MakerDirectories): MakerNoteValues {
  // Each of these lists starts with its own size in bytes, which shows that it was read from the right place.
  const [settings, shot] = [0x1, 0x4].map((tag) => tagNumbers(tags, tag)).map((list) =>
    list[0] === 2 * list.length ? list : []
  );
  const [longest, shortest, perMillimetre] = settings.slice(23);
  const chosen = settings[16] >> 14 === 1 && settings[16] !== 0x7fff ? settings[16] & 0x3fff : undefined;
  // The base speed, and what automatic ISO added to it, in 32nds of a stop.
  const [added, base] = [shot[1] << 16 >> 16, shot[2]];
  return {
    lens: settings.length > 0 ? tagText(tags, 0x95) : undefined,
    lensRange: [shortest, longest].map((length) => length / (perMillimetre || 1)),
    iso: chosen ?? { 16: 50, 17: 100, 18: 200, 19: 400, 20: 800 }[settings[16]] ??
      (base ? 100 * 2 ** ((base + added) / 32 - 5) : undefined),
  };
}

function nikon({ tags }: MakerDirectories): MakerNoteValues {
  const [, chosen] = tagNumbers(tags, 0x2);
  const [twelfthsOfStop] = tagNumbers(tags, 0x25);
  const exact = twelfthsOfStop ? nominalIso(100 * 2 ** (twelfthsOfStop / 12 - 5)) : undefined;
  return { lensRange: tagNumbers(tags, 0x84), iso: exact ?? chosen };
}

function sony({ tags }: MakerDirectories): MakerNoteValues {
  // In binary-coded decimal, between two bytes of flags: the focal lengths, and ten times the apertures.
  const digits = Buffer.from(tags.get(0xb02a)?.bytes() ?? []).toString("hex");
  const [shortest, longest, widest, narrowest] = /^..(.{4})(.{4})(..)(..)/.exec(digits)?.slice(1).map(Number) ?? [];
  return { lensRange: [shortest, longest, widest / 10, narrowest / 10] };
}

function fujifilm({ tags }: MakerDirectories): MakerNoteValues {
  return { lensRange: [0x1404, 0x1405, 0x1406, 0x1407].map((tag) => tagNumbers(tags, tag)[0]) };
}

function olympus({ tags, at }: MakerDirectories): MakerNoteValues {
  // Older models hold the directory of their equipment as a value, and newer ones point to it.
  const entry = tags.get(0x2010);
  if (!entry) return {};
  const equipment = at(entry.type === 7 ? entry.offset! : tagNumbers(tags, 0x2010)[0]);
  const [shortest, longest, ...apertures] = [0x207, 0x208, 0x205, 0x206].map((tag) => tagNumbers(equipment, tag)[0]);
  const fNumbers = apertures.map((value) => value && Math.SQRT2 ** (value / 256));
  return { lens: tagText(equipment, 0x203), lensRange: [shortest, longest, ...fNumbers] };
}

function panasonic({ tags }: MakerDirectories): MakerNoteValues {
  return { lens: tagText(tags, 0x51), iso: tagNumbers(tags, 0xd1)[0] };
}

function leica({ tags }: MakerDirectories): MakerNoteValues {
  return { lens: tagText(tags, 0x303) };
}

/** Pentax names a lens by a code number alone. */
function pentax({ tags }: MakerDirectories): MakerNoteValues {
  const [code] = tagNumbers(tags, 0x14);
  // Small codes count thirds of a stop, with 6 for ISO 100. Early compacts give the speed itself.
  return { iso: code >= 3 && code < 50 ? nominalIso(100 * 2 ** (code / 3 - 2)) : code % 50 === 0 ? code : undefined };
}
