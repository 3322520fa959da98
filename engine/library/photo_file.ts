import { basename } from "node:path";
import { decodeText } from "../metadata/decode_text.ts";
import { keywordPath } from "../metadata/xmp/keywords.ts";
import { type Metadata, overlay, readMetadata } from "../develop/xmp/metadata.ts";
import { XmpPacket } from "../metadata/xmp/packet.ts";
import type { FileInfo } from "../image/file_info.ts";
import { readFileInfo } from "../image/read_file_info.ts";
import { reasonOf } from "./disk.ts";
import type { FolderNames } from "./folder_names.ts";
import { readSidecar } from "./shots.ts";
import { sidecarsOf } from "./sidecar_names.ts";

/** All that a photo's file and its sidecars say. */
export interface PhotoFile {
  path: string;
  bytes: number;
  info: FileInfo;
  /** The file's own EXIF, IPTC and XMP, each overruling the one before. */
  embedded: Metadata;
  /** `embedded`, overruled by its sidecars, the newer last. */
  metadata: Metadata;
  sidecars: string[];
  /** Why a sidecar was left out. */
  faults: string[];
  warnings: string[];
}

export async function readPhotoFile(path: string, names: FolderNames): Promise<PhotoFile> {
  const info = await readFileInfo(path);
  const [faults, warnings]: string[][] = [[], []];
  if (info.cannotDevelop) warnings.push(`${basename(path)} cannot be developed: ${info.cannotDevelop}.`);
  let embedded = headerMetadata(info);
  try {
    if (info.xmp) embedded = overlay(embedded, readMetadata(XmpPacket.parse(info.xmp), info, "embedded"));
  } catch (error) {
    warnings.push(`The XMP inside ${basename(path)} was not read: ${reasonOf(error)}`);
  }
  let beside: Metadata = { fields: {}, unsupported: [] };
  const sidecars = sidecarsOf(path, names).toSorted((a, b) => modified(a) - modified(b));
  for (const sidecar of sidecars) {
    try {
      beside = overlay(beside, readMetadata(loadSidecar(sidecar), info, "sidecar"));
    } catch (error) {
      faults.push(`${sidecar} was not read: ${reasonOf(error)}`);
    }
  }
  const metadata = overlay(embedded, beside);
  if (metadata.unsupported.length > 0) {
    warnings.push(`${basename(path)} has settings that Lighthand does not use: ${metadata.unsupported.join(", ")}.`);
  }
  info.captured ??= metadata.captured;
  return { path, bytes: Deno.statSync(path).size, info, embedded, metadata, sidecars, faults, warnings };
}

export function loadSidecar(path: string): XmpPacket {
  const text = decodeText(readSidecar(path));
  return text.trim() ? XmpPacket.parse(text) : XmpPacket.empty();
}

function headerMetadata({ iptc, gps }: FileInfo): Metadata {
  const { keywords, ...texts } = iptc ?? {};
  const stated = Object.entries(texts).filter(([, text]) => text);
  return {
    fields: {
      ...Object.fromEntries(stated),
      ...(gps && { gps: { latitude: gps.latitude, longitude: gps.longitude } }),
    },
    keywords: keywords?.map((name) => keywordPath([name])).filter((path) => path.length > 0),
    unsupported: [],
  };
}

function modified(path: string): number {
  return Number(Deno.lstatSync(path).mtime);
}
