/** A band of rows: `top` is in it, `bottom` is not. */
export interface Strip {
  top: number;
  bottom: number;
}

/** The strips of a picture that this thread claims. Workers that share `counter` divide the picture as they go. */
export function* claimStrips(counter: Int32Array, height: number, rows: number): Generator<Strip> {
  for (let top; (top = Atomics.add(counter, 0, 1) * rows) < height;) {
    yield { top, bottom: Math.min(height, top + rows) };
  }
}

/** A strip with `margin` more rows on both sides, where the picture has them. */
export function widen({ top, bottom }: Strip, margin: number, height: number): Strip {
  return { top: Math.max(0, top - margin), bottom: Math.min(height, bottom + margin) };
}
