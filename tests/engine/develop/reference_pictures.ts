// The edits that pin the rendering, on generated inputs. `deno task pictures` renews their reference pictures.
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../support/scratch.ts";
import { WHITE, writeDng } from "../image/synthetic_dng.ts";
import { darkroom, paintPng, picture } from "./pixels.ts";

const SIZE = 72;
const RADIAL = { kind: "radial", center: [0.4, 0.5], radius: [0.3, 0.3] };

/** Linear light at a place from 0 to 1: hues across, dark to bright downwards, greys at the left, and fine stripes. */
function sceneAt(x: number, y: number): number[] {
  const stripes = x > 0.8 ? 1 + 0.3 * Math.sign(Math.sin(70 * y)) : 1;
  const light = 2 ** (-7 + 7 * y) * stripes;
  return [0, 1, 2].map((channel) => x < 0.2 ? light : light * (0.55 + 0.45 * Math.cos(8 * x - 2.1 * channel)));
}

const EDITS = {
  unedited: {},
  light: { light: { exposure: 0.6, contrast: 30, whites: 20, blacks: -25 } },
  darker: { light: { exposure: -1.2, contrast: -30, whites: -40, blacks: 40 } },
  local: { light: { highlights: -60, shadows: 50 }, effects: { clarity: 40, texture: 40, dehaze: 25 } },
  color: { wb: { warmth: 25, tintShift: -10 }, color: { vibrance: 30, saturation: -15 }, "calibration.blueSat": 40 },
  mixer: { mixer: { orange: { hue: 40, lum: 30 }, green: { sat: 50 }, blue: { sat: -40, lum: -40 } } },
  curves: { curve: { darks: -30, lights: 30, master: [[0, 20], [128, 140], [255, 245]], red: [[0, 0], [255, 230]] } },
  toned: {
    bw: { enabled: true, red: 40 },
    grading: { shadows: { hue: 220, sat: 40 }, highlights: { hue: 45, sat: 30 } },
  },
  finish: {
    vignette: { amount: -50 },
    grain: { amount: 60, size: 100 },
    detail: { sharpenAmount: 90, nrLuminance: 40 },
  },
  framing: { crop: { angle: 6, rect: [0.1, 0.1, 0.9, 0.8] }, "geometry.vertical": 25, "optics.distortion": 30 },
  retouched: {
    masks: [{ id: 1, shapes: [RADIAL], adjust: { exposure: 1, saturation: -40 } }],
    spots: [{ id: 1, mode: "clone", at: [0.7, 0.7], source: [0.3, 0.4], radius: 0.08 }],
  },
};

export const referencePath = (name: string) => fileURLToPath(new URL(`./reference/${name}.png`, import.meta.url));

/** Each edit of a finished picture and of a raw, as a PNG, by name. */
export async function* renderings(): AsyncGenerator<[string, Uint8Array]> {
  using dir = scratchFolder();
  const encoded = (light: number) => 255 * Math.min(1, light) ** (1 / 2.2);
  const inputs = {
    finished: await paintPng(dir.path, 144, 96, (x, y) => sceneAt(x / 144, y / 96).map(encoded)),
    raw: writeDng(dir.path, { scene: sceneAt, record: (light) => Math.min(WHITE, light * WHITE) }),
  };
  for (const [kind, path] of Object.entries(inputs)) {
    for (const [name, settings] of Object.entries(EDITS)) {
      yield [`${kind}-${name}`, (await darkroom.render(picture(path, settings), { size: SIZE, format: "png" })).bytes];
    }
  }
}

if (import.meta.main) {
  for await (const [name, png] of renderings()) Deno.writeFileSync(referencePath(name), png);
  console.log("Renewed. Look at the pictures, raise RENDERING_VERSION, and add a line to the changelog.");
}
