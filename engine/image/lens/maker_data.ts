// The lens corrections that makers put in their raws. None publishes its format. Only Sony's has been checked against
// real files, so only Sony's can be on by default.
import { blockBytes, type Bytes, latin, uint } from "../header/bytes.ts";
import type { Container } from "../header/container.ts";
import { directoryReader, openTiff, tagNumbers, type TiffDirectory } from "../header/tiff_directory.ts";
import {
  byRadius,
  FULL_FRAME_RADIUS,
  invertedRatios,
  type LensCorrection,
  polynomial,
  throughKnots,
} from "./correction.ts";

type Reader = (container: Container, file: Bytes) => LensCorrection | undefined;

const rest = (bytes: Bytes, start: number): Bytes => ({
  size: bytes.size - start,
  at: (at, n) => bytes.at(start + at, n),
});
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Each list starts with the number of its values, which are at even radii. */
const sony: Reader = ({ directories }) => {
  if (!directories?.picture.has(0x7037)) return undefined;
  const [vignetting, aberration, distortion] = [0x7032, 0x7035, 0x7037].map((tag) => {
    const [count = 0, ...values] = tagNumbers(directories.picture, tag);
    if (count < 0 || count > values.length) throw new RangeError();
    return values.slice(0, count);
  });
  const [shadingSwitch, distortionSwitch] = [0x7031, 0x7036].map((tag) => tagNumbers(directories.picture, tag)[0]);
  const table = (values: number[], convert: (value: number) => number): number[] =>
    byRadius(throughKnots(values.map((_, i) => i / (values.length - 1)), values.map(convert)));
  const colors = [aberration.slice(0, aberration.length / 2), aberration.slice(aberration.length / 2)];
  // With shading compensation on, the camera has applied it to the raw's values already.
  const isShaded = vignetting.some(Boolean) && shadingSwitch !== 257;
  return {
    ...(distortion.some(Boolean) && {
      distortion: {
        ratios: table(distortion, (value) => 1 + value / 2 ** 14),
        byDefault: [1, 17].includes(distortionSwitch),
      },
    }),
    ...(aberration.some(Boolean) && {
      aberration: { ratios: colors.map((values) => table(values, (value) => 1 + value / 2 ** 21)), byDefault: true },
    }),
    ...(isShaded && { vignetting: { gains: table(vignetting, (value) => 2 ** (2 ** (value / 8192 - 1) - 0.5)) } }),
  };
};

/** Fujifilm's own block says when the 1.25 times crop was used. */
function isFujifilmCropped({ exif }: Container): boolean {
  const notes = exif?.makerNotes && directoryReader(blockBytes(exif.makerNotes.bytes), true)(12).tags;
  return [2, 4].includes(notes ? tagNumbers(notes, 0x104d)[0] : 0);
}

/** Each list has one leading number, then the knots' radii in the file, then one or two sets of values. */
const fujifilm: Reader = (container, file) => {
  if (file.size < 108 || latin(file.at(0, 8)) !== "FUJIFILM") return undefined;
  const block = rest(file, uint(file.at(100, 4)));
  if (!["II*\0", "MM\0*"].includes(latin(block.at(0, 4)))) return undefined;
  const tiff = openTiff(block);
  const { tags } = tiff.directory(tagNumbers(tiff.directory(tiff.firstOffset).tags, 0xf000)[0]);
  const zoom = isFujifilmCropped(container) ? 1.25 : 1;
  const curves = (tag: number, sets: number, neutral: number): ((radius: number) => number)[] | undefined => {
    const list = tagNumbers(tags, tag).slice(1), count = Math.floor(list.length / (sets + 1));
    if (count < 2) return undefined;
    const knots = [-1e-9, ...list.slice(0, count).map((knot) => knot * zoom)];
    return Array.from(
      { length: sets },
      (_, set) => throughKnots(knots, [neutral, ...list.slice((set + 1) * count, (set + 2) * count)]),
    );
  };
  const [distortion, aberration, vignetting] = [curves(0xf00b, 1, 0), curves(0xf00f, 2, 0), curves(0xf010, 1, 100)];
  return {
    distortion: distortion && { ratios: invertedRatios((radius) => 1 / (1 + distortion[0](radius) / 100)) },
    aberration: aberration && { ratios: aberration.map((curve) => byRadius((radius) => 1 + curve(radius))) },
    vignetting: vignetting && { gains: byRadius((radius) => 100 / vignetting[0](radius)) },
  };
};

function olympusProcessing({ exif }: Container): TiffDirectory | undefined {
  const notes = exif?.makerNotes?.bytes, head = notes ? latin(notes.subarray(0, 16)) : "";
  const start = head.startsWith("OLYMPUS\0") ? 12 : head.startsWith("OM SYSTEM\0") ? 16 : 0;
  if (!start) return undefined;
  const read = directoryReader(blockBytes(notes!), head[start - 4] === "I");
  const [offset] = tagNumbers(read(start).tags, 0x2040);
  return offset ? read(offset).tags : undefined;
}

const olympus: Reader = (container) => {
  const tags = olympusProcessing(container);
  if (!tags) return undefined;
  const [k1, k2, k3, zoom] = tagNumbers(tags, 0x150a);
  const colors = tagNumbers(tags, 0x150c);
  const ratios = [0, 3].map((at) => byRadius((radius) => 1 + polynomial(colors.slice(at, at + 3), radius ** 2)));
  return {
    ...((k1 || k2 || k3) && {
      distortion: {
        ratios: byRadius((radius) => zoom * polynomial([1, k1, k2, k3], (zoom * radius) ** 2)),
        isFramed: true,
      },
    }),
    ...(colors.some(Boolean) && { aberration: { ratios } }),
  };
};

const panasonic: Reader = ({ directories }, file) => {
  const bytes = latin(file.at(0, 3)) === "IIU" ? directories?.main.get(0x119)?.bytes() : undefined;
  if (!bytes) return undefined;
  const word = (index: number): number => viewOf(bytes).getInt16(2 * index, true);
  if ((word(7) & 15) !== 1) return undefined;
  const [a, b, c, zoom] = [8, 4, 11, 5].map((index) => word(index) / 32768);
  return {
    distortion: {
      ratios: invertedRatios((radius) => polynomial([1, a, b, c], radius ** 2) / (1 + zoom)),
      isFramed: true,
    },
  };
};

/** The camera's crop factor, if EXIF shows it. */
export function cropFactorOf({ exif }: Container): number | undefined {
  const [focal, equivalent] = [0x920a, 0xa405].map((tag) => exif ? tagNumbers(exif.photo, tag)[0] : 0);
  return focal > 0 && equivalent > 0 ? equivalent / focal : undefined;
}

const nikon: Reader = (container) => {
  const bytes = container.directories?.picture.get(0xc7d5)?.bytes();
  if (!bytes || latin(bytes.subarray(0, 6)) !== "Nikon\0") return undefined;
  const tiff = openTiff(blockBytes(bytes.subarray(10)));
  const { tags } = tiff.directory(tiff.firstOffset);
  const [distortion, vignetting] = [tags.get(5), tags.get(6)];
  const rational = (tag: number, at: number): number => {
    const { littleEndian, bytes } = tags.get(tag)!;
    return viewOf(bytes()).getInt32(at, littleEndian) / viewOf(bytes()).getInt32(at + 4, littleEndian) || 0;
  };
  const cropFactor = (cropFactorOf(container) ?? 1) > 1.3 ? 1.53 : 1;
  const unit = FULL_FRAME_RADIUS / cropFactor / (distortion && rational(5, 0x08) || FULL_FRAME_RADIUS);
  const correction: LensCorrection = {};
  if (distortion && distortion.bytes()[4] !== 0) {
    const [k4, k3, k2, zoom] = [0x14, 0x1c, 0x24, 0x40].map((at) => rational(5, at));
    correction.distortion = {
      ratios: byRadius((radius) => polynomial([1, 0, k2, k3, k4], radius * unit) / (1 + zoom)),
      isFramed: true,
    };
  }
  if (vignetting) {
    const terms = Array.from({ length: 8 }, (_, i) => rational(6, 0x4c - 8 * i));
    correction.vignetting = { gains: byRadius((radius) => polynomial([1, ...terms], Math.min(1, radius) * unit)) };
  }
  return correction;
};

/** The corrections in a raw that is not a DNG. Throws if they are damaged. */
export function readMakerData(container: Container, file: Bytes): LensCorrection | undefined {
  return [sony, fujifilm, olympus, panasonic, nikon].values().map((read) => read(container, file)).find(Boolean);
}
