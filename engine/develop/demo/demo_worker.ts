import { clamp } from "../../image/clamp.ts";
import { linearToSrgb } from "../../image/color_spaces.ts";
import { encode } from "../../image/encode.ts";
import type { TiffEntry } from "../../image/header/tiff_directory.ts";
import { blankRaster, type Raster, samplesOf } from "../../image/raster.ts";
import { type ExifToWrite, rationalEntry, shortEntry, textEntry } from "../../image/tiff_writer.ts";
import { serveJobs } from "../../image/worker_jobs.ts";
import { tabulate } from "../curves.ts";
import { hash } from "../stages/row.ts";
import { shoulder } from "../stages/tone.ts";
import { type Landscape, paintLandscape } from "./landscape.ts";
import type { Shot, Stop } from "./shoot.ts";

/** What a shot leaves out of its landscape, so that the camera can drift and tilt. */
const SPARE = { width: 84, height: 80 };
const WHITE = 2;
const rollOff = shoulder(WHITE, 1)!;
const RESPONSE = tabulate(2047, (root) => 255 * linearToSrgb(rollOff(WHITE * root * root)));

function expose(pixels: Float32Array, land: Landscape, shot: Shot, iso: number): Raster {
  const { stops = 0, cast = [1, 1], tiltDegrees = 0, shake = 0, drift = 0 } = shot;
  const [spareX, spareY] = land.width > land.height ? [SPARE.width, SPARE.height] : [SPARE.height, SPARE.width];
  const raster = blankRaster({ width: land.width - spareX, height: land.height - spareY }, 0);
  const out = samplesOf(raster);
  const { width, height } = raster;
  const taps = 1 + (shake >> 1), tilt = tiltDegrees * Math.PI / 180, noise = 2 * Math.sqrt(iso / 100);
  const gains = [cast[0], 1, cast[1]].map((gain) => gain * 2 ** stops / WHITE / taps), stride = 3 * land.width;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const sourceY = y + spareY / 2 + (x - width / 2) * tilt, between = sourceY - (sourceY | 0);
      const start = (sourceY | 0) * stride + 3 * (x + spareX / 2 + drift - (y - height / 2) * tilt | 0);
      for (let c = 0; c < 3; c++, at++) {
        let light = 0;
        for (let tap = 0, i = start + c; tap < taps; tap++, i += 6 + stride) {
          light += pixels[i] + between * (pixels[i + stride] - pixels[i]);
        }
        const value = RESPONSE[Math.sqrt(clamp(light * gains[c], 0, 1)) * 2047 | 0];
        out[at] = clamp(value + noise * hash(at, shot.number) + 0.5, 0, 255);
      }
    }
  }
  return raster;
}

function exifOf(
  { focalLength, aperture, iso, shutter, position }: Stop,
  { time, stops = 0, shake }: Shot,
): ExifToWrite {
  const degrees = (value: number): TiffEntry =>
    rationalEntry(Math.floor(value), 1, Math.round(value % 1 * 600_000), 10_000, 0, 1);
  return {
    main: new Map([[0x10f, textEntry("Lighthand")], [0x110, textEntry("Lighthand Demo 1")]]),
    photo: new Map([
      [0x829a, rationalEntry(1, shake ? 15 : Math.round(shutter / 2 ** stops / 10) * 10)],
      [0x829d, rationalEntry(aperture * 10, 10)],
      [0x8827, shortEntry(iso)],
      [0x9000, { type: 7, littleEndian: true, bytes: () => new TextEncoder().encode("0232") }],
      [0x9003, textEntry(time)],
      [0xa001, shortEntry(1)],
      [0x9011, textEntry("+02:00")],
      [0x920a, rationalEntry(focalLength, 1)],
      [0xa434, textEntry("24-70mm F4")],
    ]),
    gps: new Map(
      position && [[1, textEntry("N")], [2, degrees(position[0])], [3, textEntry("E")], [4, degrees(position[1])]],
    ),
  };
}

const jobs = {
  /** The JPEG of each shot taken at one stop. */
  async shoot(stop: Stop): Promise<Uint8Array[]> {
    const pixels = paintLandscape(stop.land);
    return await Promise.all(stop.shots.map((shot) => {
      const recipe = { format: "jpeg", quality: 90, colorSpace: "srgb", exif: exifOf(stop, shot) } as const;
      return encode(expose(pixels, stop.land, shot, stop.iso), recipe);
    }));
  },
};

export type DemoJobs = typeof jobs;

serveJobs(jobs);
