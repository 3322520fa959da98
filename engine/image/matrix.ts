/** A 3 x 3 matrix, row by row. */
export type Matrix = readonly number[];
export type Vector = readonly number[];

export const diagonal = ([a, b, c]: Vector): Matrix => [a, 0, 0, 0, b, 0, 0, 0, c];
export const IDENTITY = diagonal([1, 1, 1]);

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const transform = (m: Matrix, v: Vector): number[] => [0, 3, 6].map((row) => dot(m.slice(row), v));
export const transpose = (m: Matrix): Matrix => m.map((_, i) => m[i % 3 * 3 + Math.floor(i / 3)]);

/** The product; the last matrix acts first. */
export function multiply(...matrices: Matrix[]): Matrix {
  return matrices.reduce((a, b) => [0, 3, 6].flatMap((row) => transform(transpose(b), a.slice(row))));
}

export function invert([a, b, c, d, e, f, g, h, i]: Matrix): Matrix {
  const adjugate = [
    ...[e * i - f * h, c * h - b * i, b * f - c * e],
    ...[f * g - d * i, a * i - c * g, c * d - a * f],
    ...[d * h - e * g, b * g - a * h, a * e - b * d],
  ];
  const determinant = a * adjugate[0] + b * adjugate[3] + c * adjugate[6];
  return adjugate.map((value) => value / determinant);
}

/** Scales each row to sum to 1, so that white stays exactly white. */
export function keepWhite(m: Matrix): Matrix {
  return multiply(invert(diagonal(transform(m, [1, 1, 1]))), m);
}

export function isIdentity(m: Matrix, tolerance = 1e-6): boolean {
  return m.every((value, i) => Math.abs(value - IDENTITY[i]) <= tolerance);
}

/** Gauss-Jordan elimination. Each row ends with its right-hand side; the matrix is positive definite. */
export function solveLinear(rows: number[][]): number[] {
  rows.forEach((pivot, column) => {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[column] / pivot[column];
      pivot.forEach((value, i) => row[i] -= factor * value);
    }
  });
  return rows.map((row, i) => row.at(-1)! / row[i]);
}
