// What Lightroom's export cannot be told to do is done afterwards by our engine, on a 16-bit TIFF from Lightroom.
import type { ExportedFile } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Darkroom } from "../../engine/develop/darkroom.ts";
import { type OutputOptions, SIZE_OPTIONS } from "../../engine/develop/output_options.ts";
import type { Rect } from "../../engine/develop/setting_values.ts";
import type { Settings } from "../../engine/develop/settings.ts";
import { reasonOf } from "../../engine/files/disk.ts";
import { extensionFor } from "../../engine/files/export/extensions.ts";
import { produceFile } from "../../engine/files/export/produce_file.ts";
import { FolderNames } from "../../engine/files/folder_names.ts";
import { readPhotoFile } from "../../engine/files/photo_file.ts";

/**
 * The options for the file that Lightroom makes first, with nothing lost. It has its final size and sharpening, unless
 * it is yet to be cropped.
 */
export function intermediateOptions(options: OutputOptions, toBeCropped: boolean): OutputOptions {
  const watermark = options.watermark?.preset ? options.watermark : undefined;
  const metadata = options.metadata === "none" ? "copyright" : options.metadata;
  const lossless = { format: "tiff", bitDepth: 16, colorSpace: "proPhoto", limitKb: undefined } as const;
  return { ...toBeCropped ? atOwnSize(options) : options, ...lossless, watermark, metadata };
}

function atOwnSize(options: OutputOptions): OutputOptions {
  const noSize = Object.fromEntries(SIZE_OPTIONS.map((name) => [name, undefined]));
  return { ...options, ...noSize, longEdge: 0, sharpen: "none" };
}

/** Turns Lightroom's TIFF into the file that was asked for, beside it. `frame` is the part to keep. */
export async function finishExport(
  darkroom: Darkroom,
  made: ExportedFile,
  options: OutputOptions,
  frame?: Rect,
): Promise<ExportedFile | Skipped> {
  const watermark = options.watermark?.preset ? undefined : options.watermark;
  const finishing = { ...frame ? options : atOwnSize(options), watermark };
  const settings: Settings = frame ? { "crop.rect": frame } : {};
  try {
    const source = await readPhotoFile(made.file, new FolderNames());
    const { fields, keywords } = source.metadata;
    const { content, width, height } = await produceFile(darkroom, source, { fields, keywords, settings }, finishing);
    const file = `${made.file}.finished${extensionFor(options.format, made.file)}`;
    await Deno.writeFile(file, content as Uint8Array);
    await Deno.remove(made.file);
    return { ...made, file, width, height };
  } catch (error) {
    return { id: made.id, reason: reasonOf(error) };
  }
}
