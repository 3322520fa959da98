import { attempt } from "./attempt.ts";
import { defined } from "./defined.ts";
import type { FileInfo, LibRawMetadata } from "./file_info.ts";
import { damaged } from "./header/bytes.ts";
import type { Container } from "./header/container.ts";
import { openContainer } from "./header/read_container.ts";
import { tagNumbers, tagText } from "./header/tiff_directory.ts";
import { profileName } from "./icc.ts";
import { orientSize } from "./orientation.ts";
import { unreadable } from "./unreadable.ts";

const MAX_MEGAPIXELS = 500;

/** A photo's picture, and its metadata as the file has it. */
interface Header {
  info: FileInfo;
  container: Container;
  libRaw?: LibRawMetadata;
}

async function describe(path: string, container: Container): Promise<Header> {
  const { fileType, exif, icc } = container;
  const raw = fileType === "raw" || fileType === "dng";
  const sensor = raw ? await (await import("./raw/libraw.ts")).describeRaw(path, container) : undefined;
  const { width, height, bits } = sensor ?? container;
  if (!(width > 0 && height > 0)) throw damaged("its header gives no size");
  if (width * height > MAX_MEGAPIXELS * 1e6) {
    throw new Error(`it has ${width} x ${height} pixels, and the limit is ${MAX_MEGAPIXELS} megapixels`);
  }
  if (container.lacksEnd) await (await import("./trial_decode.ts")).requireAllPixels(path);
  const main = exif?.main ?? new Map();
  const stated = tagNumbers(main, 0x112).find((value) => value >= 1 && value <= 8);
  const orientation = sensor?.orientation ?? container.orientation ?? stated ?? 1;
  const { libRaw, ...ofSensor } = sensor ?? {};
  const info = defined({
    ...ofSensor,
    make: tagText(main, 0x10f) ?? sensor?.make,
    camera: tagText(main, 0x110) ?? sensor?.camera,
    ...orientSize({ width, height }, orientation),
    orientation,
    fileType,
    raw,
    bits,
    alpha: container.alpha || undefined,
    profile: icc && attempt(() => profileName(icc)),
  });
  return { info, container, libRaw };
}

/** Reads a photo's header and metadata, not its pixels. Refuses a missing, truncated, huge or non-photo file. */
export async function readHeader(path: string): Promise<Header> {
  try {
    using opened = openContainer(path);
    return await describe(path, opened.container);
  } catch (error) {
    throw unreadable(path, error);
  }
}

export async function readFileInfo(path: string): Promise<FileInfo> {
  return (await readHeader(path)).info;
}
