/** The name of the snapshot that is saved before a photo's settings are changed. */
export function snapshotName(label: string): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return `Lighthand ${local.slice(0, 10)} ${local.slice(11, 19)}, before: ${label}`;
}
