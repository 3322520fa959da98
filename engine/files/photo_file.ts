import { basename, extname } from "node:path";
import { extensionOf } from "../image/file_names.ts";
import { type PhotoInfo, readSources, withDescription } from "../metadata/photo_info.ts";
import { parseTakeout, type Takeout } from "../metadata/takeout.ts";
import { decodePacket } from "../metadata/xmp/decode_packet.ts";
import { XmpPacket } from "../metadata/xmp/packet.ts";
import { reasonOf } from "./disk.ts";
import type { FolderNames } from "./folder_names.ts";
import { type Metadata, readMetadata } from "./photo_xmp.ts";
import { companionsOf, readSidecar } from "./shots.ts";
import { sidecarsOf } from "./sidecar_names.ts";

/** What Takeout adds to the name of a photo that was edited in Google Photos, in the account's language. */
const EDITED = /-(edited|bearbeitet|modifi\u00e9|editado|ha editado|modificato|bewerkt)(?=(\(\d+\))?\.\w+$)/i;

/** All that a photo's file and the files beside it say. `metadata/precedence.ts` decides between them. */
export interface PhotoFile {
  path: string;
  bytes: number;
  /** With the capture time and camera data of `metadata`. */
  info: PhotoInfo;
  /** What the file says by itself. */
  embedded: Metadata;
  metadata: Metadata;
  /** Its XMP sidecars, the newest last. */
  sidecars: string[];
  takeout?: Takeout;
  /** Why a file beside it was left out. */
  faults: string[];
  warnings: string[];
}

export async function readPhotoFile(path: string, names: FolderNames): Promise<PhotoFile> {
  const { info: own, sources, endsInZeros, xmpFault } = await readSources(path);
  const faults: string[] = [];
  const load = <Content>(file: string, read: (file: string) => Content | undefined): Content | [] => {
    try {
      return read(file) ?? [];
    } catch (error) {
      faults.push(`${file} was not read: ${reasonOf(error)}`);
      return [];
    }
  };
  const sidecars = sidecarsOf(path, names).toSorted((a, b) => modified(a) - modified(b));
  const packets = sidecars.flatMap((sidecar) => load(sidecar, loadSidecar)).reverse();
  const [takeout] = jsonFilesOf(path, names).flatMap((file) => load(file, loadTakeout));

  const embedded = readMetadata(sources, own);
  const alone = packets.length === 0 && !takeout;
  const metadata = alone ? embedded : readMetadata({ ...sources, sidecars: packets, takeout }, own);
  const [name, unsupported] = [basename(path), metadata.unsupported.join(", ")];
  const warnings = [
    own.cannotDevelop && `${name} cannot be developed: ${own.cannotDevelop}.`,
    endsInZeros && `${name} ends in zeros, as a failed copy does. Look at it before you erase its card.`,
    sources.video?.fault && `${name} may not play: ${sources.video.fault}.`,
    xmpFault && `The XMP inside ${name} was not read: ${reasonOf(xmpFault)}`,
    unsupported && `${name} has settings that Lighthand does not use: ${unsupported}.`,
  ].filter((warning): warning is string => Boolean(warning));
  const info = withDescription(own, metadata);
  return { path, bytes: Deno.statSync(path).size, info, embedded, metadata, sidecars, takeout, faults, warnings };
}

export function loadSidecar(path: string): XmpPacket {
  const text = decodePacket(readSidecar(path), "sidecar");
  return text.trim() ? XmpPacket.parse(text) : XmpPacket.empty();
}

/** Takeout writes one JSON for a photo and its edited copy. */
export function jsonFilesOf(photo: string, names: FolderNames): string[] {
  const subjects = new Set([photo, photo.replace(EDITED, "")]);
  return [...subjects].flatMap((path) => companionsOf(path, names)).filter((path) => extensionOf(path) === "json");
}

function loadTakeout(path: string): Takeout | undefined {
  try {
    return parseTakeout(readSidecar(path));
  } catch (error) {
    // Takeout's names have two extensions. A plain `IMG.json` may be any program's, and need not be readable.
    if (extname(basename(path, extname(path)))) throw error;
  }
}

function modified(path: string): number {
  return Number(Deno.lstatSync(path).mtime);
}
