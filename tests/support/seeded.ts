/** Numbers from 0 to 1 that are the same in every run. `seed` is a whole number above 0. */
export function seeded(seed: number) {
  return () => (seed = seed * 48271 % 2147483647) / 2147483647;
}
