import { type Bytes, isFourCharacterCode, latin, truncated, uint } from "./bytes.ts";
import type { Container } from "./container.ts";
import { readExifBlock } from "./tiff_directory.ts";

export function readWebp(source: Bytes): Container {
  const number = (offset: number, length: number): number => uint(source.at(offset, length), true);
  const end = 8 + number(4, 4);
  if (end > source.size) throw truncated();
  const found: Container = { fileType: "webp", width: 0, height: 0, bits: 8 };
  for (let at = 20; at <= end;) {
    const type = latin(source.at(at - 8, 4));
    const length = number(at - 4, 4);
    if (!isFourCharacterCode(type)) break;
    if (type === "VP8X") {
      Object.assign(found, {
        alpha: (number(at, 1) & 16) > 0,
        width: number(at + 4, 3) + 1,
        height: number(at + 7, 3) + 1,
      });
    } else if (type === "VP8 " && !found.width) {
      Object.assign(found, { width: number(at + 6, 2) & 0x3fff, height: number(at + 8, 2) & 0x3fff });
    } else if (type === "VP8L" && !found.width) {
      const bits = number(at + 1, 4);
      Object.assign(found, {
        width: (bits & 0x3fff) + 1,
        height: (bits >> 14 & 0x3fff) + 1,
        alpha: (bits >> 28 & 1) > 0,
      });
    } else if (type === "EXIF") {
      found.exif = readExifBlock(source.at(at, length));
      (found.exifRanges ??= []).push([at, at + length]);
    } else if (type === "XMP ") found.xmp = source.at(at, length);
    else if (type === "ICCP") found.icc = source.at(at, length);
    at += 8 + length + length % 2;
  }
  return found;
}
