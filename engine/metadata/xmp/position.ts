import type { Position } from "../description.ts";
import type { XmpPacket } from "./packet.ts";

/** `null` if the packet says that there is none, and NaN for what cannot be read. */
export function readPosition(packet: XmpPacket): Position | null | undefined {
  const [north, east] = [packet.text("exif:GPSLatitude")?.trim(), packet.text("exif:GPSLongitude")?.trim()];
  if (north === undefined && east === undefined) return undefined;
  if (north === "" && east === "") return null;
  return {
    latitude: readDegrees(north, packet.text("exif:GPSLatitudeRef")),
    longitude: readDegrees(east, packet.text("exif:GPSLongitudeRef")),
  };
}

export function removePosition(packet: XmpPacket): void {
  for (const name of ["Latitude", "Longitude", "Altitude"]) {
    packet.remove(`exif:GPS${name}`);
    packet.remove(`exif:GPS${name}Ref`);
  }
}

export function writePosition(packet: XmpPacket, position: Position | null): void {
  removePosition(packet);
  packet.set("exif:GPSLatitude", position ? showDegrees(position.latitude, "NS") : "");
  packet.set("exif:GPSLongitude", position ? showDegrees(position.longitude, "EW") : "");
}

/** Whether two positions are within about a centimetre, which is all that survives being written down. */
export function samePosition(a: Position | null | undefined, b: Position | null | undefined): boolean {
  if (!a || !b) return !a && !b;
  return Math.abs(a.latitude - b.latitude) < 1e-7 && Math.abs(a.longitude - b.longitude) < 1e-7;
}

/** `53,7.95N`, `53,7,57N`, a signed decimal, or as Apple Photos has it, a decimal whose side is given apart. */
function readDegrees(text = "", sideGivenApart = ""): number {
  const [, sign, degrees, minutes = 0, seconds = 0, side] =
    /^([+-]?)([\d.]+(?:e-\d+)?)(?:,\s*([\d.]+))?(?:,\s*([\d.]+))?\s*([NSEW])?$/i.exec(text) ?? [];
  // Without its side, "53,7" is as likely to have a decimal comma as minutes.
  if (!side && text.includes(",")) return NaN;
  const value = Number(degrees) + Number(minutes) / 60 + Number(seconds) / 3600;
  const negative = sign === "-" || /^[SW]/i.test(side ?? sideGivenApart.trim());
  return Number((negative ? -value : value).toFixed(8));
}

function showDegrees(value: number, sides: string): string {
  const minutes = Math.round(Math.abs(value) * 60e8) / 1e8;
  return `${Math.floor(minutes / 60)},${(minutes % 60).toFixed(8)}${sides[value < 0 ? 1 : 0]}`;
}
