import { srgbToLinear } from "../../engine/image/color_spaces.ts";

const radians = (degrees: number) => degrees * Math.PI / 180;

/** CIELAB under D65, of sRGB values from 0 to 1. */
export function labOf(color: number[]): number[] {
  const [r, g, b] = color.map(srgbToLinear);
  const [x, y, z] = [
    (0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505,
    0.2126 * r + 0.7152 * g + 0.0722 * b,
    (0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089,
  ].map((share) => share > 216 / 24389 ? Math.cbrt(share) : (24389 / 27 * share + 16) / 116);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

/** CIEDE2000, as Sharma, Wu and Dalal give it. */
export function deltaE00([l1, a1, b1]: number[], [l2, a2, b2]: number[]): number {
  const vivid = (chroma: number) => Math.sqrt(chroma ** 7 / (chroma ** 7 + 25 ** 7));
  const stretch = 1.5 - 0.5 * vivid((Math.hypot(a1, b1) + Math.hypot(a2, b2)) / 2);
  const [c1, c2] = [Math.hypot(a1 * stretch, b1), Math.hypot(a2 * stretch, b2)];
  const [h1, h2] = [[a1, b1], [a2, b2]].map(([a, b]) => (Math.atan2(b, a * stretch) * 180 / Math.PI + 360) % 360);
  const turn = (h2 - h1 + 540) % 360 - 180;
  const [lightness, chroma, hue] = [(l1 + l2) / 2, (c1 + c2) / 2, (h1 + turn / 2 + 360) % 360];
  const wave = 1 - 0.17 * Math.cos(radians(hue - 30)) + 0.24 * Math.cos(radians(2 * hue)) +
    0.32 * Math.cos(radians(3 * hue + 6)) - 0.2 * Math.cos(radians(4 * hue - 63));
  const dl = (l2 - l1) / (1 + 0.015 * (lightness - 50) ** 2 / Math.sqrt(20 + (lightness - 50) ** 2));
  const dc = (c2 - c1) / (1 + 0.045 * chroma);
  const dh = 2 * Math.sqrt(c1 * c2) * Math.sin(radians(turn / 2)) / (1 + 0.015 * chroma * wave);
  const rotation = -2 * vivid(chroma) * Math.sin(radians(60 * Math.exp(-(((hue - 275) / 25) ** 2))));
  return Math.sqrt(dl * dl + dc * dc + dh * dh + rotation * dc * dh);
}
