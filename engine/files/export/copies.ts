// The two formats that keep a photo's own data: `original` and `dng`.
import { hiddenFromLightroom } from "../../develop/adobe/write_settings.ts";
import { userOrientation } from "../../develop/settings.ts";
import { CREDIT_TAGS, IPTC_TAGS } from "../../image/header/iptc.ts";
import { combineOrientations } from "../../image/orientation.ts";
import type { StatedFields } from "../../metadata/description.ts";
import type { PhotoFile } from "../photo_file.ts";
import { blankCopy, copyPool } from "./blank_copy.ts";
import { dngPacket, exifPolicy, type ExportValues, sidecarPacket } from "./export_metadata.ts";

export interface FileContent {
  content: Uint8Array | { copyOf: string };
  /** The sidecar that goes with it. */
  xmp?: Uint8Array;
  warnings?: string[];
}

/** The photo's file, and a sidecar with its metadata and edits. */
export async function originalOf(
  source: PhotoFile,
  stated: ExportValues,
  removeLocation: boolean,
): Promise<FileContent> {
  const { removal } = exifPolicy(source, stated, removeLocation);
  const packet = sidecarPacket(source, stated, removeLocation);
  const { bytes, warning } = await blankCopy(source.path, removal);
  return {
    content: bytes ?? { copyOf: source.path },
    xmp: new TextEncoder().encode(packet.toString()),
    warnings: [warning ?? [], hiddenFromLightroom(packet, source.info) ?? []].flat(),
  };
}

/** A raw as a DNG, with its metadata and edits inside. */
export async function dngOf(
  source: PhotoFile,
  stated: ExportValues,
  removeLocation: boolean,
): Promise<FileContent> {
  const { path, info } = source;
  if (!info.raw) throw new Error("Only a raw can be exported as dng. Use tiff or original.");
  const packet = dngPacket(source, stated, removeLocation);
  const policy = { ...exifPolicy(source, stated, removeLocation), metadata: "all", colorSpace: "camera" } as const;
  const content = await copyPool.run("makeDng", path, info, policy, {
    xmp: packet.embeddable(),
    orientation: combineOrientations(info.orientation, userOrientation(stated.settings)),
    texts: changedTexts(source, stated),
  });
  return { content, warnings: [hiddenFromLightroom(packet, info) ?? []].flat() };
}

/** The tags that would otherwise go on saying what the user has changed. The XMP has all that the IPTC did. */
function changedTexts({ embedded }: PhotoFile, { fields, keywords = [] }: ExportValues): Map<number, string> {
  const changed = (Object.keys(embedded.fields) as (keyof StatedFields)[])
    .filter((name) => typeof fields[name] === "string" && fields[name] !== embedded.fields[name]);
  const texts = new Map<number, string>();
  for (const name of Object.keys(CREDIT_TAGS) as (keyof typeof CREDIT_TAGS)[]) {
    if (changed.includes(name)) texts.set(CREDIT_TAGS[name], fields[name]!);
  }
  const lostKeyword = embedded.keywords?.some((path) => !keywords.some((it) => it.at(-1) === path.at(-1)));
  if (changed.length > 0 || lostKeyword) texts.set(IPTC_TAGS.alone, "").set(IPTC_TAGS.resources, "");
  return texts;
}
