import { Buffer } from "node:buffer";
import type { IptcFields } from "../file_info.ts";
import { legacyText, uint } from "./bytes.ts";
import { defined } from "./fields.ts";
import { type Exif, tagText } from "./tiff_directory.ts";

const DATASETS: Record<number, keyof IptcFields> = {
  5: "title",
  25: "keywords",
  80: "creator",
  90: "city",
  92: "location",
  95: "state",
  101: "country",
  116: "copyright",
  120: "caption",
};

/** The tags that say in EXIF what IPTC and XMP also say. */
export const CREDIT_TAGS = { caption: 0x10e, creator: 0x13b, copyright: 0x8298 };

/** What cameras write as every picture's description. */
const BOILERPLATE = /DIGITAL (STILL )?CAMERA|^SONY DSC$|^DCIM[\\/]|^<.*>$|^(default|dav|cof|sdr)$/;

/** The IPTC-IIM block among Photoshop's resources. */
export function iptcResource(resources: Uint8Array): Uint8Array {
  const [block, parts] = [Buffer.from(resources), [] as Uint8Array[]];
  for (let at = 0; (at = block.indexOf("8BIM\x04\x04", at, "latin1")) >= 0;) {
    const start = at + 10 + (block[at + 6] + 2 & ~1);
    parts.push(block.subarray(start, at = start + uint(block.subarray(start - 4, start))));
  }
  return Buffer.concat(parts);
}

function exifCredits({ main }: Exif): IptcFields {
  const [caption, creator, copyright] = Object.values(CREDIT_TAGS).map((tag) => tagText(main, tag));
  const stock = BOILERPLATE.test(caption ?? "") || [0x10f, 0x110].some((tag) => tagText(main, tag) === caption);
  return { caption: stock ? undefined : caption, creator, copyright };
}

/** The descriptive fields of an IPTC-IIM block, over EXIF's. */
export function iptcFields(block: Uint8Array = new Uint8Array(), exif?: Exif): IptcFields | undefined {
  const found: Partial<Record<keyof IptcFields, Set<string>>> = {};
  for (let at = 0; (at = block.indexOf(0x1c, at)) >= 0;) {
    const [record, dataset] = block.subarray(at + 1, at + 3);
    let length = uint(block.subarray(at + 3, at += 5));
    // With its top bit set, this is the length of the length.
    if (length > 0x7fff) length = uint(block.subarray(at, at += length & 0x7fff));
    const value = block.subarray(at, at += length);
    if (record !== 2 || !(dataset in DATASETS)) continue;
    const text = legacyText(value).replaceAll("\0", "").replace(/\r\n?/g, "\n").trim();
    if (text) (found[DATASETS[dataset]] ??= new Set()).add(text);
  }
  const fields: IptcFields = exif ? exifCredits(exif) : {};
  for (const [name, [...texts]] of Object.entries(found) as [keyof IptcFields, Set<string>][]) {
    if (name === "keywords") fields.keywords = texts;
    else fields[name] = name === "creator" ? texts.join("; ") : texts[0];
  }
  return Object.values(fields).some(Boolean) ? defined(fields) : undefined;
}
