// What Lightroom's export cannot be told to do is done afterwards by our engine, on a 16-bit TIFF from Lightroom.
import type { ExportedFile } from "../engine/catalog/parts.ts";
import type { Skipped } from "../engine/catalog/plan.ts";
import { Darkroom } from "../engine/develop/darkroom.ts";
import { checkOutput, type OutputOptions } from "../engine/develop/output_options.ts";
import { reasonOf } from "../engine/files/disk.ts";
import { extensionFor } from "../engine/files/export/extensions.ts";
import { produceFile } from "../engine/files/export/produce_file.ts";
import { FolderNames } from "../engine/files/folder_names.ts";
import { readPhotoFile } from "../engine/files/photo_file.ts";

/** The options for the file that Lightroom makes first: at its final size, sharpened, and with nothing lost. */
export function intermediateOptions(options: OutputOptions): OutputOptions {
  const watermark = options.watermark?.preset ? options.watermark : undefined;
  const metadata = options.metadata === "none" ? "copyright" : options.metadata;
  return { ...options, format: "tiff", bitDepth: 16, colorSpace: "proPhoto", limitKb: undefined, watermark, metadata };
}

/** Turns Lightroom's TIFF into the file that was asked for, beside it. */
export async function finishExport(
  darkroom: Darkroom,
  made: ExportedFile,
  options: OutputOptions,
): Promise<ExportedFile | Skipped> {
  const { format, quality, limitKb, ppi, colorSpace, bitDepth, metadata, removeLocation } = options;
  const watermark = options.watermark?.preset ? undefined : options.watermark;
  const encoding = { format, quality, limitKb, ppi, colorSpace, bitDepth, metadata, removeLocation };
  try {
    const source = await readPhotoFile(made.file, new FolderNames());
    const { fields, keywords } = source.metadata;
    const finishing = checkOutput({ ...encoding, watermark, longEdge: 0 });
    const { content, width, height } = await produceFile(
      darkroom,
      source,
      { fields, keywords, settings: {} },
      finishing,
    );
    const file = `${made.file}.finished${extensionFor(format, made.file)}`;
    await Deno.writeFile(file, content as Uint8Array);
    await Deno.remove(made.file);
    return { ...made, file, width, height };
  } catch (error) {
    return { id: made.id, reason: reasonOf(error) };
  }
}
