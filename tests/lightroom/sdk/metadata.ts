// A photo's raw and formatted metadata. Each key works on one side only, as in Lightroom.
import { basename, dirname } from "node:path";
import { allYielding } from "../machine.ts";
import { croppedSize, developSettings, isCropped } from "./develop.ts";
import { stagePhoto } from "./gate.ts";
import { captureTimeOf, checkPhotos, touch } from "./photo.ts";
import { cocoaTime } from "./text.ts";

export const COLOURS = ["red", "yellow", "green", "blue", "purple"];
// A German label set, so that code which writes the text "Red" is found out.
const LABEL_TEXT = { red: "Rot", yellow: "Gelb", green: "Grün", blue: "Blau", purple: "Lila" };

const list = (names) => names.trim().split(/\s+/);
const WRITABLE_TEXT = list(`title caption label copyName headline creator copyright rightsUsageTerms location city
  stateProvince country isoCountryCode instructions jobIdentifier personShown event altTextAccessibility
  extDescrAccessibility provider source copyrightInfoUrl creatorAddress creatorCity creatorStateProvince
  creatorPostalCode creatorCountry creatorPhone creatorEmail creatorUrl`);
const STORED = list(`fileFormat dateTimeOriginalISO8601 copyrightState rating pickStatus fileSize width height
  shutterSpeed aperture exposureBias isoSpeedRating focalLength focalLength35mm gpsAltitude durationInSeconds flash gps`);

const timeOf = (iso) => iso && cocoaTime(Date.parse(iso.slice(0, 19) + "Z"));
const exifTime = ({ raw }) => timeOf(raw.dateTimeOriginalISO8601);
const stackOf = (photo) => photo.stack?.photos ?? [photo];
const localised = (number) => number?.toFixed(1).replace(".", ",");
const keywordTags = (photo) => [...photo.keywords].map(({ name }) => name).sort().join(", ");

const RAW = {
  ...Object.fromEntries(STORED.map((key) => [key, (photo) => photo.raw[key]])),
  ...Object.fromEntries(
    list("dateTimeOriginal dateTimeDigitized dateTime").map((key) => [key, exifTime]),
  ),
  captureTime: (photo) => timeOf(captureTimeOf(photo)),
  isExported: (photo) => Boolean(photo.isExported),
  dateTimeISO8601: (photo) => photo.raw.dateTimeOriginalISO8601,
  orientation: (photo) => developSettings(photo).orientation,
  uuid: (photo) => photo.uuid,
  path: (photo) => photo.path,
  colorNameForLabel: (photo) => photo.colour ?? (photo.text.label ? "white" : "gray"),
  aspectRatio: (photo) => croppedSize(photo).width / croppedSize(photo).height,
  lastEditTime: (photo) => cocoaTime(photo.touched),
  editCount: (photo) => photo.editCount,
  countVirtualCopies: (photo) => photo.copies.length,
  virtualCopies: (photo) => photo.copies,
  masterPhoto: (photo) => photo.master ?? photo,
  isVirtualCopy: (photo) => Boolean(photo.master),
  isVideo: (photo) => photo.raw.fileFormat === "VIDEO",
  isCropped,
  isInStackInFolder: (photo) => Boolean(photo.stack),
  stackInFolderIsCollapsed: (photo) => Boolean(photo.stack?.collapsed),
  stackPositionInFolder: (photo) => stackOf(photo).indexOf(photo) + 1,
  countStackInFolderMembers: (photo) => stackOf(photo).length,
  topOfStackInFolderContainingPhoto: (photo) => stackOf(photo)[0],
  stackInFolderMembers: stackOf,
  dimensions: ({ raw: { width, height } }) => ({ width, height }),
  croppedDimensions: croppedSize,
  smartPreviewInfo: () => ({}),
  keywords: (photo) => [...photo.keywords],
};

const FORMATTED = {
  // Empty text comes as "" for some keys and as nil for others.
  ...Object.fromEntries(WRITABLE_TEXT.map((key, at) => [key, (photo) => photo.text[key] || (at % 2 ? "" : undefined)])),
  ...Object.fromEntries(
    list("cameraMake cameraModel cameraSerialNumber lens").map((key) => [key, (photo) => photo.text[key]]),
  ),
  // Fields that a real photo may have, and this model's never do.
  ...Object.fromEntries(
    list(`artist software dateCreated dateTimeDigitized dateTime exposureBias exposureProgram flash focalLength35mm
      meteringMode subjectDistance brightnessValue gpsAltitude gpsImgDirection creatorJobTitle descriptionWriter
      iptcSubjectCode iptcCategory iptcOtherCategories intellectualGenre scene copyrightState preservedFileName`).map((
      key,
    ) => [key, () => undefined]),
  ),
  gps: ({ raw: { gps } }) => gps && `${localised(gps.latitude)}° ${localised(gps.longitude)}°`,
  fileName: (photo) => basename(photo.path),
  folderName: (photo) => basename(dirname(photo.path)),
  fileType: (photo) => ({ JPG: "JPEG", RAW: "Raw" })[photo.raw.fileFormat] ?? photo.raw.fileFormat,
  keywordTags,
  keywordTagsForExport: keywordTags,
  rating: (photo) => photo.raw.rating,
  aperture: ({ raw }) => raw.aperture && `ƒ / ${localised(raw.aperture)}`,
  shutterSpeed: ({ raw }) => raw.shutterSpeed && `1/${Math.round(1 / raw.shutterSpeed)} Sek.`,
  exposure: (photo) => photo.raw.aperture && `${FORMATTED.shutterSpeed(photo)} bei ${FORMATTED.aperture(photo)}`,
  focalLength: ({ raw }) => raw.focalLength && `${localised(raw.focalLength)} mm`,
  isoSpeedRating: ({ raw }) => raw.isoSpeedRating && `ISO ${raw.isoSpeedRating}`,
  dimensions: ({ raw }) => `${raw.width} x ${raw.height}`,
  croppedDimensions: (photo) => Object.values(croppedSize(photo)).join(" x "),
  fileSize: ({ raw }) => `${localised(raw.fileSize / 2 ** 20)} MB`,
  dateTimeOriginal: ({ raw }) => raw.dateTimeOriginalISO8601?.replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, "$3.$2.$1 $4"),
};

function reader(readers, key) {
  if (!Object.hasOwn(readers, key)) throw new Error(`Unknown key: "${key}"`);
  return readers[key];
}

function readAll(readers, photo, keys = Object.keys(readers)) {
  if (photo.unborn) throw new Error("Can't get photo information inside the withWriteAccessDo function that added it");
  return Object.fromEntries(keys.map((key) => [key, reader(readers, key)(photo)]));
}

const readOne = (readers) => (photo, key) => key ? readAll(readers, photo, [key])[key] : readAll(readers, photo);
const readBatch = (readers) => (_, photos, keys) =>
  new Map(checkPhotos(photos).map((photo) => [photo, readAll(readers, photo, keys)]));

const VALID = {
  rating: (value) => [undefined, 1, 2, 3, 4, 5].includes(value),
  pickStatus: (value) => [-1, 0, 1].includes(value),
  colorNameForLabel: (value) => typeof value === "string",
  gps: (value) => value === undefined || (Math.abs(value.latitude) <= 90 && Math.abs(value.longitude) <= 180),
  gpsAltitude: (value) => value === undefined || typeof value === "number",
  copyrightState: (value) => ["unknown", "copyrighted", "public domain"].includes(value),
  ...Object.fromEntries(WRITABLE_TEXT.map((key) => [key, (value = "") => typeof value === "string"])),
};

/** Changes a value, as the user would. */
export function setMetadata(photo, key, value) {
  if (key === "colorNameForLabel") setMetadata(photo, "label", value === "none" ? "" : LABEL_TEXT[value] ?? value);
  else (WRITABLE_TEXT.includes(key) ? photo.text : photo.raw)[key] = value;
  if (key === "label") photo.colour = COLOURS.find((colour) => LABEL_TEXT[colour] === value);
  touch(photo);
}

export function metadataSdk(app) {
  return {
    LrCatalog: allYielding({
      batchGetRawMetadata: readBatch(RAW),
      batchGetFormattedMetadata: readBatch(FORMATTED),
      getLabelMapToColorName: () => LABEL_TEXT,
    }),
    LrPhoto: allYielding({
      getRawMetadata: readOne(RAW),
      getFormattedMetadata: readOne(FORMATTED),
      setRawMetadata(photo, key, value) {
        if (!reader(VALID, key)(value)) throw new Error(`Invalid ${key}: ${value}`);
        stagePhoto(app, "setRawMetadata", photo, () => setMetadata(photo, key, value));
      },
    }),
  };
}
