import type { FileInfo } from "./file_info.ts";
import { damaged, utf8 } from "./header/bytes.ts";
import type { Container } from "./header/container.ts";
import { defined, exifFields } from "./header/fields.ts";
import { iptcFields } from "./header/iptc.ts";
import { readContainer } from "./header/read_container.ts";
import { attempt } from "./header/tiff_directory.ts";
import { profileName } from "./icc.ts";
import { orientSize } from "./orientation.ts";
import { unreadable } from "./unreadable.ts";

const MAX_MEGAPIXELS = 500;

async function describe(path: string, container: Container): Promise<FileInfo> {
  const { fileType, exif, xmp, icc } = container;
  const raw = fileType === "raw" || fileType === "dng";
  const sensor = raw ? await (await import("./libraw.ts")).describeRaw(path, container) : undefined;
  const fields = exif ? exifFields(exif) : {};
  const { width, height, bits } = sensor ?? container;
  if (!(width > 0 && height > 0)) throw damaged("its header gives no size");
  if (width * height > MAX_MEGAPIXELS * 1e6) {
    throw new Error(`it has ${width} x ${height} pixels, and the limit is ${MAX_MEGAPIXELS} megapixels`);
  }
  if (container.lacksEnd) await (await import("./trial_decode.ts")).requireAllPixels(path);
  const orientation = sensor?.orientation ?? container.orientation ?? fields.orientation ?? 1;
  return defined({
    ...sensor,
    ...fields,
    ...orientSize({ width, height }, orientation),
    orientation,
    fileType,
    raw,
    bits,
    alpha: container.alpha || undefined,
    profile: icc && attempt(() => profileName(icc)),
    xmp: xmp && utf8(xmp).replace(/\0+$/, ""),
    iptc: iptcFields(container.iptc, exif),
  });
}

/** Reads a photo's header and metadata, not its pixels. Refuses a missing, truncated, huge or non-photo file. */
export async function readFileInfo(path: string): Promise<FileInfo> {
  try {
    return await describe(path, readContainer(path));
  } catch (error) {
    throw unreadable(path, error);
  }
}
