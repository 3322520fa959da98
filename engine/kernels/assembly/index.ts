// The inner loops of the pixel pipeline, in AssemblyScript, which compiles to WebAssembly with SIMD. After a change
// here, `deno task kernels` builds kernels.bin again.
//
// A `usize` is the address of floats in the kernels' memory, unless its comment says otherwise. Kernels work on four
// pixels at a time, so they may read and write up to three past `count`. `allocate` leaves room for that.
export { boxBlur, convolve, doubleRow, halve, padRow } from "./blur.ts";
export { liftDeepBlues, mapHues, mixBands, mixChannels, mixGrey, saturate, vibrate } from "./color.ts";
export { amplifyValues, binRow, demosaicTile, storeBinned, storeFullColor } from "./demosaic.ts";
export { addDetail, isolateDetail, rootLuminance } from "./detail.ts";
export { coverDrawing } from "./drawing.ts";
export { stretchCells, sumDiscs, sumRow } from "./lens_blur.ts";
export { blendPlane, coverHue, coverLinear, coverLuminance, coverRadial } from "./masks.ts";
export { fillFromKnots, fillPlane, joinCover, spanEnd, spanStart } from "./masks.ts";
export { joinColors, shrinkColors, splitColors } from "./noise.ts";
export { storeRow, toOutputGamut } from "./output.ts";
export { mapBySquare, mapByTable, unpackPixels } from "./pixels.ts";
export { warpTile, weighColumns, weighRows } from "./resample.ts";
export { amplify, curveChannel, curveTone, guideLevels, mixLists, sliceGrid, weighPlanes } from "./tone.ts";
