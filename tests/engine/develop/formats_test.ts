import { Buffer } from "node:buffer";
import assert from "node:assert/strict";
import { join } from "node:path";
import { luminance } from "../../../engine/image/color_spaces.ts";
import { decode, decodePreview } from "../../../engine/image/decode.ts";
import { encode } from "../../../engine/image/encode.ts";
import { isIdentity } from "../../../engine/image/matrix.ts";
import { blankRaster } from "../../../engine/image/raster.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { writeWithExiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto } from "../../support/shared.ts";
import {
  darkroom,
  decodePixels,
  difference,
  picture,
  type Pixels,
  pixelTest,
  preview,
  sharedPixelTest,
} from "./pixels.ts";

const stored = (name: string, size?: Pixels) => decodePixels(Deno.readFileSync(sharedPhoto(name)), size);
const means = ({ data }: Pixels) =>
  [0, 1, 2].map((c) => 3 * data.reduce((sum: number, level, i) => i % 3 === c ? sum + level : sum, 0) / data.length);

sharedPixelTest("unedited sRGB files pass through within 1/255", async () => {
  for (
    const name of [
      "colour/car-srgb-reference.png",
      "camera/nikon-d5000-small.jpg",
      "formats/progressive.jpg",
      "formats/basn3p08.png",
    ]
  ) {
    assert(difference(await preview(sharedPhoto(name)), await stored(name)).max <= 1, name);
  }
});

sharedPixelTest("wide-gamut, swapped and raw versions match their reference", async () => {
  const reference = await stored("colour/car-srgb-reference.png");
  for (
    const name of [
      "colour/car-adobergb.jpg",
      "colour/car-swapped-red-green.jpg",
      "colour/car-prophoto-16bit.tif",
      "raw/car-bayer-synthetic.dng",
    ]
  ) {
    const { mean } = difference(
      await preview(
        sharedPhoto(name),
        name.endsWith("dng") ? { profile: "linear", detail: { sharpenAmount: 0, nrColor: 0 } } : {},
      ),
      reference,
    );
    assert(mean < 2, `${name}: ${mean}`);
  }
});

sharedPixelTest("16-bit, grey, CMYK and permuted files get their right colours", async () => {
  for (const name of ["formats/basn2c16.png", "formats/basn0g16.png"]) {
    const [ours, theirs] = [await preview(sharedPhoto(name)), await stored(name)];
    assert(Math.abs(ours.at(9, 20)[0] - theirs.at(9, 20)[0] / 257) <= 1, name);
  }
  const logo = await preview(sharedPhoto("colour/cmyk-swop.jpg"));
  assert(
    logo.at(2, 2).every((level) => level > 250) && logo.at(62, 25)[2] > logo.at(62, 25)[0] + 20,
    `${logo.at(62, 25)}`,
  );
  const [red, green, blue] = (await preview(sharedPhoto("colour/rgb-to-gbr.jpg"), {}, 100)).at(50, 3);
  assert(red > 230 && green < 40 && blue < 40);
});

sharedPixelTest("HEIC, WebP and AVIF are turned exactly once", async () => {
  const shape = async (name: string) => {
    const pixels = await preview(sharedPhoto(`formats/${name}`), {}, 120);
    return { ...pixels, size: [pixels.width, pixels.height] };
  };
  const [church, tower] = [await shape("iphone-xr-rotated.heic"), await shape("coolpix-rotated.webp")];
  assert.deepEqual([church.size, tower.size, (await shape("canon-70d-20mp.avif")).size], [[90, 120], [90, 120], [
    120,
    80,
  ]]);
  // Blue daylight falls on the church floor at the bottom right, and blue sky is at the tower's right.
  assert(church.at(55, 105)[2] > church.at(55, 105)[0] && church.at(55, 12)[2] < church.at(55, 12)[0]);
  assert(tower.at(75, 75)[2] > tower.at(75, 75)[0] + 80);
});

sharedPixelTest("Kelvin goes through the camera's matrix", async () => {
  for (const name of ["raw/lg-g4.dng", "raw/canon-550d-colorchart.dng"]) {
    const path = sharedPhoto(name);
    const asShot = (await darkroom.inspect(path)).asShot!;
    const at = (temp: number) => preview(path, { wb: { ...asShot, temp } }, 200);
    assert(difference(await at(asShot.temp), await preview(path, {}, 200)).mean < 0.5);
    const [cool, plain, warm] = [await at(3500), await at(asShot.temp), await at(7500)].map(means);
    assert(cool[0] / cool[2] < 0.85 * plain[0] / plain[2] && warm[0] / warm[2] > 1.15 * plain[0] / plain[2]);
    assert(
      [cool, warm].every((color) => Math.abs(luminance(...color) / luminance(...plain) - 1) < 0.1),
      `${cool} ${plain} ${warm}`,
    );
  }
});

sharedPixelTest("a raw's thumbnail is its embedded preview until it is edited", async () => {
  const path = sharedPhoto("raw/lg-g4-with-preview.dng");
  const thumbnail = async (settings: object) =>
    decodePixels((await darkroom.thumbnail(picture(path, settings), 200)).bytes);
  const developed = await decodePixels((await darkroom.render(picture(path), { size: 200, format: "jpeg" })).bytes);
  const [unedited, edited] = [await thumbnail({}), await thumbnail({ "light.exposure": 0.01 })];
  assert(difference(edited, developed).mean < 1.5 && difference(unedited, developed).mean > 3);
});

sharedPixelTest("a damaged file is named, and the next photo renders", async () => {
  using dir = scratchFolder();
  for (
    const name of ["colour/car-srgb-reference.png", "colour/car-prophoto-16bit.tif", "camera/nikon-d5000-small.jpg"]
  ) {
    const [path, bytes] = [join(dir.path, name.split("/")[1]), Deno.readFileSync(sharedPhoto(name))];
    const middle = bytes.length >> 1;
    // The JPEG is cut short and then closed, as recovery programs leave it.
    Deno.writeFileSync(
      path,
      name.endsWith("jpg")
        ? Uint8Array.from([...bytes.subarray(0, middle + 20_000), 0xff, 0xd9])
        : bytes.fill(0xee, middle, middle + 2000),
    );
    await assert.rejects(
      preview(path, {}, 100),
      ({ message }) => message.includes(path) && /damaged|truncated/.test(message),
      name,
    );
  }
  assert.equal((await preview(sharedPhoto("formats/basn3p08.png"))).width, 32);
});

pixelTest("Adobe RGB without a profile is known by EXIF, or by the raw that a preview came from", async () => {
  using dir = scratchFolder();
  const jpeg = await encode(blankRaster({ width: 8, height: 8 }, 100), { format: "jpeg", quality: 90 });
  const [path, room] = [join(dir.path, "a.jpg"), new ArrayBuffer(192)];
  const isWide = ({ encoding }) => !isIdentity(encoding.toSrgb);
  const stated = async (space: number, index: string) => {
    Deno.writeFileSync(path, jpeg);
    const args = ["-n", `-EXIF:ColorSpace=${space}`, `-InteropIndex=${index}`, path];
    await writeWithExiftool(...args);
    return isWide(await decode(path, await readFileInfo(path), { layer: "color", shrink: 1 }, room));
  };
  assert.deepEqual([await stated(65535, "R03"), await stated(2, "R98"), await stated(1, "R03")], [true, true, false]);
  for (const adobeRgb of [true, false]) {
    assert.equal(isWide(await decodePreview({ jpeg, adobeRgb }, await readFileInfo(path), 1, room)), adobeRgb);
  }
}, missingProgram("exiftool"));

pixelTest("an HDR picture is tone-mapped: its midtones are as graded, and its highlights stay apart", async () => {
  using dir = scratchFolder();
  // The stored values for 18% grey, diffuse white, and two highlights, by ITU-R BT.2408.
  for (const [transfer, stored] of [[16, [0.42, 0.58, 0.66, 0.73]], [18, [0.436, 0.75, 0.88, 0.98]]]) {
    const values = Uint16Array.from({ length: 64 * 16 * 3 }, (_, i) => 65535 * stored[Math.floor(i / 3) % 64 >> 4]);
    const avif = Buffer.from(
      await withVips((vips) => {
        const image = vips.Image.newFromMemory(values, 64, 16, 3, vips.BandFormat.ushort).copy({
          interpretation: "rgb16",
        });
        return image.heifsaveBuffer({ compression: "av1", bitdepth: 10, lossless: true, effort: 0 });
      }, { avif: true }),
    );
    avif.set([0, 9, 0, transfer], avif.indexOf("nclx") + 4);
    Deno.writeFileSync(join(dir.path, `${transfer}.avif`), avif);
    const { at } = await preview(join(dir.path, `${transfer}.avif`));
    const [grey, white, bright, brighter] = [8, 24, 40, 56].map((x) => at(x, 8)[1]);
    assert(
      Math.abs(grey - 120) < 6 && white > 215 && bright > white + 8 && brighter > bright + 4,
      `${[grey, white, bright, brighter]}`,
    );
  }
});
