import type { Darkroom } from "../../develop/darkroom.ts";
import type { Mattes } from "../../develop/mattes.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import type { PhotoFile } from "../photo_file.ts";
import { dngOf, type FileContent, originalOf } from "./copies.ts";
import { type ExportValues, renderedMetadata } from "./export_metadata.ts";

interface Product extends FileContent {
  width: number;
  height: number;
}

/** The content of one exported file, in any format. */
export async function produceFile(
  darkroom: Darkroom,
  source: PhotoFile,
  stated: ExportValues,
  options: OutputOptions,
  mattes?: Mattes,
): Promise<Product> {
  const { path, info: { width, height } } = source;
  if (options.format === "original" || options.format === "dng") {
    const copyOf = options.format === "dng" ? dngOf : originalOf;
    return { ...await copyOf(source, stated, options.removeLocation), width, height };
  }
  const metadata = renderedMetadata(source, stated, options);
  const made = await darkroom.export({ path, settings: stated.settings, mattes }, options, metadata);
  return { content: made.bytes, width: made.width, height: made.height, warnings: made.warnings };
}
