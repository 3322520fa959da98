// What Lightroom's window does late: switching modules and sources, selecting, and loading a photo in Develop.

/** The longest that the Develop module goes on describing the previous photo. */
const LOADING_MS = 300;

/** A seeded delay of half to all of `faults.lateMs` (mulberry32). */
function nextDelay(app) {
  app.seed = (app.seed + 0x6d2b79f5) | 0;
  let mixed = Math.imul(app.seed ^ (app.seed >>> 15), 1 | app.seed);
  mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
  return app.faults.lateMs * (0.5 + ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 33);
}

/** Makes a change to the window some time after it was asked for, and after those that were asked for before it. */
export function late(app, change) {
  if (app.faults.lateMs === 0) return void change();
  const delay = nextDelay(app);
  app.windowChanges = Promise.all([app.windowChanges, app.wait(delay)]).then(() => {
    const previous = openInDevelop(app);
    change();
    app.loading = { previous, until: Date.now() + Math.min(delay, LOADING_MS) };
  });
}

/** The photo that the Develop module's calls act on, if any. */
export function openInDevelop(app) {
  if (app.module !== "develop") return undefined;
  return Date.now() < app.loading?.until ? app.loading.previous : app.catalog.active;
}

/** Opens a modal dialog. The promise resolves when a test answers it with `app.closeModal()`. */
export function modalDialog(app, title) {
  app.dialogs.push({ title });
  return new Promise((resolve) => app.closeModal = resolve);
}

export function isAtLeast(app, major, minor) {
  return app.version.major > major || (app.version.major === major && app.version.minor >= minor);
}
