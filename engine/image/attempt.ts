/** The result of reading optional metadata, or nothing if that is damaged. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Runs `read`, and if it throws, says in `warnings` that `what` was left out. */
export function orWarn<T>(warnings: string[], what: string, read: () => T): T | undefined {
  try {
    return read();
  } catch {
    warnings.push(`its ${what} is damaged or absurd, and was left out`);
  }
}
