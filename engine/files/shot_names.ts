/** How cameras and programs name the files of one shot. `shots.ts` finds those files in a folder. */
import { basename, dirname, extname, join } from "node:path";
import { fold } from "../catalog/tree_path.ts";
import { extensionOf, isPhotoName, PHOTO_EXTENSIONS, VIDEO_EXTENSIONS } from "../image/file_names.ts";

/** XMP, Takeout's JSON, and where Camera Raw, RawTherapee, ART, DxO, ON1, Canon and Apple keep a photo's edits. */
const SIDECAR_EXTENSIONS = ["xmp", "json", "acr", "pp3", "arp", "dop", "on1", "dr4", "aae"];
/** What cameras save beside a video: a small copy, a log of the flight, and Sony's notes. */
const VIDEO_SIDECAR_EXTENSIONS = ["lrv", "lrf", "srt"];
const SONY_VIDEO_NOTES = /^(.+)(M01\.XML)$/is;
/** What a camera records with a photo: a Live Photo's video, a voice memo, a thumbnail, a raw that we cannot read. */
const RECORDING_EXTENSIONS = [...VIDEO_EXTENSIONS, "mp", "wav", "thm", "x3f", "gpr", "ori", "raw"];

/** `IMG.CR2.xmp`, `IMG.JPG.out.pp3`, `IMG.jpg.supplemental-metadata(1).json`: a whole file name, and more. */
const LONG_FORM = new RegExp(
  `^(.+)(\\.(?:${[...PHOTO_EXTENSIONS, ...RECORDING_EXTENSIONS].join("|")}))((?:\\(\\d+\\))?\\..+)$`,
  "is",
);

/** What Lightroom adds to the name of a file that it makes from a photo, as in `IMG_1-Enhanced-NR-Edit-2.tif`. */
const DERIVED_SUFFIX = /(-(Edit|HDR|Pano|Enhanced(-(NR|SR|RD))*)(-\d{1,2})?)+$/;

/** One way to read a file's name as that of a file of a shot. */
export interface ShotName {
  /** What the shot's files share: `IMG`. */
  stem: string;
  /** In the long form, the extension of the file that this one describes: `.CR2` for `IMG.CR2.xmp`. */
  describes?: string;
  /** Set for a darktable version. If a photo has this name, the file is that photo's sidecar instead. */
  versionUnless?: string;
  /** The file's name in a shot with another stem. */
  withStem(stem: string): string;
}

const hasExtension = (path: string, among: string[]): boolean => among.includes(extensionOf(path));

export function isSidecarName(path: string): boolean {
  return hasExtension(path, SIDECAR_EXTENSIONS) || hasExtension(path, VIDEO_SIDECAR_EXTENSIONS) ||
    SONY_VIDEO_NOTES.test(path);
}

export function isRecordingName(path: string): boolean {
  return hasExtension(path, RECORDING_EXTENSIONS);
}

/** Whether a file of this name goes along with a photo, without being a photo itself. */
export function isCompanionName(path: string): boolean {
  if (isPhotoName(path)) return false;
  return isSidecarName(path) || isRecordingName(path) || LONG_FORM.test(basename(path));
}

/** What `IMG.CR2`, `IMG.JPG`, `IMG.xmp` and `IMG.CR2.xmp` share: `IMG`. */
export function stemOf(path: string): string {
  return shotNames(path)[0].stem;
}

/** Equal for the photos of one shot. */
export function shotKey(path: string): string {
  return join(dirname(path), fold(stemOf(path)));
}

/** The `shotKey` of the shot that a photo comes from, even if it is a file that Lightroom has made from one. */
export function sourceShotKey(path: string): string {
  return join(dirname(path), fold(stemOf(path).replace(DERIVED_SUFFIX, "")));
}

/** The readings of a file's name, the most literal first. */
export function shotNames(path: string): ShotName[] {
  const [name, extension] = [basename(path), extname(path)];
  const plain: ShotName = { stem: basename(path, extension), withStem: (stem) => stem + extension };
  if (!isCompanionName(name)) return [plain];
  if (extension.toUpperCase() === ".MP") return pixelVideo(name);
  const [, clip, notes] = SONY_VIDEO_NOTES.exec(name) ?? [];
  if (clip) return [{ stem: clip, withStem: (stem) => stem + notes }];
  const [, stem, describes, rest] = LONG_FORM.exec(name) ?? [];
  if (!stem || (/\.xmp$/i.test(rest) && rest !== extension)) {
    const marked = takeoutName(plain, extension) ?? appleOriginalEdits(plain, extension);
    return marked ? [plain, marked] : [plain];
  }
  const long: ShotName = { stem, describes, withStem: (stem) => stem + describes + rest };
  // `PXL.MP.xmp` is also the short form for the photo `PXL.MP.jpg`.
  const short = isRecordingName(plain.stem) ? plain : undefined;
  const other = short ?? darktableVersion(long, rest) ?? takeoutName(long, rest);
  return other ? [long, other] : [long];
}

/** `IMG_01.dng.xmp` holds a second version of `IMG.dng`. */
function darktableVersion({ stem, describes }: ShotName, rest: string): ShotName | undefined {
  const [, shared, version] = /^(.+)(_\d{2,4})$/s.exec(stem) ?? [];
  if (!shared || rest.toLowerCase() !== ".xmp") return undefined;
  const withStem = (stem: string): string => stem + version + describes + rest;
  return { stem: shared, describes, versionUnless: stem + describes, withStem };
}

/** `IMG.jpg.supplemental-metadata(1).json` describes `IMG(1).jpg`. Takeout sometimes leaves out the `.jpg`. */
function takeoutName({ stem, describes }: ShotName, rest: string): ShotName | undefined {
  if (!/\.json$/i.test(rest)) return undefined;
  if (!describes) {
    const [, shared, suffix] = /^(.+)(\.supp[a-z-]*)$/s.exec(stem) ?? [];
    return shared ? { stem: shared, withStem: (stem) => stem + suffix + rest } : undefined;
  }
  const [, suffix, number, extension] = /^(.*)(\(\d+\))(\.json)$/is.exec(rest) ?? [];
  if (!number) return undefined;
  return { stem: stem + number, describes, withStem: (stem) => stem + describes + suffix + extension };
}

/** `IMG_O0042.AAE` holds the edits that an iPhone made to `IMG_0042.HEIC` as it took it. Other names end in `_O`. */
function appleOriginalEdits({ stem }: ShotName, extension: string): ShotName | undefined {
  const shared = stem.replace(/^(IMG_)O(?=\d)|_O$/i, "$1");
  if (extension.toLowerCase() !== ".aae" || shared === stem) return undefined;
  const marked = (stem: string): string => /^IMG_\d/i.test(stem) ? `${stem.slice(0, 4)}O${stem.slice(4)}` : `${stem}_O`;
  return { stem: shared, withStem: (stem) => marked(stem) + extension };
}

/** `PXL.MP` is the video of the motion photo `PXL.MP.jpg`. */
function pixelVideo(name: string): ShotName[] {
  const extension = extname(name);
  const withStem = (stem: string): string => /\.MP$/i.test(stem) ? stem : stem + extension;
  return [basename(name, extension), name].map((stem) => ({ stem, withStem }));
}
