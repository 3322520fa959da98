// deno-fmt-ignore-file
// Written by `deno task kernels`. Each kernel is described in assembly/.

export interface Kernels {
  boxBlur(from: number, to: number, width: number, height: number, radius: number, fraction: number, work: number): void;
  convolve(from: number, to: number, width: number, height: number, weights: number, reach: number, work: number): void;
  doubleRow(from: number, width: number, height: number, y: number, to: number, work: number): void;
  halve(from: number, to: number, width: number, height: number, work: number): void;
  padRow(row: number, width: number, reach: number): void;
  liftDeepBlues(r: number, g: number, b: number, count: number): void;
  mapHues(r: number, g: number, b: number, count: number, table: number, hues: number, saturations: number, values: number, valueAxis: number, work: number): void;
  mixBands(r: number, g: number, b: number, count: number, shifts: number, saturations: number, stops: number): void;
  mixChannels(r: number, g: number, b: number, count: number, matrix: number, fromR: number, fromG: number, fromB: number): void;
  mixGrey(r: number, g: number, b: number, count: number, stops: number): void;
  saturate(r: number, g: number, b: number, count: number, factor: number): void;
  vibrate(r: number, g: number, b: number, count: number, vibrance: number): void;
  amplifyValues(values: number, count: number, above: number, below: number, share: number, blacks: number, whites: number): void;
  binRow(mosaic: number, stride: number, shrink: number, firstIsGreen: number, redRow: number, levels: number, work: number, r: number, g: number, b: number, count: number): void;
  demosaicTile(mosaic: number, mosaicStride: number, width: number, height: number, firstIsGreen: number, redRow: number, levels: number, work: number, out: number, outStride: number): void;
  storeBinned(r: number, g: number, b: number, count: number, greenAbove: number, greenBelow: number, across: number, down: number, levels: number, out: number): void;
  storeFullColor(r: number, g: number, b: number, count: number, scales: number, levels: number, out: number): void;
  addDetail(r: number, g: number, b: number, count: number, detail: number, amount: number): void;
  isolateDetail(sharp: number, blurred: number, count: number, limit: number, noise: number): void;
  rootLuminance(r: number, g: number, b: number, count: number, weights: number, out: number): void;
  coverDrawing(u: number, v: number, count: number, toPixels: number, band: number, width: number, top: number, bottom: number, bits: number, out: number): void;
  stretchCells(cells: number, starts: number, shares: number, dither: number, count: number, top: number, out: number): void;
  sumDiscs(running: number, y: number, width: number, height: number, sizes: number, radius: number, work: number, out: number): void;
  sumRow(cells: number, sureness: number, y: number, width: number, running: number): void;
  blendPlane(plane: number, adjusted: number, weights: number, count: number): void;
  coverHue(r: number, g: number, b: number, count: number, toSrgb: number, table: number, out: number): void;
  coverLinear(u: number, v: number, count: number, a: number, b: number, c: number, out: number): void;
  coverLuminance(r: number, g: number, count: number, table: number, steps: number, out: number): void;
  coverRadial(u: number, v: number, count: number, toCircle: number, softness: number, out: number): void;
  fillFromKnots(knots: number, count: number, out: number): void;
  fillPlane(plane: number, count: number, value: number): void;
  joinCover(weights: number, cover: number, count: number, a: number, b: number, c: number, d: number): void;
  spanEnd(weights: number, x: number, count: number, gap: number): number;
  spanStart(weights: number, x: number, count: number): number;
  joinColors(r: number, g: number, b: number, count: number, pedestal: number): void;
  shrinkColors(red: number, blue: number, smoothRed: number, smoothBlue: number, count: number, noise: number): void;
  splitColors(r: number, g: number, b: number, count: number, pedestal: number): void;
  storeRow(r: number, g: number, b: number, count: number, table: number, last: number, dither: number, phase: number, out: number, bits: number): void;
  toOutputGamut(r: number, g: number, b: number, count: number, matrix: number, keepsHue: boolean): void;
  mapBySquare(plane: number, count: number, scale: number, offset: number): void;
  mapByTable(plane: number, count: number, table: number, scale: number, last: number): void;
  unpackPixels(from: number, step: number, bits: number, r: number, g: number, b: number, count: number): void;
  warpTile(source: number, sourceWidth: number, sourceHeight: number, corners: number, out: number, outWidth: number, width: number, height: number): void;
  weighColumns(row: number, starts: number, weights: number, taps: number, out: number, bits: number, count: number): void;
  weighRows(from: number, stride: number, bits: number, weights: number, taps: number, out: number, count: number): void;
  amplify(r: number, g: number, b: number, count: number, gains: number): void;
  curveChannel(plane: number, count: number, table: number): void;
  curveTone(r: number, g: number, b: number, count: number, table: number): void;
  guideLevels(r: number, g: number, b: number, count: number, weights: number, last: number, out: number): void;
  mixLists(first: number, second: number, count: number, share: number, out: number): void;
  sliceGrid(grid: number, depth: number, levels: number, count: number, first: number, step: number, out: number): void;
  weighPlanes(planes: number, length: number, weights: number, count: number, out: number): void;
}
