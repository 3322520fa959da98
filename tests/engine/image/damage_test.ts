import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { COLOR_SPACES, toLinear } from "../../../engine/image/color_spaces.ts";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { readHeif } from "../../../engine/image/header/heif.ts";
import { readJpeg } from "../../../engine/image/header/jpeg.ts";
import { readPng } from "../../../engine/image/header/png.ts";
import { readTiff } from "../../../engine/image/header/tiff.ts";
import { readWebp } from "../../../engine/image/header/webp.ts";
import { profileEncoding, profileName, writeProfile } from "../../../engine/image/icc.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, withoutShared } from "../../support/shared.ts";

/** One RGBA pixel. */
const PNG_HEAD = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89";

/** 20 MB of zeros after a head, and a count of what is read from them. */
function padded(head) {
  const block = blockBytes(Buffer.concat([Buffer.from(head, "latin1")], 20e6));
  const source = {
    size: block.size,
    read: 0,
    at(offset, length) {
      source.read += length;
      return block.at(offset, length);
    },
  };
  return source;
}

Deno.test("a file that a failed copy filled with zeros is not read to its end", () => {
  const [jpeg, png, webp] = ["\xff\xd8\xff", PNG_HEAD, "RIFF\0\0\0\x01WEBP"].map(padded);
  assert.throws(() => readJpeg(jpeg), /damaged/);
  assert.throws(() => readPng(png), /a chunk has no name/);
  assert.equal(readWebp(webp).width, 0);
  for (const { read } of [jpeg, png, webp]) assert(read < 3e6, `${read}`);
});

Deno.test("a PNG whose size is damaged is refused from its header", () => {
  assert.throws(() => readPng(padded(PNG_HEAD.replace("IHDR\0\0", "IHDR\0\xff"))), /checksum/);
});

Deno.test("TIFF tags that each claim the whole file are not all loaded", () => {
  const head = Buffer.concat([Buffer.from("II*\0\x08\0\0\0\xc8\0", "latin1")], 10 + 12 * 200);
  for (let i = 0; i < 200; i++) {
    head.writeUInt16LE(1000 + i, 10 + 12 * i);
    head.writeUInt16LE(1, 12 + 12 * i);
    head.writeUInt32LE(19e6, 14 + 12 * i);
  }
  const source = padded(head);
  readTiff(source, false);
  assert(source.read < 70e6, `${source.read}`);
});

Deno.test("a damaged HEIF count ends with its box", () => {
  const source = padded("\0\0\0\x1emeta\0\0\0\0\0\0\0\x12iloc\x02\0\0\0\0\0\xff\xff\xff\xff");
  assert.throws(() => readHeif(source, "heic"), /truncated/);
  assert(source.read < 1000, `${source.read}`);
});

Deno.test("a damaged profile gives finite light, or is not used", () => {
  const profile = writeProfile(COLOR_SPACES.displayP3);
  const hits = fc.array(fc.tuple(fc.integer({ min: 128, max: profile.length - 1 }), fc.constantFrom(0, 1, 128, 255)));
  fc.assert(
    fc.property(hits, (changes) => {
      const damaged = profile.slice();
      for (const [at, value] of changes) damaged[at] = value;
      profileName(damaged);
      const { curves = [], toSrgb = [] } = profileEncoding(damaged) ?? {};
      const light = curves.flatMap((curve) => [0, 0.3, 1].map((value) => toLinear(curve, value)));
      assert([...light, ...toSrgb].every(Number.isFinite));
    }),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("a raw whose colour matrix has lost a row is refused", { ignore: withoutShared }, async () => {
  using dir = scratchFolder();
  const [path, bytes] = [
    join(dir.path, "a.dng"),
    Buffer.from(Deno.readFileSync(sharedPhoto("raw/car-bayer-synthetic.dng"))),
  ];
  const matrix = bytes.readUInt32LE(bytes.indexOf("\x21\xc6\x0a\0", 0, "latin1") + 8);
  Deno.writeFileSync(path, bytes.fill(0, matrix + 24, matrix + 48));
  await assert.rejects(readFileInfo(path), /a\.dng: it is damaged \(its white balance/);
});

Deno.test("a PNG's own colour codes are read, HDR ones too", () => {
  const coded = (codes: string) => readPng(padded(`${PNG_HEAD}\0\0\0\x04cICP${codes}\0\x01crc!\0\0\0\0IEND`));
  assert.equal(coded("\x0c\x0d").primaries, 12);
  assert.equal(coded("\x09\x10").hdr, "pq");
});
