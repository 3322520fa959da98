import { extname } from "node:path";
import type { PhotoDetails } from "../catalog/photo.ts";
import { parsePath } from "../catalog/tree_path.ts";
import { hiddenFromLightroom } from "../develop/adobe/write_settings.ts";
import type { Settings } from "../develop/settings.ts";
import { STRING_FIELDS } from "../metadata/description.ts";
import { describe } from "../metadata/precedence.ts";
import { XmpPacket } from "../metadata/xmp/packet.ts";
import { isTaken, realLocation, reasonOf } from "./disk.ts";
import type { FolderNames } from "./folder_names.ts";
import { loadSidecar, type PhotoFile } from "./photo_file.ts";
import { type StatedValues, writeMetadata } from "./photo_xmp.ts";
import { sidecarsToWrite } from "./sidecar_names.ts";
import { writeWhole } from "./whole_file.ts";

/** What the catalog has to say about a photo in XMP. */
export function statedValuesOf(photo: PhotoDetails, settings: Settings): StatedValues & { settings: Settings } {
  const { rating, flag, label, gps } = photo;
  const texts = Object.fromEntries(STRING_FIELDS.map((field) => [field, photo[field]]));
  return { fields: { ...texts, rating, flag, label, gps }, keywords: photo.keywords.map(parsePath), settings };
}

/** A sidecar's packet with these values written into it. */
export function updatedPacket(file: PhotoFile, sidecar: string | undefined, stated: StatedValues): XmpPacket {
  let packet: XmpPacket;
  try {
    packet = sidecar ? loadSidecar(sidecar) : XmpPacket.empty();
  } catch (cause) {
    throw new Error(`${sidecar} is left as it is, because ${reasonOf(cause)} Repair or delete it.`, { cause });
  }
  if (!sidecar) packet.set("photoshop:SidecarForExtension", extname(file.path).slice(1).toUpperCase());
  // A field that is now empty must overrule Takeout's too. A time from there is saved, for programs that read only XMP.
  const { embedded, takeout, metadata: { time } } = file;
  const inherited = { ...embedded, fields: { ...embedded.fields, ...takeout && describe({ takeout }).fields } };
  writeMetadata(packet, { time, ...stated }, file.info, inherited);
  return packet;
}

/** A sidecar as it is to be. */
interface SidecarUpdate {
  path: string;
  exists: boolean;
  text: string;
  differs: boolean;
  /** What in it Lightroom will not show. */
  warning?: string;
}

export function sidecarUpdates(file: PhotoFile, stated: StatedValues, names: FolderNames): SidecarUpdate[] {
  const updates = sidecarsToWrite(file.path, names).map((path) => {
    const exists = isTaken(path);
    const packet = updatedPacket(file, exists ? path : undefined, stated);
    const [text, warning] = [packet.toString(), hiddenFromLightroom(packet, file.info)];
    return { path, exists, text, warning, differs: !exists || text !== loadSidecar(path).toString() };
  });
  for (const { path } of updates) names.add(path);
  return updates;
}

export async function writeSidecars(updates: SidecarUpdate[]): Promise<void> {
  for (const { path, exists, text, differs } of updates) {
    if (differs) await writeWhole(realLocation(path), new TextEncoder().encode(text), { replace: exists });
  }
}
