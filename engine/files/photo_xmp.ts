import { readSettings, type XmpPhoto } from "../develop/adobe/camera_raw.ts";
import { writeSettings } from "../develop/adobe/write_settings.ts";
import type { Settings } from "../develop/settings.ts";
import type { Description } from "../metadata/description.ts";
import { describe } from "../metadata/precedence.ts";
import type { Sources } from "../metadata/sources.ts";
import { unusableFields, writeCaptureTime, writeFields } from "../metadata/xmp/fields.ts";
import { writeKeywords } from "../metadata/xmp/keywords.ts";
import type { XmpPacket } from "../metadata/xmp/packet.ts";

/** What a sidecar can say about a photo. Whatever is absent was not mentioned. */
export interface StatedValues extends Pick<Description, "fields" | "keywords" | "time"> {
  settings?: Settings;
}

export interface Metadata extends StatedValues, Description {
  /** The names of values that are in effect elsewhere and that we cannot use. */
  unsupported: string[];
  /** Whether the settings come from a packet that we have saved to. Others know nothing of our masks and spots. */
  savedByUs?: boolean;
}

/** All that these sources say. The develop settings are those of the strongest packet that has any. */
export function readMetadata(sources: Sources, photo: XmpPhoto): Metadata {
  const { sidecars = [], embeddedXmp } = sources;
  const metadata: Metadata = { ...describe(sources), unsupported: [] };
  for (const packet of embeddedXmp ? [...sidecars, embeddedXmp] : sidecars) {
    const { settings, unsupported } = readSettings(packet, photo, packet === embeddedXmp ? "embedded" : "sidecar");
    metadata.unsupported.push(...unusableFields(packet), ...unsupported);
    if (!settings) continue;
    Object.assign(metadata, { settings, savedByUs: packet.get("lighthand:ProcessVersion") !== undefined });
    break;
  }
  return { ...metadata, unsupported: [...new Set(metadata.unsupported)] };
}

/** Makes the packet say this about the photo, overruling what it would have without the packet (`inherited`). */
export function writeMetadata(
  packet: XmpPacket,
  wanted: StatedValues,
  photo: XmpPhoto,
  inherited?: StatedValues,
): void {
  writeFields(packet, wanted.fields, inherited?.fields);
  if (wanted.keywords) writeKeywords(packet, wanted.keywords, inherited?.keywords);
  if (wanted.time) writeCaptureTime(packet, wanted.time, inherited?.time);
  if (wanted.settings) writeSettings(packet, wanted.settings, photo, inherited?.settings);
}
