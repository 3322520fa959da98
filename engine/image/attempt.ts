/** The result of reading optional metadata, or nothing if that is damaged. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
