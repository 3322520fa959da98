import { basename, dirname, extname } from "node:path";

/** What a template can say about a photo. */
export interface TemplateValues {
  path: string;
  /** Its place in the batch, from 1. */
  seq: number;
  captured?: string;
  camera?: string;
  lens?: string;
  iso?: number;
  rating?: number;
  title?: string;
  creator?: string;
}

/** Gives the folders and then the name, each one safe on Windows and macOS and none of them `..`. */
export type Template = (photo: TemplateValues) => string[];

export const TOKENS: Readonly<Record<string, string>> = {
  "{name}": "The file's name without its extension",
  "{num}": "The last digits in that name",
  "{seq}": "The photo's place in the batch, from 1, in capture order",
  "{seq:N}": "The same, padded with zeros to N digits",
  "{date}": "The capture date as 2026-01-14, with 00 for an unknown month or day; today if there is none",
  "{date:FORMAT}": "The same with %Y %y %m %d %H %M %S %j, and %B %b for the month's English name",
  "{folder}": "The name of the file's folder",
  "{camera}": "The camera model",
  "{lens}": "The lens",
  "{iso}": "The ISO speed",
  "{rating}": "The stars, 0 to 5",
  "{title}": "The title",
  "{creator}": "The creator",
  "{ext}": "The original's extension, without the dot",
};

/** Leaves room for a number, an extension and `.xmp` within the usual 255. */
const MAX_NAME_BYTES = 230;
const MONTHS = "January February March April May June July August September October November December".split(" ");

type TemplatePiece = (photo: TemplateValues) => string;

const ownName: TemplatePiece = ({ path }) => basename(path, extname(path));
const PLAIN = new Map<string, (photo: TemplateValues) => string | number | undefined>(Object.entries({
  name: ownName,
  num: (photo: TemplateValues) => ownName(photo).match(/\d+/g)?.at(-1),
  folder: ({ path }: TemplateValues) => basename(dirname(path)),
  camera: ({ camera }: TemplateValues) => camera,
  lens: ({ lens }: TemplateValues) => lens,
  iso: ({ iso }: TemplateValues) => iso,
  rating: ({ rating }: TemplateValues) => rating ?? 0,
  title: ({ title }: TemplateValues) => title,
  creator: ({ creator }: TemplateValues) => creator,
  ext: ({ path }: TemplateValues) => extname(path).slice(1),
}));

const DATE_CODES: Record<string, (time: string) => string> = {
  Y: (time) => time.slice(0, 4),
  y: (time) => time.slice(2, 4),
  m: (time) => time.slice(5, 7),
  d: (time) => time.slice(8, 10),
  H: (time) => time.slice(11, 13),
  M: (time) => time.slice(14, 16),
  S: (time) => time.slice(17, 19),
  j: (time) => `${(Date.parse(time.slice(0, 10)) - Date.parse(time.slice(0, 4))) / 864e5 + 1 || 0}`.padStart(3, "0"),
  B: (time) => MONTHS[Number(time.slice(5, 7)) - 1] ?? "Unknown",
  b: (time) => DATE_CODES.B(time).slice(0, 3),
  "%": () => "%",
};

/** Checks a template once. Only the template's own slashes make folders; those in a photo's values never do. */
export function parseTemplate(text: string): Template {
  const segments = text.split(/[/\\]/);
  if (segments[0] === "" || /^[a-z]:$/i.test(segments[0]) || segments.some((segment) => segment.trim() === "..")) {
    throw new Error(`The template "${text}" must stay inside its folder: it cannot be empty, absolute or hold "..".`);
  }
  const parts = text.split(/(\{[^{}]*\})/).map((piece, index): TemplatePiece => {
    if (index % 2) return parseToken(piece);
    if (/[{}]/.test(piece)) throw new Error(`The template "${text}" has a brace without its partner.`);
    return () => piece;
  });
  return (photo) => parts.map((part) => part(photo)).join("").split(/[/\\]/).map(safeName);
}

/** A template for a file: its last part is a name without the extension, and never empty. */
export function parseNaming(text: string, { folders }: { folders: boolean }): Template {
  // The extension is added in any case, so one that is spelt out must not come twice.
  const template = parseTemplate(text.replace(/(?<=.)\.\{ext\}$/, ""));
  if (!folders && /[/\\]/.test(text)) {
    throw new Error(`The template "${text}" names a file, so it cannot hold a slash.`);
  }
  return (photo) => {
    const names = template(photo);
    const name = names.pop() || safeName(ownName(photo)) || "photo";
    return [...names.filter(Boolean), name];
  };
}

/** Drops an extension that a template or a typed name ends in, if it is the one that will be added. */
export function withoutExtension(name: string, sameType: (extension: string) => boolean): string {
  const extension = extname(name);
  return extension && sameType(extension.slice(1).toLowerCase()) ? basename(name, extension) : name;
}

function parseToken(token: string): TemplatePiece {
  const [, name, argument] = /^\{([^:]*)(?::(.*))?\}$/s.exec(token)!;
  const plain = PLAIN.get(name);
  if (plain && argument === undefined) return (photo) => String(plain(photo) ?? "").replace(/[/\\]/g, "-");
  if (name === "seq" && /^[1-9]$/.test(argument ?? "1")) {
    return ({ seq }) => `${seq}`.padStart(Number(argument ?? 1), "0");
  }
  if (name === "date" && argument !== "") return parseDate(argument ?? "%Y-%m-%d");
  throw new Error(`Unknown token ${token}. The tokens are ${Object.keys(TOKENS).join(" ")}.`);
}

function parseDate(format: string): TemplatePiece {
  const unknown = format.match(/%.?/gs)?.find((code) => !(code.slice(1) in DATE_CODES));
  if (unknown || !format.includes("%")) {
    const codes = Object.keys(DATE_CODES).map((code) => `%${code}`).join(" ");
    throw new Error(`Unknown date code "${unknown ?? format}". The codes are ${codes}, as in {date:%Y%m%d}.`);
  }
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  return ({ captured = now }) => {
    const time = captured + "0000-00-00T00:00:00".slice(captured.length);
    return format.replace(/%(.)/g, (_, code) => DATE_CODES[code](time));
  };
}

function safeName(text: string): string {
  const allowed = text.toWellFormed().normalize("NFC").replace(/[<>:"|?*\p{Cc}]/gu, "_").replace(/^[\s.]+/, "");
  const { read } = new TextEncoder().encodeInto(allowed, new Uint8Array(MAX_NAME_BYTES));
  const name = allowed.slice(0, read).replace(/[\s.]+$/, "");
  return /^(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)/i.test(name) ? `_${name}` : name;
}
