import { PROCESS_VERSION, type Settings } from "../settings.ts";
import { readSettings, writeSettings, type XmpOrigin, type XmpPhoto } from "./camera_raw.ts";
import { readFields, writeFields, type XmpFields } from "../../metadata/xmp/fields.ts";
import { type KeywordPath, readKeywords, writeKeywords } from "../../metadata/xmp/keywords.ts";
import type { XmpPacket } from "../../metadata/xmp/packet.ts";

/** What is said about a photo. Whatever is absent was not mentioned. */
export interface Statement {
  fields: XmpFields;
  keywords?: KeywordPath[];
  settings?: Settings;
}

export interface Metadata extends Statement {
  captured?: string;
  /** The names of values that are in effect elsewhere and that we cannot use. */
  unsupported: string[];
}

export function readMetadata(packet: XmpPacket, photo: XmpPhoto, origin: XmpOrigin): Metadata {
  const [described, developed] = [readFields(packet), readSettings(packet, photo, origin)];
  return {
    fields: described.fields,
    keywords: readKeywords(packet),
    settings: developed.settings,
    captured: captureTime(packet),
    unsupported: [...described.unsupported, ...developed.unsupported],
  };
}

/** Makes the packet say this about the photo, overruling what the file itself says (`inherited`). */
export function writeMetadata(packet: XmpPacket, wanted: Statement, photo: XmpPhoto, inherited?: Statement): void {
  writeFields(packet, wanted.fields, inherited?.fields);
  if (wanted.keywords) writeKeywords(packet, wanted.keywords, inherited?.keywords);
  if (!wanted.settings) return;
  writeSettings(packet, wanted.settings, photo, inherited?.settings);
  if (!packet.get("lighthand:ProcessVersion")) packet.set("lighthand:ProcessVersion", `${PROCESS_VERSION}`);
}

/** `over` wherever it speaks, and otherwise `under`. */
export function overlay(under: Metadata, over: Metadata): Metadata {
  return {
    fields: { ...under.fields, ...over.fields },
    keywords: over.keywords ?? under.keywords,
    settings: over.settings ?? under.settings,
    captured: over.captured ?? under.captured,
    unsupported: [...new Set([...(over.settings ? [] : under.unsupported), ...over.unsupported])],
  };
}

function captureTime(packet: XmpPacket): string | undefined {
  const text = packet.text("exif:DateTimeOriginal") ?? packet.text("photoshop:DateCreated") ?? "";
  const [, day, time = "00:00", seconds = ":00"] =
    /^([12]\d{3}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?)?/.exec(text.trim()) ?? [];
  const captured = `${day}T${time}${seconds}`;
  return new Date(`${captured}Z`).toJSON()?.startsWith(captured) ? captured : undefined;
}
