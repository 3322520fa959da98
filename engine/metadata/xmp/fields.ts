import type { Property, XmpPacket } from "./packet.ts";

const COLOURS = ["red", "yellow", "green", "blue", "purple"] as const;

/** Each text's property, and whether that is plain, a language alternative or a list. */
const TEXTS = {
  title: ["dc:title", "Alt"],
  caption: ["dc:description", "Alt"],
  altText: ["Iptc4xmpCore:AltTextAccessibility", "Alt"],
  creator: ["dc:creator", "Seq"],
  copyright: ["dc:rights", "Alt"],
  location: ["Iptc4xmpCore:Location"],
  city: ["photoshop:City"],
  state: ["photoshop:State"],
  country: ["photoshop:Country"],
} satisfies Record<string, [Property, ("Alt" | "Seq")?]>;

type TextName = keyof typeof TEXTS;
type Position = { latitude: number; longitude: number };

/** What a packet says about a photo. A field is absent if the packet is silent, and empty if it says "none". */
export type XmpFields = Partial<
  Record<TextName, string> & {
    rating: number;
    flag: "pick" | "reject" | "none";
    label: (typeof COLOURS)[number] | "none";
    gps: Position | null;
  }
>;

/** The fields, and the properties whose values make no sense to us. */
export function readFields(packet: XmpPacket): { fields: XmpFields; unsupported: string[] } {
  const fields: XmpFields = {};
  const unsupported: string[] = [];
  for (const [field, [property]] of Object.entries(TEXTS)) {
    const text = packet.text(property);
    if (text !== undefined) fields[field as TextName] = text;
  }

  const [rating, pick, good, label, colour] =
    (["xmp:Rating", "xmpDM:pick", "xmpDM:good", "xmp:Label", "photoshop:LabelColor"] as const)
      .map((property) => packet.text(property)?.trim().toLowerCase());
  const stars = Math.round(Number(rating));
  if (stars >= -1 && stars <= 5) fields.rating = Math.max(0, stars);
  else if (rating !== undefined) unsupported.push(`Rating "${rating.slice(0, 40)}"`);
  // Bridge and darktable mark a reject with a rating of -1.
  if (stars === -1 || pick === "-1" || (!pick && good === "false")) fields.flag = "reject";
  else if (pick !== undefined || good) fields.flag = Number(pick) > 0 || (!pick && good === "true") ? "pick" : "none";

  const known = COLOURS.find((name) => name === label) ?? COLOURS.find((name) => name === colour);
  if (known || label !== undefined) fields.label = known ?? "none";
  if (label && !known) unsupported.push(`Label "${packet.text("xmp:Label")!.slice(0, 40)}"`);

  const [north, east] = [packet.text("exif:GPSLatitude")?.trim(), packet.text("exif:GPSLongitude")?.trim()];
  const [latitude, longitude] = [readDegrees(north), readDegrees(east)];
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) fields.gps = { latitude, longitude };
  else if (north === "" && east === "") fields.gps = null;
  else if (north || east) unsupported.push("GPS position");
  return { fields, unsupported };
}

/**
 * Writes the fields that the packet does not already give, so a value that we only half understand, such as a custom
 * label, stays until it is changed. An empty field is spelt out only where it must overrule an `inherited` one.
 */
export function writeFields(packet: XmpPacket, fields: XmpFields, inherited: XmpFields = {}): void {
  const differs = (field: keyof XmpFields, empty: unknown): boolean => {
    const [wanted, stated] = [fields[field], before[field]];
    if (wanted === undefined) return false;
    if (stated === undefined) return wanted !== empty || (inherited[field] ?? empty) !== empty;
    return field === "gps" ? !samePosition(fields.gps, before.gps) : wanted !== stated;
  };
  const before = readFields(packet).fields;

  for (const [field, [property, kind]] of Object.entries(TEXTS) as [TextName, [Property, string?]][]) {
    if (!differs(field, "")) continue;
    const text = fields[field]!;
    if (!text) packet.remove(property);
    if (!text && !inherited[field]) continue;
    if (kind === "Alt") packet.setDefaultText(property, text);
    else if (kind === "Seq") packet.setList(property, "Seq", [text]);
    else packet.set(property, text);
  }
  if (differs("rating", 0) || differs("flag", "none")) {
    const { rating = 0, flag = "none" } = fields;
    packet.set("xmp:Rating", `${rating}`);
    if (flag !== "none" || before.flag || inherited.flag) {
      packet.set("xmpDM:pick", { pick: "1", reject: "-1", none: "0" }[flag]);
    }
    if (flag === "none") packet.remove("xmpDM:good");
    else packet.set("xmpDM:good", flag === "pick" ? "True" : "False");
  }
  if (differs("label", "none")) {
    const label = fields.label!;
    packet.remove("photoshop:LabelColor");
    packet.set("xmp:Label", label === "none" ? "" : label[0].toUpperCase() + label.slice(1));
  }
  if (differs("gps", null)) {
    const { gps } = fields;
    for (const name of ["Latitude", "Longitude", "Altitude", "AltitudeRef"]) packet.remove(`exif:GPS${name}`);
    if (!gps && !inherited.gps) return;
    packet.set("exif:GPSLatitude", gps ? showDegrees(gps.latitude, "NS") : "");
    packet.set("exif:GPSLongitude", gps ? showDegrees(gps.longitude, "EW") : "");
  }
}

/** Whether two positions are within about a centimetre, which is all that survives being written down. */
export function samePosition(a: Position | null | undefined, b: Position | null | undefined): boolean {
  if (!a || !b) return !a && !b;
  return Math.abs(a.latitude - b.latitude) < 1e-7 && Math.abs(a.longitude - b.longitude) < 1e-7;
}

/** `53,7.95N`, `53,7,57N` or a signed decimal; NaN for anything else. */
function readDegrees(text = ""): number {
  const [, degrees, minutes = 0, seconds = 0, side] = /^([\d.]+)(?:,([\d.]+))?(?:,([\d.]+))?\s*([NSEW])$/i.exec(text) ??
    [];
  if (!side) return text ? Number(text) : NaN;
  const value = Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600;
  return Number((/[SW]/i.test(side) ? -value : value).toFixed(8));
}

function showDegrees(value: number, sides: string): string {
  const minutes = Math.round(Math.abs(value) * 60e8) / 1e8;
  return `${Math.floor(minutes / 60)},${(minutes % 60).toFixed(8)}${sides[value < 0 ? 1 : 0]}`;
}
