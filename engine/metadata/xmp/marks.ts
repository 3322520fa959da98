// Ratings, flags and colour labels. Each program has its own properties for them, and leaves the others' as they were.
import { attempt } from "../../image/attempt.ts";
import { COLOURS, type Flag, type Label } from "../description.ts";
import type { Property } from "./namespaces.ts";
import type { XmpPacket } from "./packet.ts";

/** What one property's text means. It is given in lower case. */
type Spellings<Mark> = Partial<Record<Property, (text: string) => Mark | undefined>>;

/** Lightroom writes a label's text in the user's language. Each list is in the order of `COLOURS`. */
const COLOUR_NAMES = [
  COLOURS,
  ["rot", "gelb", "grün", "blau", "lila"],
  ["rouge", "jaune", "vert", "bleu", "violet"],
  ["rojo", "amarillo", "verde", "azul", "púrpura"],
  ["rosso", "giallo", "verde", "blu", "viola"],
  ["vermelho", "amarelo", "verde", "azul", "roxo"],
  ["rood", "geel", "groen", "blauw", "paars"],
  ["röd", "gul", "grön", "blå", "lila"],
];
/** digiKam's numbers. Its "pending", and its orange, grey, black and white, have no counterpart here. */
const DIGIKAM_FLAGS = { none: "0", reject: "1", pick: "3" };
const DIGIKAM_LABELS = { none: "0", red: "1", yellow: "3", green: "4", blue: "5", purple: "6" };
/** What Windows writes for 0 to 5 stars. */
const PERCENTS = [0, 1, 25, 50, 75, 99];

/** The colour that Lightroom means by a label's text, given in lower case. */
export const colourNamed = (text: string): Label | undefined =>
  COLOUR_NAMES.map((names: readonly string[]) => COLOURS[names.indexOf(text)]).find(Boolean);
const markOf = <Mark extends string>(codes: Record<Mark, string>, text: string): Mark | undefined =>
  (Object.keys(codes) as Mark[]).find((mark) => codes[mark] === text);

const FLAG_SPELLINGS: Spellings<Flag> = {
  // Bridge and darktable mark a reject with a rating of -1.
  "xmp:Rating": (text) => Math.round(Number(text)) === -1 ? "reject" : undefined,
  "xmpDM:pick": (text) => Number(text) > 0 ? "pick" : Number(text) < 0 ? "reject" : "none",
  "xmpDM:good": (text) => text === "true" ? "pick" : text === "false" ? "reject" : undefined,
  "digiKam:PickLabel": (text) => markOf(DIGIKAM_FLAGS, text) ?? "none",
};

const LABEL_SPELLINGS: Spellings<Label> = {
  "xmp:Label": (text) => colourNamed(text) ?? "none",
  "photoshop:LabelColor": colourNamed,
  "digiKam:ColorLabel": (text) => markOf(DIGIKAM_LABELS, text) ?? "none",
  // A list, of which we take the first.
  "darktable:colorlabels": (text) => COLOURS[parseInt(text)] ?? "none",
};

export const readFlag = (packet: XmpPacket): Flag | undefined => readMark(packet, FLAG_SPELLINGS);
export const readLabel = (packet: XmpPacket): Label | undefined => readMark(packet, LABEL_SPELLINGS);

export function starsOfPercent(percent = NaN): number {
  return percent > 0 ? Math.round(percent / 25) + 1 : percent;
}

/**
 * Where the properties disagree, the one that has changed since we saved is the newest. `lighthand:Marks` notes what
 * each meant then. Without that note they all count as having been "none", so a mark wins over the lack of one.
 */
function readMark<Mark extends string>(packet: XmpPacket, spellings: Spellings<Mark>): Mark | "none" | undefined {
  const saved = savedMarks(packet);
  const marks = marksIn(packet, spellings);
  const changed = marks.find(([property, mark = "none"]) => mark !== (saved[property] ?? "none"));
  if (changed) return changed[1] ?? "none";
  const stated = marks.flatMap(([, mark]) => mark ?? []);
  return stated.find((mark) => mark !== "none") ?? stated[0];
}

/** The properties that the packet has, each with its meaning. */
function marksIn<Mark>(packet: XmpPacket, spellings: Spellings<Mark>): [Property, Mark | undefined][] {
  return (Object.keys(spellings) as Property[]).flatMap((property) => {
    const text = packet.text(property)?.normalize().trim().toLowerCase();
    return text === undefined ? [] : [[property, spellings[property]!(text)]];
  });
}

function savedMarks(packet: XmpPacket): Partial<Record<Property, string>> {
  return attempt(() => JSON.parse(packet.text("lighthand:Marks") ?? "{}")) ?? {};
}

/** Call after writing the properties of these spellings. */
function noteMarks(packet: XmpPacket, spellings: Spellings<string>): void {
  const others = Object.entries(savedMarks(packet)).filter(([property]) => !(property in spellings));
  const marks = [...others, ...marksIn(packet, spellings).filter(([, mark = "none"]) => mark !== "none")];
  if (marks.length === 0) packet.remove("lighthand:Marks");
  else packet.set("lighthand:Marks", JSON.stringify(Object.fromEntries(marks)));
}

const usedBy = (packet: XmpPacket, program: "digiKam" | "darktable"): boolean =>
  Object.keys(packet.all(program)).length > 0;

/** Rating and flag are written together, since some programs keep both in one property. */
export function writeRatingAndFlag(packet: XmpPacket, rating: number, flag: Flag, overrulesFlag: boolean): void {
  const flagChanges = (readFlag(packet) ?? "none") !== flag;
  const asMinusOne = flag === "reject" && rating === 0 && usedBy(packet, "darktable");
  packet.set("xmp:Rating", `${asMinusOne ? -1 : rating}`);
  if (packet.get("MicrosoftPhoto:Rating") !== undefined) packet.set("MicrosoftPhoto:Rating", `${PERCENTS[rating]}`);
  if (flag !== "none" || flagChanges || overrulesFlag) {
    packet.set("xmpDM:pick", { pick: "1", reject: "-1", none: "0" }[flag]);
  }
  if (flag === "none") packet.remove("xmpDM:good");
  else packet.set("xmpDM:good", flag === "pick" ? "True" : "False");
  // digiKam's "pending" stays for as long as we have no flag.
  if (usedBy(packet, "digiKam") && (flag !== "none" || flagChanges)) {
    packet.set("digiKam:PickLabel", DIGIKAM_FLAGS[flag]);
  }
  noteMarks(packet, FLAG_SPELLINGS);
}

export function writeLabel(packet: XmpPacket, label: Label): void {
  packet.remove("photoshop:LabelColor");
  packet.set("xmp:Label", label === "none" ? "" : label[0].toUpperCase() + label.slice(1));
  if (usedBy(packet, "digiKam")) packet.set("digiKam:ColorLabel", DIGIKAM_LABELS[label]);
  if (usedBy(packet, "darktable")) {
    packet.setList("darktable:colorlabels", "Seq", label === "none" ? [] : [`${COLOURS.indexOf(label)}`]);
  }
  noteMarks(packet, LABEL_SPELLINGS);
}

/** A label that has no colour here, such as "To Print". */
export function unknownLabel(packet: XmpPacket): string | undefined {
  if (readLabel(packet) !== "none") return undefined;
  const digiKams = { 2: "Orange", 7: "Gray", 8: "Black", 9: "White" }[Number(packet.text("digiKam:ColorLabel"))];
  return packet.text("xmp:Label")?.trim() || digiKams;
}
