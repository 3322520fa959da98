// Makes the frames of a shoot out of real photos, by shifting, blurring and misexposing them.
import { join } from "node:path";
import { type VipsImage, withVips } from "../../../engine/image/vips.ts";
import { seeded } from "../../support/seeded.ts";
import { sharedPhoto } from "../../support/shared.ts";
import { writeFile } from "../library/photos.ts";

export const CAMERA_SCENES = [
  "canon-450d-12mp",
  "nikon-d3100-14mp",
  "iphone-5-upside-down",
  "oppo-r7-13mp",
  "galaxy-s7-night-12mp",
  "canon-5d3-22mp",
  "kodak-az521-16mp",
  "leica-t-rotated-16mp",
  "nikon-d5000-small",
].map((name) => sharedPhoto(`camera/${name}.jpg`));

interface Scene {
  rgb: Uint8Array;
  width: number;
  height: number;
}

export interface Take {
  /** As shares of the picture, up to 0.04 each way. */
  shift?: number[];
  /** Defocus, as a Gaussian's sigma, and shake, as a length and a direction. In pixels. */
  blur?: number;
  shake?: number;
  shakeAngle?: number;
  /** Confines the blur to these boxes, or to the rest of the frame. */
  only?: number[][];
  except?: number[][];
  stops?: number;
  /** Seconds into the shoot. Without it the file has no EXIF. */
  time?: number;
  bias?: number;
  shutter?: string;
}

export function loadScene(path: string, size = 1114): Promise<Scene> {
  return withVips((vips) => {
    const image = vips.Image.thumbnailBuffer(Deno.readFileSync(path), size, { size: "down" })
      .colourspace("srgb").extractBand(0, { n: 3 });
    return { rgb: image.writeToMemory() as Uint8Array, width: image.width, height: image.height };
  });
}

function shakeKernel(length: number, angle: number): number[][] {
  const side = length | 1;
  const kernel = Array.from({ length: side }, () => Array(side).fill(0));
  for (let step = -(side >> 1); step <= side >> 1; step++) {
    kernel[(side >> 1) + Math.round(step * Math.sin(angle))][(side >> 1) + Math.round(step * Math.cos(angle))]++;
  }
  return kernel;
}

function withExif(image: VipsImage, { time, bias = 0, shutter = "1/250" }: Take): VipsImage {
  if (time === undefined) return image;
  const tagged = image.copy();
  const taken = new Date(Date.UTC(2026, 4, 1) + time * 1000).toISOString().slice(0, 19);
  tagged.setString("exif-ifd0-Model", "Test camera");
  tagged.setString("exif-ifd2-DateTimeOriginal", taken.replaceAll("-", ":").replace("T", " "));
  tagged.setString("exif-ifd2-ExposureBiasValue", `${bias * 10}/10`);
  tagged.setString("exif-ifd2-ExposureTime", shutter);
  return tagged;
}

export function writeFrame(path: string, { rgb, width, height }: Scene, take: Take = {}): Promise<string> {
  const { shift: [x, y] = [0, 0], blur, shake, shakeAngle = 0, only, except, stops } = take;
  return withVips((vips) => {
    const [left, top, wide, high] = [(0.04 + x) * width, (0.04 + y) * height, 0.92 * width, 0.92 * height].map(
      Math.floor,
    );
    const sharp = vips.Image.newFromMemory(rgb, width, height, 3, vips.BandFormat.uchar)
      .copy({ interpretation: "srgb" }).crop(left, top, wide, high);
    let image = blur ? sharp.gaussblur(blur, { min_ampl: 0.02 }) : sharp;
    if (shake) {
      image = image.conv(vips.Image.newFromArray(shakeKernel(shake, shakeAngle), shake | 1), { precision: "integer" });
    }
    const inner = only ? image : sharp;
    if (only) image = sharp;
    for (const box of only ?? except ?? []) {
      const [x0, y0, x1, y1] = box.map((edge, at) => Math.floor(edge * (at % 2 ? high : wide)));
      image = image.insert(inner.crop(x0, y0, x1 - x0, y1 - y0), x0, y0);
    }
    if (stops) image = image.linear(2 ** (stops / 2.2), 0, { uchar: true });
    return writeFile(path, withExif(image, take).writeToBuffer(".jpg", { Q: 92 }));
  });
}

/** Portraits of the ORL set, given as `[person, picture]`, side by side on grey. */
export function writePortraits(path: string, orl: string, faces: number[][], scale = 2): Promise<string> {
  return withVips((vips) => {
    const [width, height] = [92, 112];
    const tiles = faces.map(([person, picture]) => {
      const grey = Deno.readFileSync(join(orl, `s${person}`, `${picture}.pgm`)).slice(-width * height);
      return vips.Image.newFromMemory(grey, width, height, 1, vips.BandFormat.uchar)
        .embed(30, 24, width + 60, height + 48, { background: [70], extend: "background" });
    });
    return writeFile(path, vips.Image.arrayjoin(tiles).resize(scale).writeToBuffer(".jpg", { Q: 92 }));
  });
}

/** Writes a burst for each scene: one good frame and two to five spoilt ones. Names are `scene-frame[-best].jpg`. */
export async function writeBursts(folder: string, scenes: Scene[], seed: number): Promise<void> {
  const random = seeded(seed);
  const between = (low: number, high: number) => low + random() * (high - low);
  const faults = [
    (): Take => ({ blur: between(0.8, 3) }),
    (): Take => ({ shake: Math.round(between(5, 13)), shakeAngle: between(0, Math.PI) }),
    (): Take => ({ stops: between(1, 2) }),
    (): Take => ({ stops: -between(1, 2.5) }),
    (): Take => ({ blur: between(1, 2), stops: between(-1, 1) }),
  ];
  // Each burst follows the last without a pause, so that time cannot tell the scenes apart.
  let time = 0;
  for (const [number, scene] of scenes.entries()) {
    const count = Math.floor(between(3, 7)), best = Math.floor(between(0, count));
    for (let frame = 0; frame < count; frame++) {
      const fault = frame === best ? {} : faults[Math.floor(between(0, faults.length))]();
      const take = { ...fault, shift: [between(-0.03, 0.03), between(-0.03, 0.03)], time: time++ >> 1 };
      await writeFrame(join(folder, `${number}-${frame}${frame === best ? "-best" : ""}.jpg`), scene, take);
    }
  }
}
