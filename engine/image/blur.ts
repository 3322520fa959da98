import { inKernelMemory, kernels, scratch } from "../kernels/kernels.ts";

/** Up to this sigma, a true Gaussian is quicker than boxes. */
const WIDEST_GAUSSIAN = 2.4;

/** A box of `2 * radius + 1` whole pixels, and the fraction of the next pixel on each side, for an exact variance. */
function boxFor(variance: number): { radius: number; fraction: number } {
  const radius = Math.floor(Math.sqrt(12 * variance + 1) / 2 - 0.5);
  const spare = variance - radius * (radius + 1) / 3;
  return { radius, fraction: (2 * radius + 1) * spare / (2 * ((radius + 1) ** 2 - variance)) };
}

/** A Gaussian's weights, from its centre outwards. One that is narrower than a pixel keeps at least its variance. */
function gaussianWeights(sigma: number): number[] {
  if (sigma < 0.6) return [1 - sigma * sigma, sigma * sigma / 2];
  const weights = Array.from({ length: Math.ceil(2.5 * sigma) + 1 }, (_, i) => Math.exp(-0.5 * (i / sigma) ** 2));
  const total = 2 * weights.reduce((a, b) => a + b) - weights[0];
  return weights.map((weight) => weight / total);
}

/** How many pixels away a blur still reaches. */
export function blurReach(sigma: number): number {
  return sigma <= WIDEST_GAUSSIAN ? gaussianWeights(sigma).length - 1 : 2 * (boxFor(sigma * sigma / 2).radius + 1);
}

/**
 * Blurs a plane into `to`, which may be `from`. For a wide blur, two boxes stand in for the Gaussian, so that its time
 * does not depend on `sigma`. Planes outside the kernels' memory are copied. Inside it, three floats past the end of
 * `to` may be written.
 */
export function blur(from: Float32Array, to: Float32Array, width: number, sigma: number): Float32Array {
  const height = from.length / width;
  const copied = from === to || !inKernelMemory(from);
  const source = copied ? scratch("blur source", from.length) : from;
  if (copied) source.set(from);
  const direct = inKernelMemory(to);
  const out = direct ? to : scratch("blur target", from.length);
  const work = scratch("blur rows", 2 * (width + blurReach(sigma)) + 16).byteOffset;
  if (sigma <= WIDEST_GAUSSIAN) {
    const values = gaussianWeights(sigma);
    const weights = scratch("blur weights", 16);
    weights.set(values);
    kernels.convolve(source.byteOffset, out.byteOffset, width, height, weights.byteOffset, values.length - 1, work);
  } else {
    const { radius, fraction } = boxFor(sigma * sigma / 2);
    const between = scratch("blur between", from.length).byteOffset;
    kernels.boxBlur(source.byteOffset, between, width, height, radius, fraction, work);
    kernels.boxBlur(between, out.byteOffset, width, height, radius, fraction, work);
  }
  if (!direct) to.set(out);
  return to;
}
