import { type CaptureTime, mostExactTime, showCaptureTime } from "../capture_time.ts";
import type { StatedFields, TextField } from "../description.ts";
import { captureTime, statedFields, timesTaken } from "../precedence.ts";
import { CONTACT_PARTS, type ContactField, writeContact } from "./contact.ts";
import { unknownLabel, writeLabel, writeRatingAndFlag } from "./marks.ts";
import type { Property } from "./namespaces.ts";
import type { XmpPacket } from "./packet.ts";
import { readPosition, removePosition, samePosition, writePosition } from "./position.ts";

/** Where a text is saved: plainly, as a language alternative or as a list. An `alias` is an older name for it. */
interface TextProperty {
  property: Property;
  kind?: "Alt" | "Seq";
  alias?: Property;
}

const TEXTS = {
  title: { property: "dc:title", kind: "Alt" },
  caption: { property: "dc:description", kind: "Alt", alias: "tiff:ImageDescription" },
  altText: { property: "Iptc4xmpCore:AltTextAccessibility", kind: "Alt" },
  creator: { property: "dc:creator", kind: "Seq", alias: "tiff:Artist" },
  copyright: { property: "dc:rights", kind: "Alt", alias: "tiff:Copyright" },
  headline: { property: "photoshop:Headline" },
  extendedDescription: { property: "Iptc4xmpCore:ExtDescrAccessibility", kind: "Alt" },
  credit: { property: "photoshop:Credit" },
  source: { property: "photoshop:Source" },
  instructions: { property: "photoshop:Instructions" },
  usageTerms: { property: "xmpRights:UsageTerms", kind: "Alt" },
  copyrightUrl: { property: "xmpRights:WebStatement" },
  location: { property: "Iptc4xmpCore:Location" },
  city: { property: "photoshop:City" },
  state: { property: "photoshop:State" },
  country: { property: "photoshop:Country" },
} satisfies Record<Exclude<TextField, ContactField>, TextProperty>;

const MARKED = { copyrighted: "True", publicDomain: "False", "": "" };

/** The packet's properties whose values make no sense to us. */
export function unusableFields(packet: XmpPacket): string[] {
  const [rating, label, position] = [packet.text("xmp:Rating")?.trim(), unknownLabel(packet), readPosition(packet)];
  const fields = statedFields({ sidecars: [packet] });
  return [
    rating && fields.rating === undefined && `Rating "${rating.slice(0, 40)}"`,
    label && `Label "${label.slice(0, 40)}"`,
    position && !fields.gps && (position.latitude !== 0 || position.longitude !== 0) && "GPS position",
  ].filter((name): name is string => Boolean(name));
}

/**
 * Writes the fields that the packet does not already give, so a value that we only half understand, such as a custom
 * label, stays until it is changed. An empty field is spelt out only where it must overrule an `inherited` one.
 */
export function writeFields(packet: XmpPacket, fields: StatedFields, inherited: StatedFields = {}): void {
  const before = statedFields({ sidecars: [packet] });
  const differs = (field: keyof StatedFields, empty: unknown): boolean => {
    const [wanted, stated] = [fields[field], before[field]];
    if (wanted === undefined) return false;
    if (stated === undefined) return wanted !== empty || (inherited[field] ?? empty) !== empty;
    return field === "gps" ? !samePosition(fields.gps, before.gps) : wanted !== stated;
  };

  for (const field of Object.keys(TEXTS) as (keyof typeof TEXTS)[]) {
    if (differs(field, "")) writeText(packet, TEXTS[field], fields[field]!, Boolean(inherited[field]));
  }
  for (const field of Object.keys(CONTACT_PARTS) as ContactField[]) {
    if (differs(field, "")) writeContact(packet, field, fields[field] || (inherited[field] ? "" : undefined));
  }
  if (differs("copyrightStatus", "")) {
    writeText(
      packet,
      { property: "xmpRights:Marked" },
      MARKED[fields.copyrightStatus!],
      Boolean(inherited.copyrightStatus),
    );
  }
  if (differs("rating", 0) || differs("flag", "none")) {
    const { rating = before.rating ?? 0, flag = before.flag ?? "none" } = fields;
    writeRatingAndFlag(packet, rating, flag, inherited.flag !== undefined);
  }
  if (differs("label", "none")) writeLabel(packet, fields.label!);
  if (!differs("gps", null)) return;
  if (fields.gps || inherited.gps) writePosition(packet, fields.gps!);
  else removePosition(packet);
}

function writeText(packet: XmpPacket, { property, kind, alias }: TextProperty, text: string, overrules: boolean): void {
  if (alias) packet.remove(alias);
  if (!text) packet.remove(property);
  if (!text && !overrules) return;
  if (kind === "Alt") packet.setDefaultText(property, text);
  // A list is read with "; " between its items.
  else if (kind === "Seq") packet.setList(property, "Seq", text.split("; "));
  else packet.set(property, text);
}

/** Writes the capture time, unless the packet or, where that is silent, the file itself (`inherited`) gives it. */
export function writeCaptureTime(packet: XmpPacket, time: CaptureTime, inherited?: CaptureTime): void {
  const sources = { sidecars: [packet] };
  const present = mostExactTime([...timesTaken(sources), ...inherited ? [inherited] : []]) ?? captureTime(sources);
  if (present?.captured === time.captured && (time.utcOffset ?? present.utcOffset) === present.utcOffset) return;
  packet.set("exif:DateTimeOriginal", showCaptureTime(time));
  packet.set("photoshop:DateCreated", showCaptureTime(time));
}
