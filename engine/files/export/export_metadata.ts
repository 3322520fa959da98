// What each kind of export says about its photo: all that the photo's files say, under the catalog's present values.
import { readSettings } from "../../develop/adobe/camera_raw.ts";
import type { ExportMetadata } from "../../develop/export_picture.ts";
import type { OutputOptions } from "../../develop/output_options.ts";
import { FRAMING_GROUPS, groupOf, type Settings } from "../../develop/settings.ts";
import { attempt } from "../../image/attempt.ts";
import { readContainer } from "../../image/header/read_container.ts";
import { sameTime, showCaptureTime } from "../../metadata/capture_time.ts";
import { holdsForRendering, isAboutRights, isEdit } from "../../metadata/export/carried_properties.ts";
import type { ExifPolicy } from "../../metadata/export/export_exif.ts";
import { type IptcDatasets, readIptc } from "../../metadata/iptc.ts";
import { adoptIptc, iptcBlock } from "../../metadata/iptc_twins.ts";
import { removePrivateProperties } from "../../metadata/private/blank_xmp.ts";
import { PRIVATE_DATASETS } from "../../metadata/private/private_data.ts";
import { writeFields } from "../../metadata/xmp/fields.ts";
import { XmpPacket } from "../../metadata/xmp/packet.ts";
import { samePosition } from "../../metadata/xmp/position.ts";
import { loadSidecar, type PhotoFile } from "../photo_file.ts";
import { type StatedValues, writeMetadata } from "../photo_xmp.ts";
import { updatedPacket } from "../sidecars.ts";

export type ExportValues = StatedValues & { settings: Settings };

/** IIM's contact, which has no twin in XMP. */
const CONTACT_DATASET = 118;

/** What to take out of the photo's EXIF, and what to correct in it. */
export function exifPolicy(
  { info, embedded, metadata }: PhotoFile,
  { fields, time = metadata.time }: StatedValues,
  removeLocation: boolean,
): Omit<ExifPolicy, "metadata" | "colorSpace"> {
  // The file must not give away a position that the user has since changed or cleared.
  const isStale = [info.gps, embedded.fields.gps].some((position) => position && !samePosition(position, fields.gps));
  return {
    removal: removeLocation ? "private" : isStale ? "position" : undefined,
    position: removeLocation || samePosition(info.gps, fields.gps) ? undefined : fields.gps ?? undefined,
    credits: fields,
    time: time?.captured === info.cameraTime && sameTime(time, embedded.time) ? undefined : time,
  };
}

/** The metadata of a rendered picture. */
export function renderedMetadata(
  source: PhotoFile,
  stated: ExportValues,
  { metadata, removeLocation }: OutputOptions,
): ExportMetadata {
  if (metadata === "none") return {};
  const exif = exifPolicy(source, stated, removeLocation);
  const datasets = iptcOf(source);
  const packet = XmpPacket.empty();
  const reframed = source.info.orientation !== 1 ||
    Object.keys(stated.settings).some((key) => FRAMING_GROUPS.includes(groupOf(key)));
  for (const stated of packetsOf(source)) packet.adopt(stated, (property) => holdsForRendering(property, reframed));
  adoptIptc(packet, datasets);
  if (exif.removal === "position") removePrivateProperties(packet, "position");
  describeRendering(packet, source, stated);

  if (removeLocation) removePrivateProperties(packet, "private");
  packet.removeWhere((property) => property.value() === "" || (metadata === "copyright" && !isAboutRights(property)));
  packet.set("xmp:CreatorTool", "Lighthand");
  const carried = [...datasets].filter(([dataset]) =>
    metadata === "copyright" ? dataset === CONTACT_DATASET : !(removeLocation && PRIVATE_DATASETS.includes(dataset))
  );
  return { xmp: packet.embeddable(), iptc: iptcBlock(packet, new Map(carried)), exif };
}

/** Puts the catalog's values in the packet, but for the flag, which is the photographer's own note. */
function describeRendering(packet: XmpPacket, source: PhotoFile, stated: ExportValues): void {
  const { fields: { flag: _, ...fields }, keywords = [], time = source.metadata.time } = stated;
  for (const property of ["dc:subject", "lr:hierarchicalSubject", "xmp:Rating"] as const) packet.remove(property);
  writeMetadata(packet, { fields, keywords }, source.info);
  if (time) packet.set("photoshop:DateCreated", showCaptureTime(time));
  if (time && packet.get("exif:DateTimeOriginal")) packet.set("exif:DateTimeOriginal", showCaptureTime(time));
  writeCameraData(packet, source);
}

/** The sidecar for a copy of the photo's file. */
export function sidecarPacket(source: PhotoFile, stated: ExportValues, removeLocation: boolean): XmpPacket {
  const packet = updatedPacket(source, source.sidecars.at(-1), stated);
  return withoutPrivateData(packet, source, stated, removeLocation);
}

/** The one packet of a DNG, which has to say all that the file and its sidecars did. */
export function dngPacket(source: PhotoFile, stated: ExportValues, removeLocation: boolean): XmpPacket {
  if (source.faults.length > 0) throw new Error(`${source.faults.join(" ")} Repair it, or move it away.`);
  const [packets, packet] = [packetsOf(source), XmpPacket.empty()];
  // Develop settings are read as a whole, from one packet.
  const edited = packets.findLast((it) => readSettings(it, source.info, "sidecar").settings) ?? packets.at(-1);
  for (const stated of packets) packet.adopt(stated, (property) => stated === edited || !isEdit(property));
  adoptIptc(packet, iptcOf(source));
  writeMetadata(packet, { time: source.metadata.time, ...stated }, source.info, source.embedded);
  packet.remove("photoshop:SidecarForExtension");
  return withoutPrivateData(packet, source, stated, removeLocation);
}

function withoutPrivateData(
  packet: XmpPacket,
  source: PhotoFile,
  stated: StatedValues,
  removeLocation: boolean,
): XmpPacket {
  const { removal } = exifPolicy(source, stated, removeLocation);
  if (removal) removePrivateProperties(packet, removal);
  if (removal === "position") writeFields(packet, { gps: stated.fields.gps }, source.embedded.fields);
  writeCameraData(packet, source);
  return packet;
}

/** Older cameras state these only in their maker notes, which most exports leave out. */
function writeCameraData(packet: XmpPacket, { info: { lens, iso } }: PhotoFile): void {
  if (lens && !packet.get("aux:Lens")) packet.set("aux:Lens", lens);
  if (iso && !packet.get("exif:ISOSpeedRatings")) packet.setList("exif:ISOSpeedRatings", "Seq", [`${iso}`]);
}

/** The packets that can be read, the strongest last. */
function packetsOf({ info: { xmp }, sidecars }: PhotoFile): XmpPacket[] {
  const embedded = xmp ? attempt(() => XmpPacket.parse(xmp)) : undefined;
  return [embedded, ...sidecars.map((path) => attempt(() => loadSidecar(path)))].filter((it) => it !== undefined);
}

function iptcOf({ path }: PhotoFile): IptcDatasets {
  return readIptc(readContainer(path).iptc ?? new Uint8Array());
}
