// The one table of where each value comes from. A row lists its sources, the strongest first, and the first value
// that passes the row's check wins. EXIF's tags and IPTC's datasets go by their numbers in those standards.
import { defined } from "../image/defined.ts";
import { type CaptureTime, hasTimeOfDay, mostExactTime, parseCaptureTime, type StatedTime } from "./capture_time.ts";
import {
  between,
  checkCamera,
  checkCaption,
  checkCopyrightStatus,
  checkIso,
  checkLens,
  checkPeople,
  checkPosition,
  checkRating,
  checkTitle,
} from "./checks.ts";
import type { CameraData, Description, KeywordPath, Position, StatedFields } from "./description.ts";
import { exifNumbers, exifPosition, exifTime, windowsText } from "./exif.ts";
import { iptcTime } from "./iptc.ts";
import {
  contact,
  embedded,
  exif,
  exifNumber,
  exifStops,
  from,
  iptc,
  number,
  numbers,
  type PrecedenceRow,
  type PrecedenceRows,
  row,
  sidecars,
  text,
  unchecked,
  windows,
  winners,
  xmp,
} from "./precedence_rows.ts";
import type { Sources } from "./sources.ts";
import { flatKeywords, readKeywords } from "./xmp/keywords.ts";
import { readFlag, readLabel, starsOfPercent } from "./xmp/marks.ts";
import { readPeople } from "./xmp/people.ts";
import { readPosition } from "./xmp/position.ts";

const FIELDS: PrecedenceRows<StatedFields> = {
  title: row(checkTitle, xmp(text("dc:title")), iptc(5), windows(0x9c9b)),
  caption: row(
    checkCaption,
    sidecars(text("dc:description"), text("tiff:ImageDescription")),
    from("takeout", (it) => it.description),
    embedded(text("dc:description"), text("tiff:ImageDescription")),
    iptc(120),
    exif(0x10e),
    windows(0x9c9c),
    windows(0x9c9f),
  ),
  altText: unchecked(xmp(text("Iptc4xmpCore:AltTextAccessibility"))),
  creator: unchecked(xmp(text("dc:creator"), text("tiff:Artist")), iptc(80), exif(0x13b), windows(0x9c9d)),
  copyright: unchecked(xmp(text("dc:rights"), text("tiff:Copyright")), iptc(116), exif(0x8298)),
  headline: unchecked(xmp(text("photoshop:Headline")), iptc(105)),
  extendedDescription: unchecked(xmp(text("Iptc4xmpCore:ExtDescrAccessibility"))),
  credit: unchecked(xmp(text("photoshop:Credit")), iptc(110)),
  source: unchecked(xmp(text("photoshop:Source")), iptc(115)),
  instructions: unchecked(xmp(text("photoshop:Instructions")), iptc(40)),
  usageTerms: unchecked(xmp(text("xmpRights:UsageTerms"))),
  copyrightStatus: row(checkCopyrightStatus, xmp(text("xmpRights:Marked"))),
  copyrightUrl: unchecked(xmp(text("xmpRights:WebStatement"))),
  creatorAddress: contact("creatorAddress"),
  creatorCity: contact("creatorCity"),
  creatorState: contact("creatorState"),
  creatorPostalCode: contact("creatorPostalCode"),
  creatorCountry: contact("creatorCountry"),
  creatorPhone: contact("creatorPhone"),
  creatorEmail: contact("creatorEmail"),
  creatorUrl: contact("creatorUrl"),
  location: unchecked(xmp(text("Iptc4xmpCore:Location")), iptc(92)),
  city: unchecked(xmp(text("photoshop:City")), iptc(90)),
  state: unchecked(xmp(text("photoshop:State")), iptc(95)),
  country: unchecked(xmp(text("photoshop:Country")), iptc(101)),
  rating: row(
    checkRating,
    xmp(number("xmp:Rating"), (packet) => starsOfPercent(number("MicrosoftPhoto:Rating")(packet))),
    exifNumber(0x4746),
    from("exif", (it) => starsOfPercent(exifNumbers(it, 0x4749)[0])),
  ),
  flag: unchecked(sidecars(readFlag), from("takeout", (it) => it.favourite ? "pick" : undefined), embedded(readFlag)),
  label: unchecked(xmp(readLabel)),
  gps: row<Position | null, Position | null>(
    checkPosition,
    sidecars(readPosition),
    ({ takeout }) => takeout?.positions ?? [],
    embedded(readPosition),
    from("exif", exifPosition),
    from("video", (it) => it.position),
  ),
};

const KEYWORDS = unchecked<KeywordPath[]>(
  xmp(readKeywords),
  from("iptc", (it) => it.has(25) ? flatKeywords([...it.get(25)!]) : undefined),
  from("exif", (it) => {
    const list = windowsText(it, 0x9c9e);
    return list === undefined ? undefined : flatKeywords(list.split(";"));
  }),
);

const PEOPLE = row(checkPeople, sidecars(readPeople), from("takeout", (it) => it.people), embedded(readPeople));

const XMP_TAKEN = [text("exif:DateTimeOriginal"), text("photoshop:DateCreated")];
const EXIF_TAKEN = from("exif", (it) => exifTime(it, 0x9003, 0x9291, 0x9011));
const EXIF_SCANNED = from("exif", (it) => exifTime(it, 0x9004, 0x9292, 0x9012));
const IPTC_TAKEN = from("iptc", (it) => iptcTime(it, 55, 60));
const VIDEO_TAKEN = from("video", (it) => it.taken);
const VIDEO_CREATED = from("video", (it) => it.created);
const LIBRAW_TAKEN = from("libRaw", (it) => it.captured);

/** Inside a file EXIF comes before XMP, since programs that correct a camera's clock there often forget the XMP. */
const TAKEN: PrecedenceRow<StatedTime>[] = [
  row(parseCaptureTime, sidecars(...XMP_TAKEN)),
  row(googlesTime, from("takeout", (it) => it.taken)),
  row(typedDate, embedded(...XMP_TAKEN), IPTC_TAKEN),
  row(parseCaptureTime, EXIF_TAKEN, embedded(...XMP_TAKEN), IPTC_TAKEN, LIBRAW_TAKEN, VIDEO_TAKEN),
];

/** When the picture became a file: for a camera's that is when it was taken, and for a scan much later. */
const SCANNED = row(
  parseCaptureTime,
  sidecars(text("exif:DateTimeDigitized"), text("xmp:CreateDate")),
  EXIF_SCANNED,
  embedded(text("exif:DateTimeDigitized"), text("xmp:CreateDate")),
  from("iptc", (it) => iptcTime(it, 62, 63)),
  VIDEO_CREATED,
  // Cameras date their files by their own clock, and a video has often nothing else.
  from("video", (it) => it.fileDate),
);

const CAMERA_TIME = row(parseCaptureTime, EXIF_TAKEN, EXIF_SCANNED, LIBRAW_TAKEN, VIDEO_TAKEN, VIDEO_CREATED);

const CAMERA_DATA: PrecedenceRows<CameraData> = {
  camera: row(checkCamera, exif(0x110), xmp(text("tiff:Model")), from("video", (it) => it.camera)),
  lens: row<string | number[], string>(
    checkLens,
    exif(0xa434),
    xmp(text("exifEX:LensModel"), text("exif:LensModel"), text("aux:Lens"), text("MicrosoftPhoto:LensModel")),
    from("makerNotes", (it) => it.lens),
    from("libRaw", (it) => it.lens),
    // Without a name, the lens goes by its focal lengths.
    from("exif", (it) => exifNumbers(it, 0xa432)),
    xmp(numbers("exifEX:LensSpecification"), numbers("aux:LensInfo")),
    from("makerNotes", (it) => it.lensRange),
    from("libRaw", (it) => it.focalRange),
  ),
  iso: row(
    checkIso,
    exifNumber(0x8827),
    exifNumber(0x8832),
    exifNumber(0x8833),
    exifNumber(0x8831),
    xmp(number("exifEX:PhotographicSensitivity"), number("exif:ISOSpeedRatings")),
    from("libRaw", (it) => it.iso),
    from("makerNotes", (it) => it.iso),
  ),
  aperture: row(
    between(0.3, 2000),
    exifNumber(0x829d),
    exifStops(0x9202, Math.SQRT2),
    xmp(number("exif:FNumber")),
    from("libRaw", (it) => it.aperture),
  ),
  shutterSpeed: row(
    between(1e-7, 1e6),
    exifNumber(0x829a),
    exifStops(0x9201, 0.5),
    xmp(number("exif:ExposureTime")),
    from("libRaw", (it) => it.shutterSpeed),
  ),
  focalLength: row(
    between(0.1, 100_000),
    exifNumber(0x920a),
    xmp(number("exif:FocalLength")),
    from("libRaw", (it) => it.focalLength),
  ),
  exposureBias: row(between(-20, 20), exifNumber(0x9204), xmp(number("exif:ExposureBiasValue"))),
};

export function describe(sources: Sources): Description {
  const [[keywords], [people]] = [KEYWORDS(sources), PEOPLE(sources)];
  const time = captureTime(sources);
  return defined({ fields: statedFields(sources), keywords, time, people, cameraData: winners(CAMERA_DATA, sources) });
}

export function statedFields(sources: Sources): StatedFields {
  return winners(FIELDS, sources);
}

export function timesTaken(sources: Sources): StatedTime[] {
  return TAKEN.flatMap((row) => [...row(sources)]);
}

export function captureTime(sources: Sources): CaptureTime | undefined {
  const taken = timesTaken(sources);
  const scanned = [...SCANNED(sources)];
  if (taken.length === 0) return mostExactTime(scanned);
  // A camera writes both, and may give the fraction or the zone with only one of them.
  const { captured } = mostExactTime(taken)!;
  return mostExactTime([...taken, ...scanned.filter((time) => time.captured === captured)]);
}

/** What the camera's clock showed, to the second, whatever corrections have been made since. */
export function cameraTime(sources: Sources): string | undefined {
  return CAMERA_TIME(sources).map(({ captured }) => captured).find(hasTimeOfDay);
}

/** Google turns a camera's time into UTC by guessing its zone, so only a difference beyond any zone is a correction. */
function googlesTime(text: string): StatedTime | undefined {
  const time = parseCaptureTime(text);
  return time && { ...time, inUtc: "roughly" };
}

/** No device writes a year or a month alone. A person typed it, to overrule a scanner's or a copying camera's date. */
function typedDate(text: string): StatedTime | undefined {
  const time = parseCaptureTime(text);
  return time && time.captured.length <= "1987-06".length ? time : undefined;
}
