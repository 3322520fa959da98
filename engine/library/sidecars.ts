import { extname } from "node:path";
import { type PhotoDetails, TEXT_FIELDS } from "../catalog/photo.ts";
import { parsePath } from "../catalog/tree_path.ts";
import type { Settings } from "../develop/settings.ts";
import { hiddenFromLightroom } from "../develop/xmp/camera_raw.ts";
import { type Statement, writeMetadata } from "../develop/xmp/metadata.ts";
import { XmpPacket } from "../metadata/xmp/packet.ts";
import { isTaken, realLocation, reasonOf } from "./disk.ts";
import type { FolderNames } from "./folder_names.ts";
import { loadSidecar, type PhotoFile } from "./photo_file.ts";
import { sidecarsToWrite } from "./sidecar_names.ts";
import { writeWhole } from "./whole_file.ts";

/** What the catalog has to say about a photo in XMP. */
export function statementOf(photo: PhotoDetails, settings: Settings): Statement & { settings: Settings } {
  const { rating, flag, label, gps } = photo;
  const texts = Object.fromEntries(TEXT_FIELDS.map((field) => [field, photo[field]]));
  return { fields: { ...texts, rating, flag, label, gps }, keywords: photo.keywords.map(parsePath), settings };
}

/** A sidecar's packet with the statement written into it. */
export function updatedPacket(file: PhotoFile, sidecar: string | undefined, statement: Statement): XmpPacket {
  let packet: XmpPacket;
  try {
    packet = sidecar ? loadSidecar(sidecar) : XmpPacket.empty();
  } catch (cause) {
    throw new Error(`${sidecar} is left as it is, because ${reasonOf(cause)} Repair or delete it.`, { cause });
  }
  if (!sidecar) packet.set("photoshop:SidecarForExtension", extname(file.path).slice(1).toUpperCase());
  writeMetadata(packet, statement, file.info, file.embedded);
  return packet;
}

/** Brings a photo's sidecars up to date, and says of each whether it had to be written and what Lightroom misses. */
export async function saveSidecars(
  file: PhotoFile,
  statement: Statement,
  names: FolderNames,
  dryRun: boolean,
): Promise<{ path: string; written: boolean; warning?: string }[]> {
  const updates = sidecarsToWrite(file.path, names).map((sidecar) => {
    const exists = isTaken(sidecar);
    const packet = updatedPacket(file, exists ? sidecar : undefined, statement);
    const [text, warning] = [packet.toString(), hiddenFromLightroom(packet, file.info)];
    return { sidecar, exists, text, warning, written: !exists || text !== loadSidecar(sidecar).toString() };
  });
  for (const { sidecar, exists, text, written } of updates) {
    if (written && !dryRun) {
      await writeWhole(realLocation(sidecar), new TextEncoder().encode(text), { replace: exists });
    }
    names.add(sidecar);
  }
  return updates.map(({ sidecar, written, warning }) => ({ path: sidecar, written, warning }));
}
