// IPTC-IIM is the older form of IPTC's fields, and many newsrooms' systems read no other. Each dataset here has a twin in XMP.
import { Buffer } from "node:buffer";
import type { IptcDatasets } from "../iptc.ts";
import type { Property, XmpPacket } from "../xmp/packet.ts";

const TWINS: [dataset: number, property: Property, kind?: "Alt" | "Bag" | "Seq"][] = [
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
const XMP_DATE = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)(:\d\d)?[.\d]*(Z|[+-]\d\d:\d\d)?)?/;

/** Gives the packet each value that only the IIM has. */
export function adoptIptc(packet: XmpPacket, datasets: IptcDatasets): void {
  for (const [dataset, property, kind] of TWINS) {
    const texts = [...datasets.get(dataset) ?? []];
    if (texts.length === 0 || packet.get(property) !== undefined) continue;
    if (kind === "Alt") packet.setDefaultText(property, texts[0]);
    else if (kind) packet.setList(property, kind, texts);
    else packet.set(property, texts[0]);
  }
}

/** An IIM block that says what the packet does, with those of `others` that have no twin. Nothing, if it would be empty. */
export function iptcBlock(packet: XmpPacket, others: IptcDatasets): Uint8Array | undefined {
  const datasets = new Map([...others].map(([dataset, texts]) => [dataset, [...texts]]));
  for (const dataset of [VERSION, DATE, TIME, ...STALE_DATASETS]) datasets.delete(dataset);
  for (const [dataset, property] of TWINS) datasets.set(dataset, packet.list(property) ?? []);
  const [, day, time, seconds = ":00", zone] = XMP_DATE.exec(packet.text("photoshop:DateCreated") ?? "") ?? [];
  if (day) datasets.set(DATE, [day.replaceAll("-", "")]);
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
