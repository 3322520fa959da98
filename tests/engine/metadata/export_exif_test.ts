import assert from "node:assert/strict";
import { exportExif } from "../../../engine/metadata/export/export_exif.ts";
import { readExifBlock, tagText } from "../../../engine/image/header/tiff_directory.ts";
import { jpegWithExif, opaqueEntry, textEntry } from "../../../engine/image/tiff_writer.ts";

Deno.test("serial numbers, the owner and the unique ID leave only with the location", () => {
  const lens = 0xa434;
  const tags = [0xa420, 0xa430, 0xa431, lens, 0xa435];
  const source = { photo: new Map(tags.map((tag) => [tag, textEntry("1234")])) };
  const kept = (removal) =>
    tags.filter((tag) => exportExif(source, { metadata: "all", removal, colorSpace: "srgb" }).photo.has(tag));
  assert.deepEqual([kept("private"), kept(undefined)], [[lens], tags]);
});

const ALL = { metadata: "all", removal: "private", colorSpace: "srgb" };

Deno.test("the texts of today replace the original's", () => {
  const tags = [0x10e, 0x13b, 0x8298];
  const source = { main: new Map(tags.map((tag) => [tag, textEntry("Old")])) };
  const texts = (policy) => tags.map((tag) => tagText(exportExif(source, { ...ALL, ...policy }).main, tag));
  assert.deepEqual(texts({}), ["Old", "Old", "Old"]);
  const credits = { caption: "Sea", copyright: "© New" };
  assert.deepEqual(texts({ credits }), ["Sea", undefined, "© New"]);
  assert.deepEqual(texts({ credits, metadata: "copyright" }), [undefined, undefined, "© New"]);
});

Deno.test("a JPEG's EXIF has the tags that the standard requires, and comments in its own byte order", () => {
  const comment = { ...opaqueEntry("UNICODE\0\0H\0i"), littleEndian: false };
  const jpeg = jpegWithExif(new Uint8Array(2), exportExif({ photo: new Map([[0x9286, comment]]) }, ALL));
  const { main, photo } = readExifBlock(jpeg.subarray(6));
  assert(main.has(0x213) && [0x9000, 0x9101, 0xa000, 0xa001].every((tag) => photo.has(tag)));
  assert.equal(String.fromCharCode(...photo.get(0x9286).bytes()), "UNICODE\0H\0i\0");
});
