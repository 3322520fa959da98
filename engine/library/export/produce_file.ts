import type { Darkroom } from "../../develop/darkroom.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import type { Settings } from "../../develop/settings.ts";
import { samePosition } from "../../metadata/xmp/position.ts";
import { type Statement, writeMetadata } from "../../develop/xmp/metadata.ts";
import { XmpPacket } from "../../metadata/xmp/packet.ts";
import type { PhotoFile } from "../photo_file.ts";
import { updatedPacket } from "../sidecars.ts";

export interface Product {
  content: Uint8Array | { copyOf: string };
  /** The sidecar that goes with it. */
  xmp?: Uint8Array;
  width: number;
  height: number;
}

/** The content of one exported file, in any format. */
export async function produceFile(
  darkroom: Darkroom,
  source: PhotoFile,
  statement: Statement & { settings: Settings },
  options: OutputOptions,
): Promise<Product> {
  const { path, info: { width, height } } = source;
  if (options.format === "original") {
    const xmp = new TextEncoder().encode(updatedPacket(source, source.sidecars.at(-1), statement).toString());
    return { content: { copyOf: path }, xmp, width, height };
  }
  if (options.format === "dng") {
    if (!source.info.raw) throw new Error("Only a raw can be exported as dng. Use tiff or original.");
    const { dngOf } = await import("./dng.ts");
    return { content: await dngOf(source, statement), width, height };
  }
  // The EXIF that the darkroom carries over must not give away a position that the user has since changed or cleared.
  const removeLocation = options.removeLocation || !samePosition(statement.fields.gps, source.info.gps);
  const xmp = renderedPacket(source, statement, options);
  const made = await darkroom.export({ path, settings: statement.settings }, { ...options, removeLocation }, {
    xmp,
    credits: statement.fields,
  });
  return { content: made.bytes, width: made.width, height: made.height };
}

/** A new packet, so nothing unknown leaks; and without settings, which are in the pixels now. */
function renderedPacket({ info }: PhotoFile, statement: Statement, options: OutputOptions): string | undefined {
  if (options.metadata === "none") return undefined;
  const { flag: _, gps, location, city, state, country, ...rest } = statement.fields;
  const packet = XmpPacket.empty();
  if (options.metadata === "copyright") {
    writeMetadata(packet, { fields: { creator: rest.creator, copyright: rest.copyright } }, info);
  } else {
    const place = options.removeLocation ? {} : { gps, location, city, state, country };
    writeMetadata(packet, { fields: { ...rest, ...place }, keywords: statement.keywords }, info);
    if (info.captured) packet.set("photoshop:DateCreated", info.captured + (info.utcOffset ?? ""));
  }
  packet.set("xmp:CreatorTool", "Lighthand");
  return packet.embeddable();
}
