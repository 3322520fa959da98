import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { containerOf } from "../../../engine/image/header/read_container.ts";
import { readMovie } from "../../../engine/image/header/video.ts";
import { privateRanges } from "../../../engine/metadata/private/blank_video.ts";
import { exiftool } from "../../support/exiftool.ts";
import { missingProgram } from "../../support/shared.ts";
import { box, movieBytes } from "../../support/videos.ts";
import { xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const IPHONE = {
  "location.ISO6709": "+48.1372+011.5755+520.000/",
  model: "iPhone 15",
  creationdate: "2026-06-14T15:30:00+0200",
};

Deno.test("a move empties a card of its videos, with the files that go with them", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/IMG_1.JPG", { taken: "2026:06:14 15:00:00" });
  lib.write("card/IMG_1.MOV", movieBytes());
  lib.write("card/C0002.MP4", movieBytes({ created: "2026-06-15T09:00:00" }));
  for (const name of ["C0002M01.XML", "C0002.THM"]) lib.write(`card/${name}`, "notes");
  lib.write("card/C0002.xmp", xmp('xmp:Rating="2"'));
  const { imported, warnings } = await lib.import("card", { mode: "move", rename: "day_{seq}" });
  assert.deepEqual([imported, warnings, lib.files("card")], [2, undefined, []]);
  assert.deepEqual(lib.files("library/Originals/2026"), [
    ...["day_1.JPG", "day_1.MOV"].map((name) => `2026-06-14/${name}`),
    ...["day_2.MP4", "day_2.THM", "day_2.xmp", "day_2M01.XML"].map((name) => `2026-06-15/${name}`),
  ]);

  const { photos: [video] } = await lib.run("catalog.query", { filter: { fileType: "video", ratingMin: 2 } });
  assert.partialDeepStrictEqual(video, { captured: "2026-06-15T09:00:00", width: 1920, height: 1080 });
  await lib.run("photo.rename", { id: video.id, template: "clip" });
  assert.deepEqual(lib.files("library/Originals/2026/2026-06-15"), ["clip.MP4", "clip.THM", "clip.xmp", "clipM01.XML"]);
  assert.match(
    (await lib.run("develop.set", { id: video.id, values: { "light.exposure": 1 } })).skipped[0].reason,
    /video/,
  );
  assert.equal((await lib.run("photo.render", { id: video.id, size: 96 })).info.width, 96);
});

Deno.test("a video's time is the camera's own, wherever its maker puts that", async () => {
  await using lib = await scratchLibrary();
  const created = "2026-06-14T13:30:00";
  const avchd = Buffer.concat([Buffer.from("\0\0\0\0G...MDPM\x02"), Buffer.from("180220260619141500000300", "hex")]);
  const chunks = `AVI LIST....hdrlavih${"\0".repeat(36)}\x40\x01\0\0\x40\0\0\0IDIT....Sun Jun 14 15:30:00 2026\n`;
  const files = {
    "apple.mov": movieBytes({ created, apple: IPHONE, sideways: true }),
    "nikon.mov": movieBytes({ created, userData: [box("NCDT", "....2026:06:14 15:30:00")] }),
    "old.avi": `RIFF${String.fromCharCode(chunks.length)}\0\0\0${chunks}`,
    "stream.mts": avchd,
    "undated.mp4": movieBytes(),
  };
  for (const [name, bytes] of Object.entries(files)) lib.write(`card/${name}`, bytes);
  Deno.utimeSync(lib.at("card/undated.mp4"), new Date(), new Date(2026, 5, 14, 15, 30));
  lib.write("card/x_cut.mp4", movieBytes().subarray(0, 80));
  assert.match((await lib.import("card")).warnings[0], /x_cut.mp4 may not play: it is truncated/);
  const videos = await lib.catalog.details([1, 2, 3, 4, 5]);
  assert.deepEqual(videos.map(({ captured }) => captured.slice(11)), [
    "15:30:00",
    "15:30:00",
    "15:30:00",
    "15:00:00",
    "15:30:00",
  ]);
  assert.partialDeepStrictEqual(videos[0], {
    ...{ utcOffset: "+02:00", camera: "iPhone 15", width: 1080, height: 1920 },
    gps: { latitude: 48.1372, longitude: 11.5755 },
  });
});

Deno.test("a video is exported as it is, but for its location", { ignore: missingProgram("exiftool") }, async () => {
  await using lib = await scratchLibrary();
  const plain = lib.write("in/a.mp4", movieBytes({ created: "2026-06-14T13:30:00" }));
  const phone = lib.write("in/b.mov", movieBytes({ apple: IPHONE }));
  lib.write(
    "in/c.mp4",
    movieBytes({ gpsLog: "GPS5 48.1372", userData: [box("\xa9xyz", "\0\x12\0\0+48.1372+011.5755/")] }),
  );
  lib.write("in/d.mts", "\0\0\0\0G and so on");
  await lib.import("in");
  const { files, failed } = await lib.run("app.export", { set: "all", dir: lib.at("web"), longEdge: 2048 });
  assert.deepEqual(lib.files("web"), ["a.mp4", "b.mov", "c.mp4"]);
  assert.match(failed[0].reason, /Pass removeLocation: false/);
  assert.deepEqual(Deno.readFileSync(lib.at("web/a.mp4")), Deno.readFileSync(plain));
  for (const { path } of files) assert.doesNotMatch(lib.text(path.slice(lib.at().length)), /48\.1372/);
  const [before, after, logged] = await exiftool(phone, lib.at("web/b.mov"), lib.at("web/c.mp4"));
  assert.deepEqual(
    [logged["QuickTime:ImageWidth"], logged["ExifTool:Warning"]],
    [1920, undefined],
    "it is still whole",
  );
  assert.deepEqual([before["Composite:GPSLatitude"], after["Composite:GPSLatitude"]], [48.1372, ""]);
  assert.equal(after["QuickTime:CreationDate"], "2026:06:14 15:30:00+02:00");

  await lib.run("photo.rate", { id: 2, rating: 4 });
  await lib.run("app.export", { set: "all", dir: lib.at("archive"), format: "original", removeLocation: false });
  assert.deepEqual(Deno.readFileSync(lib.at("archive/b.mov")), Deno.readFileSync(phone));
  assert.match(lib.text("archive/b.xmp"), /xmp:Rating="4"/);
  const onto = await lib.run("app.export", { id: 2, path: phone, conflict: "overwrite" });
  assert.match(onto.failed[0].reason, /never overwritten/);
  await assert.rejects(lib.run("app.export", { id: 2, path: lib.at("b.jpg") }), /should end in \.mov/);
});

Deno.test("a damaged movie is read or refused, and is never wiped outside itself", () => {
  const whole = movieBytes({
    created: "2026-06-14T13:30:00",
    apple: IPHONE,
    gpsLog: "GPS5",
    userData: [box("CNTH", "x")],
  });
  const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.constantFrom(0, 1, 8, 0x7f, 0xff)), { maxLength: 4 });
  fc.assert(
    fc.property(damage, (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of changes) bytes[at] = value;
      try {
        containerOf(blockBytes(bytes), "a.mov");
        for (const { start, end } of privateRanges(blockBytes(bytes))) assert(start <= end && end <= bytes.length);
      } catch (error) {
        assert.match(error.message, /truncated|damaged|supported format|cannot be removed/);
      }
    }),
    { seed: 19, numRuns: 2000 },
  );
});

Deno.test("a movie with a header of gigabytes, or of endless parts, is refused without reading it all", () => {
  const size = 3e9;
  const huge = Buffer.concat([box("moov"), box("mvhd")]);
  for (const at of [0, 8]) huge.writeUInt32BE(size - at, at);
  const free = box("free");
  const endless = (offset, length) => free.subarray(offset % 8, offset % 8 + length);
  const mostlyZeros = (offset, length) => (assert(length < 1e6), Buffer.concat([huge.subarray(offset)], length));
  assert.throws(() => readMovie({ size, at: mostlyZeros }), /absurdly large/);
  assert.throws(() => readMovie({ size, at: endless }), /more than 200000 parts/);
});
