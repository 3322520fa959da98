/** `[x0, y0, x1, y1]`, from 0 to 1 unless said otherwise. */
export type Box = number[];

export const areaOf = ([x0, y0, x1, y1]: Box): number => Math.max(0, x1 - x0) * Math.max(0, y1 - y0);

export const centreOf = ([x0, y0, x1, y1]: Box): number[] => [(x0 + x1) / 2, (y0 + y1) / 2];

export const contains = ([x0, y0, x1, y1]: Box, [x, y]: number[]): boolean => x >= x0 && x <= x1 && y >= y0 && y <= y1;

export function sharedArea(a: Box, b: Box): number {
  return areaOf(a.map((edge, at) => at < 2 ? Math.max(edge, b[at]) : Math.min(edge, b[at])));
}

/** Intersection over union. */
export function overlap(a: Box, b: Box): number {
  const shared = sharedArea(a, b);
  return shared / (areaOf(a) + areaOf(b) - shared);
}

/** Non-maximum suppression: the surest first, without those that overlap a surer one by more than `limit`. */
export function distinct<Found extends { box: Box; score: number }>(found: Found[], limit: number): Found[] {
  const kept: Found[] = [];
  for (const one of found.toSorted((a, b) => b.score - a.score)) {
    if (kept.every(({ box }) => overlap(box, one.box) <= limit)) kept.push(one);
  }
  return kept;
}
