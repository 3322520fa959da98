import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { readIptc } from "../../../engine/metadata/iptc.ts";
import { readPhotoInfo } from "../../../engine/metadata/photo_info.ts";
import { describe } from "../../../engine/metadata/precedence.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { readHeif } from "../../../engine/image/header/heif.ts";
import { readJpeg } from "../../../engine/image/header/jpeg.ts";
import { readPng } from "../../../engine/image/header/png.ts";
import { readCr3, readMrw } from "../../../engine/image/header/raw_containers.ts";
import { jpegWithExif, opaqueEntry, rationalEntry, shortEntry } from "../../../engine/image/tiff_writer.ts";
import { longEntry, textEntry } from "../../../engine/image/tiff_writer.ts";
import { writeWithExiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";

/** Files are built as strings of one character a byte. */
const bytes = (text: string) => Buffer.from(text, "latin1");
const textOf = (data: Uint8Array) => Buffer.from(data).toString("latin1");
const word = (value: number, size = 4) => textOf(Buffer.from(value.toString(16).padStart(2 * size, "0"), "hex"));
const box = (type: string, ...body: string[]) => word(8 + body.join("").length) + type + body.join("");
const exifOf = (main = {}, photo = {}) => {
  const [first, second, gps, interop] = [main, photo, {}, {}]
    .map((tags) => new Map(Object.entries(tags).map(([tag, entry]) => [Number(tag), entry])));
  return { main: first, photo: second, gps, interop };
};
const exifFields = (exif) => describe({ exif }).cameraData;
const TIFF = textOf(jpegWithExif(new Uint8Array(2), exifOf({ 0x110: textEntry("Model 1") })).subarray(12));

Deno.test("EXIF gives Latin-1 names, captions, high ISO and exposure in stops", () => {
  const texts = (caption: string) =>
    describe({ exif: exifOf({ 0x10e: textEntry(caption), 0x8298: opaqueEntry("\xa9 J\xf6rg\0") }) }).fields;
  for (const caption of ["Harbour at dawn", "Harbour"]) {
    assert.deepEqual(texts(caption), { caption, copyright: "© Jörg" });
  }
  for (const stock of ["OLYMPUS DIGITAL CAMERA  ", "SONY DSC", "DCIM\\100MEDIA\\DJI_0001.JPG", "default", "   "]) {
    assert.equal(texts(stock).caption, undefined, stock);
  }
  const stops = { 0x9201: rationalEntry(8, 1), 0x9202: rationalEntry(5, 1) };
  const { iso, aperture, shutterSpeed } = exifFields(
    exifOf({}, { 0x8827: shortEntry(65535), 0x8832: longEntry(102400), ...stops }),
  );
  assert.deepEqual([iso, aperture, shutterSpeed], [102400, 5.7, 0.0039]);
});

Deno.test("IPTC is read across segments, past long datasets, with every creator", () => {
  const set = (id: string, text: string) => `\x1c\x02${id}${word(text.length, 2)}${text}`;
  const iim = `\x1c\x02\xca\x80\x04${word(3)}\x1c\x02x` + set("P", "Ann") + set("P", "Bo") + set("x", "One\rTwo");
  const resources = `8BIM\x04\x04\0\0${word(iim.length)}${iim}`;
  const segment = (part: string) => `\xff\xed${word(part.length + 16, 2)}Photoshop 3.0\0${part}`;
  const file = `\xff\xd8${segment(resources.slice(0, 30))}${segment(resources.slice(30))}\xff\xda\0\x02\xff\xd9`;
  const iptc = readIptc(readJpeg(blockBytes(bytes(file))).iptc);
  assert.deepEqual(describe({ iptc }).fields, { creator: "Ann; Bo", caption: "One\nTwo" });
});

Deno.test("a PNG's metadata is read from text chunks, as GIMP and ImageMagick write it", () => {
  const chunk = (type: string, body: string) => `${word(body.length)}${type}${body}crc!`;
  const profile = (name: string, data: string) => {
    const hex = bytes(data).toString("hex").replace(/.{72}/g, "$&\n");
    return chunk(
      "zTXt",
      `Raw profile type ${name}\0\0${textOf(deflateSync(`\n${name}\n     ${data.length}\n${hex}\n`))}`,
    );
  };
  const { exif, xmp, iptc } = readPng(blockBytes(bytes(
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89" +
      profile("exif", `Exif\0\0${TIFF}`) + profile("iptc", "\x1c\x02\x19\0\x03sea") +
      chunk("tEXt", "XML:com.adobe.xmp\0<x/>") + chunk("IEND", ""),
  )));
  const { keywords } = describe({ iptc: readIptc(iptc) });
  assert.deepEqual([exifFields(exif).camera, textOf(xmp), keywords], ["Model 1", "<x/>", [["sea"]]]);
});

Deno.test("a HEIC's XMP is the photo's, not its gain map's", () => {
  const [none, ids] = [word(0), [3, 4]];
  const meta = box(
    "meta",
    none,
    box("pitm", none, word(1, 2)),
    box(
      "iinf",
      none,
      word(2, 2),
      ...ids.map((id) => box("infe", "\x02\0\0\0", word(id, 2), "\0\0mime\0application/rdf+xml\0")),
    ),
    box("iref", none, box("cdsc", "\0\x03\0\x01\0\x02"), box("cdsc", "\0\x04\0\x01\0\x01")),
    box("iloc", none, "\x44\0\0\x02", ...ids.map((id) => `${word(id, 2)}\0\0\0\x01${word(4 * id - 4)}${word(4)}`)),
    box("iprp", box("ipco"), box("ipma", none, none)),
  );
  assert.equal(textOf(readHeif(blockBytes(bytes(box("mdat", "gainmine") + meta)), "heic").xmp), "mine");
});

Deno.test("a CR3 gives its XMP and where its pictures lie, and an MRW its EXIF", () => {
  const track = (format: string, sizes: string) => {
    const tables = [
      box("stsd", word(1, 8), box(format)),
      box("stsz", word(0), sizes),
      box("co64", word(1, 8), word(90, 8)),
    ];
    return box("trak", box("mdia", box("minf", box("stbl", ...tables))));
  };
  const tracks = [track("CRAW", word(50) + word(1)), track("CRAW", word(1, 8) + word(70)), track("CTMD", word(9, 8))];
  const uuid = textOf(Buffer.from("be7acfcb97a942e89c71999491e3afac", "hex"));
  const cr3 = readCr3(blockBytes(bytes(
    box("moov", box("uuid", "c".repeat(16), box("CMT1", TIFF)), ...tracks) + box("uuid", uuid, "<x/>"),
  )));
  assert.deepEqual([textOf(cr3.xmp), cr3.pixelRanges], ["<x/>", [[90, 140], [90, 160]]]);
  const blocks = `\0PRD${word(2)}..\0TTW${word(TIFF.length)}${TIFF}`;
  const mrw = readMrw(blockBytes(bytes(`\0MRM${word(blocks.length)}${blocks}`)));
  for (const { exif } of [cr3, mrw]) assert.equal(exifFields(exif).camera, "Model 1");
});

Deno.test("a JPEG's extended XMP is read with the rest", {
  ignore: withoutShared || missingProgram("exiftool"),
}, async () => {
  using dir = scratchFolder();
  const [path, caption] = [join(dir.path, "a.jpg"), "é".repeat(50_000)];
  Deno.writeFileSync(path, Deno.readFileSync(sharedPhoto("orientation/landscape-1.jpg")));
  await writeWithExiftool("-XMP:Rating=4", `-XMP:Description=${caption}`, path);
  const packet = XmpPacket.parse((await readPhotoInfo(path)).xmp);
  assert.deepEqual([packet.text("xmp:Rating"), packet.text("dc:description") === caption], ["4", true]);
});
