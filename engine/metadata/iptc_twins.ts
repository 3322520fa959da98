// IPTC-IIM is the older form of IPTC's fields, and many newsrooms' systems read no other. Each dataset here has a twin in XMP.
import { Buffer } from "node:buffer";
import type { IptcDatasets } from "./iptc.ts";
import type { Property } from "./xmp/namespaces.ts";
import type { XmpPacket } from "./xmp/packet.ts";

type Twin = [dataset: number, property: Property, kind?: "Alt" | "Bag" | "Seq"];

const TWINS: Twin[] = [
  [5, "dc:title", "Alt"],
  [10, "photoshop:Urgency"],
  [15, "photoshop:Category"],
  [20, "photoshop:SupplementalCategories", "Bag"],
  [25, "dc:subject", "Bag"],
  [40, "photoshop:Instructions"],
  [80, "dc:creator", "Seq"],
  [85, "photoshop:AuthorsPosition"],
  [90, "photoshop:City"],
  [92, "Iptc4xmpCore:Location"],
  [95, "photoshop:State"],
  [100, "Iptc4xmpCore:CountryCode"],
  [101, "photoshop:Country"],
  [103, "photoshop:TransmissionReference"],
  [105, "photoshop:Headline"],
  [110, "photoshop:Credit"],
  [115, "photoshop:Source"],
  [116, "dc:rights", "Alt"],
  [120, "dc:description", "Alt"],
  [122, "photoshop:CaptionWriter"],
];
const [VERSION, DATE, TIME] = [0, 55, 60];
/** The old picture's program, thumbnail, colour layout and shape. */
const STALE_DATASETS = [65, 70, 125, 130, 131];
const MAX_DATASET_BYTES = 0x7fff;
const XMP_DATE = /^(\d{4}(?:-\d\d){0,2})(?:T(\d\d:\d\d)(:\d\d)?[.\d]*(Z|[+-]\d\d:\d\d)?)?/;
/** The shortest length at which the standard cuts a text of several words. */
const SHORTEST_LIMIT = 32;

/** Gives the packet each value that only the IIM has. */
export function adoptIptc(packet: XmpPacket, datasets: IptcDatasets): void {
  for (const twin of TWINS) {
    const [dataset, property] = twin;
    if (datasets.has(dataset) && packet.get(property) === undefined) setTwin(packet, twin, [...datasets.get(dataset)!]);
  }
}

/**
 * Gives the packet each value of the IIM that is not merely its own in the form that IIM allows. That is right where
 * the digest shows that a program changed the IIM alone, as the Metadata Working Group advises.
 */
export function preferIptc(packet: XmpPacket, datasets: IptcDatasets): void {
  for (const twin of TWINS) {
    const [dataset, property] = twin;
    const own = packet.list(property) ?? [];
    const texts = [...datasets.get(dataset) ?? []].map((text) => own.find((it) => isIptcFormOf(text, it)) ?? text);
    if (texts.some((text) => !own.includes(text)) || (texts.length > 0 && texts.length < own.length)) {
      setTwin(packet, twin, texts);
    }
  }
}

/** IIM cuts long texts, and an old block has a question mark, or another encoding's letter, for each that is not ASCII. */
function isIptcFormOf(text: string, original: string): boolean {
  const [short, long] = [text, original].map((it) => it.replace(/\P{ASCII}/gu, "?").trim());
  return short === long || (Buffer.byteLength(text) >= SHORTEST_LIMIT - 2 && long.startsWith(short));
}

function setTwin(packet: XmpPacket, [, property, kind]: Twin, texts: string[]): void {
  if (kind === "Alt") packet.setDefaultText(property, texts[0]);
  else if (kind) packet.setList(property, kind, texts);
  else packet.set(property, texts[0]);
}

/** An IIM block that says what the packet does, with those of `others` that have no twin. Nothing, if it would be empty. */
export function iptcBlock(packet: XmpPacket, others: IptcDatasets): Uint8Array | undefined {
  const datasets = new Map([...others].map(([dataset, texts]) => [dataset, [...texts]]));
  for (const dataset of [VERSION, DATE, TIME, ...STALE_DATASETS]) datasets.delete(dataset);
  for (const [dataset, property] of TWINS) datasets.set(dataset, packet.list(property) ?? []);
  const [, day, time, seconds = ":00", zone] = XMP_DATE.exec(packet.text("photoshop:DateCreated") ?? "") ?? [];
  // An unknown month or day is "00".
  if (day) datasets.set(DATE, [day.replaceAll("-", "").padEnd(8, "0")]);
  // IIM has no time without a zone.
  if (time && zone) datasets.set(TIME, [(time + seconds + zone.replace("Z", "+0000")).replaceAll(":", "")]);

  const texts = [...datasets].sort(([a], [b]) => a - b)
    .flatMap(([dataset, items]) => items.filter(Boolean).map((text) => record(2, dataset, text)));
  if (texts.length === 0) return undefined;
  const saysUtf8 = [record(1, VERSION, "\0\x04"), record(1, 90, "\x1b%G")];
  return Buffer.concat([...saysUtf8, record(2, VERSION, "\0\x04"), ...texts]);
}

/** The standard's short limits are not applied: readers take longer texts, and a cut credit is a wrong one. */
function record(number: number, dataset: number, text: string): Uint8Array {
  const room = Buffer.alloc(5 + Math.min(Buffer.byteLength(text), MAX_DATASET_BYTES));
  const length = room.write(text, 5);
  room.set([0x1c, number, dataset, length >> 8, length]);
  return room.subarray(0, 5 + length);
}
