import { defined } from "../image/defined.ts";
import type { FileInfo } from "../image/file_info.ts";
import { iptcDigestOf } from "../image/header/iptc.ts";
import { readHeader } from "../image/read_file_info.ts";
import type { CaptureTime } from "./capture_time.ts";
import type { CameraData, Description, Position } from "./description.ts";
import { readIptc } from "./iptc.ts";
import { preferIptc } from "./iptc_twins.ts";
import { readMakerNotes } from "./maker_notes.ts";
import { cameraTime, describe, statedFields } from "./precedence.ts";
import type { Sources } from "./sources.ts";
import { decodePacket } from "./xmp/decode_packet.ts";
import { XmpPacket } from "./xmp/packet.ts";

/** A photo's picture, and when and with what it was taken. What is not known is left out. */
export interface PhotoInfo extends FileInfo, CameraData, Partial<CaptureTime> {
  /** The time in its EXIF. No sidecar changes that, so it tells one photo's file from another's. */
  cameraTime?: string;
  /** The position in its EXIF. */
  gps?: Position;
  /** The XMP packet inside the file. */
  xmp?: string;
}

interface FileSources {
  info: PhotoInfo;
  sources: Sources;
  endsInZeros?: boolean;
  /** Why its XMP had to be left out. */
  xmpFault?: Error;
}

/** A file's picture and the metadata inside it. */
export async function readSources(path: string): Promise<FileSources> {
  const { info: picture, container, libRaw } = await readHeader(path);
  const { exif, iptc, iptcDigest, xmp, video, endsInZeros } = container;
  const makerNotes = exif?.makerNotes && readMakerNotes(exif.makerNotes, picture.make);
  const sources: Sources = { exif, iptc: iptc && readIptc(iptc), makerNotes, libRaw, video };
  const gps = statedFields({ exif, video }).gps ?? undefined;
  const info: PhotoInfo = defined({ ...picture, cameraTime: cameraTime(sources), gps });
  try {
    if (xmp) info.xmp = decodePacket(xmp, "embedded");
    const embeddedXmp = info.xmp ? XmpPacket.parse(info.xmp) : undefined;
    const isIptcNewer = iptc && iptcDigest && !iptcDigestOf(iptc).equals(iptcDigest);
    if (embeddedXmp && isIptcNewer) preferIptc(embeddedXmp, sources.iptc!);
    return { info, sources: { ...sources, embeddedXmp }, endsInZeros };
  } catch (error) {
    return { info, sources, endsInZeros, xmpFault: error as Error };
  }
}

export function withDescription(info: PhotoInfo, { cameraData, time }: Description): PhotoInfo {
  return { ...info, ...cameraData, ...time };
}

/** What a file says by itself, without its sidecars. Refuses what `readFileInfo` does. */
export async function readPhotoInfo(path: string): Promise<PhotoInfo> {
  const { info, sources } = await readSources(path);
  return withDescription(info, describe(sources));
}
