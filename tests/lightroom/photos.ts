// What Lightroom learns from a file that it imports.
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";

const FORMATS = { jpeg: "JPG", png: "PNG", tiff: "TIFF", avif: "AVIF", heic: "HEIC", dng: "DNG", raw: "RAW" };

function describePhotoshopFile(path, fileSize) {
  const header = readFileSync(path);
  if (header.toString("latin1", 0, 4) !== "8BPS") throw new Error(`The file appears to be damaged: ${path}`);
  const fileFormat = header.readUInt16BE(4) === 2 ? "PSB" : "PSD";
  return { path, raw: { fileFormat, fileSize, height: header.readUInt32BE(14), width: header.readUInt32BE(18) } };
}

/** The arguments for `newPhoto`. Throws on a missing or unsupported file. */
export async function describeFile(path) {
  const fileSize = statSync(path).size;
  if ([".mp4", ".mov"].includes(extname(path).toLowerCase())) return { path, raw: { fileFormat: "VIDEO", fileSize } };
  if ([".psd", ".psb"].includes(extname(path).toLowerCase())) return describePhotoshopFile(path, fileSize);
  const { readSources, withDescription } = await import("../../engine/metadata/photo_info.ts");
  const { describe } = await import("../../engine/metadata/precedence.ts");
  const { showCaptureTime } = await import("../../engine/metadata/capture_time.ts");
  const { info: own, sources } = await readSources(path);
  const info = withDescription(own, describe(sources));
  if (!FORMATS[info.fileType]) throw new Error(`The file is of a kind that Lightroom does not support: ${path}`);
  const { width, height, aperture, shutterSpeed, focalLength, exposureBias, gps, captured } = info;
  const { state: stateProvince, gps: _, ...iptc } = describe({ exif: sources.exif, iptc: sources.iptc }).fields;
  return {
    path,
    orientation: info.orientation,
    asShot: info.asShot,
    text: { ...iptc, stateProvince, cameraMake: info.make, cameraModel: info.camera, lens: info.lens },
    raw: {
      ...{ width, height, fileSize, aperture, shutterSpeed, focalLength, exposureBias },
      fileFormat: FORMATS[info.fileType],
      isoSpeedRating: info.iso,
      dateTimeOriginalISO8601: captured && showCaptureTime(info),
      gps: gps && { latitude: gps.latitude, longitude: gps.longitude },
    },
  };
}
