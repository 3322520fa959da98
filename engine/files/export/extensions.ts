import { extname } from "node:path";
import type { OutputOptions } from "../../develop/output_options.ts";
import { extensionOf, isVideoName } from "../../image/file_names.ts";

type Format = OutputOptions["format"];

/** The first extension of each format is the one that we give a file. */
const EXTENSIONS: Partial<Record<Format, string[]>> = {
  jpeg: ["jpg", "jpeg"],
  png: ["png"],
  tiff: ["tif", "tiff"],
  webp: ["webp"],
  avif: ["avif"],
  dng: ["dng"],
};

/** The extension, with its dot, of a photo exported in this format. */
export function extensionFor(format: Format, original: string): string {
  return format === "original" ? extname(original) : `.${EXTENSIONS[format]![0]}`;
}

export function suitsFormat(extension: string, format: Format, original: string): boolean {
  return (EXTENSIONS[format] ?? [extensionOf(original)]).includes(extension);
}

/** The format that a path's extension asks for. Refuses a path whose name would belie its content. */
export function formatOfPath(path: string, asked: Format | undefined, original: string): Format {
  const extension = extensionOf(path);
  if (isVideoName(original)) {
    if (extension === extensionOf(original)) return asked ?? "jpeg";
    throw new Error(`A video is exported as it is, so ${path} should end in ${extname(original)}.`);
  }
  const format = asked ?? (Object.keys(EXTENSIONS) as Format[]).find((it) => suitsFormat(extension, it, original));
  if (!format) {
    const known = Object.values(EXTENSIONS).flat().map((it) => `.${it}`).join(", ");
    throw new Error(`The extension of ${path} gives the format, and must be one of ${known}.`);
  }
  if (suitsFormat(extension, format, original)) return format;
  throw new Error(`${path} does not suit format ${format}: it should end in ${extensionFor(format, original)}.`);
}
