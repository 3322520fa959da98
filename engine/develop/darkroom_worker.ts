import { decode, decodePreview } from "../image/decode.ts";
import { layOnWhite } from "../image/drawing.ts";
import { encode, type FileRecipe, pngWithin } from "../image/encode.ts";
import type { FileInfo } from "../image/file_info.ts";
import { readContainer } from "../image/header/read_container.ts";
import { findLines } from "../image/lines.ts";
import { blankRaster, type DecodedImage, type Raster, samplesOf } from "../image/raster.ts";
import { demosaic } from "../image/raw/demosaic.ts";
import { measureLateralAberration, rasterPatches } from "../image/raw/inspect_patches.ts";
import { readRaw } from "../image/raw/read_raw.ts";
import { embeddedPreview } from "../image/raw/unpack.ts";
import { resize } from "../image/resize.ts";
import { unreadable } from "../image/unreadable.ts";
import { startVipsThreads } from "../image/vips.ts";
import { serveJobs } from "../image/worker_jobs.ts";
import { releaseKernelMemory } from "../kernels/kernels.ts";
import { type ExifPolicy, exportExif } from "../metadata/export/export_exif.ts";
import { encodeJpegBands, encodeStreamed, type JpegBand } from "./bands.ts";
import { drawHistograms, drawSheet, drawSideBySide } from "../image/sheets.ts";
import { measure, samplePixels } from "./measure.ts";
import type { Layout } from "./layout.ts";
import { enlargeMatte } from "./local/enlarge_matte.ts";
import { mixInBlur, spreadLight } from "./local/lens_blur.ts";
import { searchSpots } from "./local/spot_search.ts";
import { applySpots } from "./local/spots.ts";
import { drawStrokes } from "./local/strokes.ts";
import { type Perspective, perspectiveOf } from "./perspective.ts";
import { developStrips, prepareBase } from "./pipeline.ts";
import { readLens } from "./read_lens.ts";
import { warmUpKernels } from "./warm_up.ts";
import type { Scene } from "./scene.ts";
import { buildGuide } from "./stages/guide.ts";
import { measureStatistics } from "./stages/statistics.ts";
import { stampPicture, stampText } from "./watermark.ts";

/** Makes a job that reads a file name that file when it fails. */
function reading<Rest extends unknown[], T>(job: (path: string, ...rest: Rest) => Promise<T>): typeof job {
  return (path, ...rest) => job(path, ...rest).catch((error) => Promise.reject(unreadable(path, error)));
}

/** Makes a step of an edit work on the source itself, unless it is given a buffer for a copy. */
function editing<Edit>(
  apply: (source: DecodedImage, layout: Layout, edit: Edit) => void,
): (source: DecodedImage, layout: Layout, edit: Edit, buffer?: ArrayBufferLike) => DecodedImage {
  return (source, layout, edit, buffer = source.buffer) => {
    const result = { ...source, buffer };
    if (buffer !== source.buffer) samplesOf(result).set(samplesOf(source));
    apply(result, layout, edit);
    return result;
  };
}

/** How to write an export, and whose EXIF it may carry. */
export interface ExportRecipe extends Omit<FileRecipe, "exif"> {
  original: string;
  policy: ExifPolicy;
}

function withExif({ original, policy, ...recipe }: ExportRecipe): FileRecipe {
  return { ...recipe, exif: exportExif(readContainer(original).exif, policy) };
}

const jobs = {
  decode: reading(decode),
  readRaw: reading(readRaw),
  readLens: reading(readLens),
  measureAberration: (raster: Raster): number[][] | undefined => measureLateralAberration(rasterPatches(raster)),
  decodeEmbedded: reading(async (path, info: FileInfo, scale: number, buffer: ArrayBufferLike) => {
    const jpeg = await embeddedPreview(path);
    return jpeg && decodePreview(jpeg, info, scale, buffer);
  }),
  demosaic,
  resize,
  retouch: editing(applySpots),
  spreadLight: editing(spreadLight),
  mixInBlur,
  drawStrokes,
  enlargeMatte,
  searchSpots,
  meanLight(raster: Raster): number {
    const pixels = samplePixels(raster);
    return pixels.reduce((sum, light) => sum + light) / pixels.length;
  },
  measureStatistics,
  buildGuide,
  prepareBase,
  developStrips,
  layOnWhite,
  stampText,
  stampPicture,
  encode,
  pngWithin,
  encodeExport: (raster: Raster, delivery: ExportRecipe): Promise<Uint8Array> => encode(raster, withExif(delivery)),
  encodeJpegBands: (counter: Int32Array, scene: Scene, delivery: ExportRecipe): Promise<JpegBand[]> =>
    encodeJpegBands(counter, scene, withExif(delivery)),
  encodeStreamed: (scene: Scene, delivery: ExportRecipe): Promise<Uint8Array> =>
    encodeStreamed(scene, withExif(delivery)),
  measure,
  findPerspective: (raster: Raster): Perspective => perspectiveOf(findLines({ ...raster, rgb: samplesOf(raster) })),
  samplePixels,
  drawSheet,
  drawSideBySide,
  drawHistograms,
  warmUpKernels,
  /** Starts libvips and its threads. */
  async startLibvips(): Promise<void> {
    startVipsThreads();
    await encode(blankRaster({ width: 64, height: 64 }, 128), { format: "jpeg", quality: 90 });
  },
};

export type DarkroomJobs = typeof jobs;

serveJobs(jobs, releaseKernelMemory);
