import { shortEntry } from "../../../engine/image/tiff_writer.ts";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, sharedSample } from "../../support/shared.ts";
import { difference, preview, sharedPixelTest } from "../develop/pixels.ts";
import { scratchLibrary } from "../library/scratch_library.ts";
import { writeDng } from "./synthetic_dng.ts";

const bytesOf = (name: string) => Buffer.from(Deno.readFileSync(sharedPhoto(name)));

/** Samsung's phones write a scan header that libjpeg warns of. */
function withQuirk(jpeg: Buffer) {
  const scan = jpeg.lastIndexOf("\xff\xda\0\x0c", undefined, "latin1");
  return Buffer.from(jpeg).fill(0, scan + 12, scan + 13);
}

sharedPixelTest("the darkest ink of a CMYK picture is black", async () => {
  const ink = (await preview(sharedSample("odd/black-point/cmyk.tif"))).at(10, 20);
  assert(ink.every((level) => level < 8), `${ink}`);
});

sharedPixelTest("a picture that lacks only its end marker is whole", async () => {
  using dir = scratchFolder();
  const baseline = bytesOf("camera/nikon-d5000-small.jpg").subarray(0, -2);
  const files = {
    "plain.jpg": baseline,
    "trailer.jpg": Buffer.concat([baseline, Buffer.from("\0\0\x01\x0aImage_UTC_Data1500000000000SEFT")]),
    "padded.jpg": Buffer.concat([baseline, Buffer.alloc(4096)]),
    "quirk.jpg": withQuirk(baseline),
    "progressive.jpg": bytesOf("formats/progressive.jpg").subarray(0, -2),
  };
  const whole = await preview(sharedPhoto("camera/nikon-d5000-small.jpg"));
  for (const [name, bytes] of Object.entries(files)) {
    Deno.writeFileSync(join(dir.path, name), bytes);
    assert.equal(difference(await preview(join(dir.path, name)), whole).max, 0, name);
  }
  const png = "colour/car-srgb-reference.png";
  Deno.writeFileSync(join(dir.path, "a.png"), bytesOf(png).subarray(0, -12));
  assert.equal(difference(await preview(join(dir.path, "a.png")), await preview(sharedPhoto(png))).max, 0);
});

sharedPixelTest("a picture that lacks pixels too is truncated, however it ends", async () => {
  using dir = scratchFolder();
  const [jpeg, png] = [bytesOf("camera/nikon-d5000-small.jpg"), bytesOf("colour/car-srgb-reference.png")];
  const files = {
    "nearly.jpg": jpeg.subarray(0, -40),
    "zeros.jpg": Buffer.from(jpeg).fill(0, jpeg.length - 50_000),
    "quirk.jpg": withQuirk(jpeg).subarray(0, -2000),
    "progressive.jpg": bytesOf("formats/progressive.jpg").subarray(0, -2000),
    "between-chunks.png": png.subarray(0, png.lastIndexOf("IDAT") - 4),
  };
  for (const [name, bytes] of Object.entries(files)) {
    Deno.writeFileSync(join(dir.path, name), bytes);
    await assert.rejects(readFileInfo(join(dir.path, name)), /truncated/, name);
  }
});

sharedPixelTest("import takes a JPEG without its end marker, and names each raw that cannot be developed", async () => {
  await using lib = await scratchLibrary();
  using dir = scratchFolder();
  const paths = [sharedSample("odd/samsung/no-eoi.jpg"), writeDng(dir.path, { tags: { 259: shortEntry(9) } })];
  const { imported, warnings } = await lib.run("library.import", { paths });
  assert.equal(imported, 2);
  assert.match(warnings.join("\n"), /\.dng cannot be developed: it is compressed with GoPro's VC-5/);
  await assert.rejects(preview(paths[1]), /VC-5/);
  assert.equal((await preview(paths[0])).width, (await readFileInfo(paths[0])).width);
});
