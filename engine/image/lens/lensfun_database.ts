// Finds a camera and a lens in the Lensfun project's database. LENSFUN.md has its credit and licence.
import { gunzipSync } from "node:zlib";

/** One measurement: the focal length, and then the terms of its model. */
export type Measurement = number[];

export interface LensfunLens {
  maker: string;
  names: string[];
  mounts: string[];
  /** The crop factor and the aspect ratio of the camera that it was measured on. */
  crop: number;
  aspect: number;
  /** Its projection, unless that is rectilinear. */
  projection?: string;
  /** The terms of the ratio in 1, r, r^2, r^3 and r^4. */
  distortion: Measurement[];
  /** For red and then for blue: the terms of a ratio in 1, r and r^2. */
  aberration: Measurement[];
  /** Aperture, distance in metres, and the terms of the light in r^2, r^4 and r^6. */
  vignetting: Measurement[];
}

export interface LensfunDatabase {
  /** For each mount, the others whose lenses fit it. */
  mounts: Record<string, string[]>;
  cameras: { maker: string; model: string; mount: string; crop: number }[];
  lenses: LensfunLens[];
}

/** Cameras that the database lacks, each with an earlier model that has the same lens and sensor size. */
const SAME_OPTICS: Record<string, string> = { "hero6 black": "hero5 black", "hero7 black": "hero5 black" };
/** A lens that was measured on a smaller sensor says nothing of the corners of a larger one. */
const LEAST_COVERAGE = 0.96;

let database: LensfunDatabase | undefined;

function load(): LensfunDatabase {
  return database ??= JSON.parse(
    gunzipSync(Deno.readFileSync(new URL("./lensfun.json.gz", import.meta.url))).toString(),
  );
}

/** A name's words and numbers, in the same form however a maker spaces and punctuates them. */
function tokensOf(name: string): string[] {
  const tokens = name.toLowerCase().match(/[a-z]+|\d+(\.\d+)?|[*+]/g) ?? [];
  return tokens.map((token) => token.replace(/\.0+$/, "")).filter((token) => token !== "f" && token !== "mm");
}

const isNumber = (token: string): boolean => /^\d/.test(token);

/** How well an entry's name fits the file's, up to 1. It is 0 unless it has every token, and the same focal length. */
function likeness(wanted: string[], { maker, names }: LensfunLens): number {
  return Math.max(...names.map((name) => {
    const own = tokensOf(name), known = [...own, ...tokensOf(maker)];
    const [focal] = own.filter(isNumber), hasFocal = focal === undefined || wanted.includes(focal);
    return hasFocal && wanted.every((token) => known.includes(token))
      ? 2 * wanted.length / (wanted.length + own.length)
      : 0;
  }));
}

/** The entries of the one lens that a name means. A name of bare numbers must fit no other lens. */
function entriesNamed(name: string, lenses: LensfunLens[]): LensfunLens[] {
  const wanted = tokensOf(name);
  const scored = lenses.map((lens) => ({ lens, score: likeness(wanted, lens) })).filter(({ score }) => score > 0);
  const best = wanted.every(isNumber) ? 0 : Math.max(...scored.map(({ score }) => score));
  const found = scored.filter(({ score }) => score >= best).map(({ lens }) => lens);
  return new Set(found.map(({ names }) => names[0])).size === 1 ? found : [];
}

export interface LensQuery {
  make?: string;
  camera?: string;
  lens?: string;
  /** By EXIF. It tells when a crop mode was used. */
  cropFactor?: number;
}

/** A lens's entries, from the one measured on the most similar sensor, and the photo's crop factor. */
export function findLens(
  { make = "", camera = "", lens, cropFactor }: LensQuery,
): { entries: LensfunLens[]; crop: number } | undefined {
  const { cameras, mounts, lenses } = load();
  const model = SAME_OPTICS[camera.toLowerCase()] ?? camera.toLowerCase();
  const body = cameras.find((it) => it.model.toLowerCase() === model && tokensOf(it.maker)[0] === tokensOf(make)[0]);
  const crop = cropFactor && !(body && cropFactor < 1.2 * body.crop) ? cropFactor : body?.crop;
  if (!crop) return undefined;
  const covering = lenses.filter((it) => crop / it.crop >= LEAST_COVERAGE);
  const mounted = (names: string[]): LensfunLens[] =>
    covering.filter((it) => it.mounts.some((mount) => names.includes(mount)));
  // A fixed lens has a mount of its own, whose name starts in lower case.
  const isFixed = body && /^[a-z]/.test(body.mount);
  const fitting = body ? mounted([body.mount, ...mounts[body.mount] ?? []]) : covering;
  const entries = isFixed ? mounted([body.mount]).slice(0, 1) : lens ? entriesNamed(lens, fitting) : [];
  return entries.length > 0 ? { entries: entries.toSorted((a, b) => b.crop - a.crop), crop } : undefined;
}
