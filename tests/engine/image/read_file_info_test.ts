import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { readPhotoInfo, readSources } from "../../../engine/metadata/photo_info.ts";
import { describe } from "../../../engine/metadata/precedence.ts";
import { writeWithExiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";

const SMALL = [
  "camera/nikon-d5000-small.jpg",
  "colour/p3-red.png",
  "colour/car-prophoto-16bit.tif",
  "formats/alpha-lossless.webp",
  "formats/iphone-xr-rotated.heic",
  "formats/canon-70d-20mp.avif",
  "raw/lg-g4.dng",
  "raw/car-bayer-synthetic.dng",
];

Deno.test("every sample photo gives the answers in its table", { ignore: withoutShared }, async () => {
  let [folder, count] = ["", 0];
  for (const line of Deno.readTextFileSync(sharedPhoto("README.md")).split("\n")) {
    folder = line.match(/^## (\w+\/)/)?.[1] ?? folder;
    const [, name, , size, ...cells] = line.split("|").map((cell) => cell.trim());
    if (!/^\d+x\d+$/.test(size ?? "")) continue;
    const [orientation, bits, camera, captured, profile] = cells.map((cell) => cell === "-" ? undefined : cell);
    const info = await readPhotoInfo(sharedPhoto(folder + name));
    assert.deepEqual(
      [
        `${info.width}x${info.height}`,
        info.orientation,
        bits && `${info.bits}`,
        info.camera,
        info.cameraTime,
        info.profile,
        info.raw,
      ],
      [
        size,
        Number(orientation ?? 1),
        bits,
        camera,
        captured?.replace(/:(..):(..) /, "-$1-$2T"),
        profile,
        folder === "raw/",
      ],
      name,
    );
    count++;
  }
  assert.equal(count, 38);
});

Deno.test("metadata that ExifTool writes is read from every format", {
  ignore: withoutShared || missingProgram("exiftool"),
}, async () => {
  using dir = scratchFolder();
  const paths = SMALL.slice(0, 7).map((name) => {
    const path = join(dir.path, name.split("/")[1]);
    Deno.writeFileSync(path, Deno.readFileSync(sharedPhoto(name)));
    return path;
  });
  const tags = [
    "GPSLatitude=33.5",
    "GPSLatitudeRef=S",
    "GPSLongitude=70.25",
    "GPSLongitudeRef=W",
    "EXIF:DateTimeOriginal=2026:01:14 09:30:00",
    "OffsetTimeOriginal=+10:00",
    "ExposureCompensation=-0.5",
    "XMP:Title=Größe",
    "IPTC:City=Köln",
    "IPTC:Keywords=sea",
  ];
  await writeWithExiftool(...tags.map((tag) => `-${tag}`), ...paths);
  for (const path of paths) {
    const { gps, utcOffset, exposureBias, xmp } = await readPhotoInfo(path);
    const { fields, keywords } = describe({ iptc: (await readSources(path)).sources.iptc });
    assert.deepEqual([gps?.latitude, gps?.longitude, utcOffset, exposureBias, xmp?.includes("Größe")], [
      -33.5,
      -70.25,
      "+10:00",
      -0.5,
      true,
    ], path);
    if (/jpg|tif|dng/.test(path.slice(-3))) assert.deepEqual([fields.city, keywords], ["Köln", [["sea"]]], path);
  }
});

Deno.test("a truncated file is never passed off as whole", { ignore: withoutShared }, async () => {
  using dir = scratchFolder();
  for (const name of SMALL) {
    const [path, bytes] = [join(dir.path, name.split("/")[1]), Deno.readFileSync(sharedPhoto(name))];
    for (const share of [0.02, 0.5, 0.98]) {
      Deno.writeFileSync(path, bytes.subarray(0, bytes.length * share));
      await assert.rejects(
        readFileInfo(path),
        ({ message }) => message.includes(path) && /truncated/.test(message),
        `${name} ${share}`,
      );
    }
  }
});

Deno.test("a damaged header is read or refused, quickly and by name", { ignore: withoutShared }, async () => {
  using dir = scratchFolder();
  const hits = fc.array(fc.tuple(fc.nat(1500), fc.constantFrom(0, 1, 127, 255)), { minLength: 1, maxLength: 12 });
  for (const name of SMALL) {
    const [path, bytes] = [join(dir.path, name.split("/")[1]), Deno.readFileSync(sharedPhoto(name))];
    await fc.assert(
      fc.asyncProperty(hits, async (changes) => {
        const damaged = bytes.slice();
        for (const [at, value] of changes) damaged[at] = value;
        Deno.writeFileSync(path, damaged);
        await readPhotoInfo(path).then(
          ({ width }) => assert(width > 0),
          ({ message }) => assert(message.startsWith(`Cannot read ${path}: it`), message),
        );
      }),
      { seed: 5, numRuns: 25 },
    );
  }
});

Deno.test("what is no photo, or too large a one, is refused with the cause", async () => {
  using dir = scratchFolder();
  const refusal = async (name: string, bytes: number[] | string | undefined, cause: RegExp) => {
    if (bytes !== undefined) {
      Deno.writeFileSync(
        join(dir.path, name),
        typeof bytes === "string" ? new TextEncoder().encode(bytes) : Uint8Array.from(bytes),
      );
    }
    await assert.rejects(readFileInfo(join(dir.path, name)), cause);
  };
  await refusal("gone.jpg", undefined, /gone.jpg: there is no such file/);
  await refusal("", undefined, /it is a folder/);
  await refusal("empty.jpg", "", /it is empty/);
  await refusal("page.jpg", "<html>Not found</html>", /not a photo in a supported format/);
  await refusal("page.nef", "<html>Not found</html>", /damaged or truncated, or LibRaw/);
  await refusal(
    "huge.jpg",
    [255, 216, 255, 192, 0, 8, 8, 117, 48, 117, 48, 3, 255, 218, 0, 2, 255, 217],
    /30000 x 30000 pixels, and the limit is 500/,
  );
});
