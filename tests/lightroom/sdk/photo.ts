// A photo as the model keeps it.

/**
 * `raw` and `text` hold metadata under the SDK's keys; `develop` holds the settings that were ever set.
 * `defaults` are those that the camera and the user's raw default give it, where they are not Adobe's.
 */
export function newPhoto({ path, raw = {}, text = {}, ...rest }) {
  return {
    sdkType: "LrPhoto",
    uuid: crypto.randomUUID().toUpperCase(),
    path,
    raw: { fileFormat: "JPG", pickStatus: 0, width: 6000, height: 4000, fileSize: 9e6, ...raw },
    text: { ...text },
    isRaw: ["RAW", "DNG"].includes(raw.fileFormat),
    orientation: 1,
    keywords: new Set(),
    develop: {},
    history: [],
    snapshots: [],
    copies: [],
    editCount: 0,
    touched: Date.now() - 864e5,
    ...rest,
  };
}

/** Lightroom dates a photo that has no Date Time Original too. `datedAs` is the time that it chose. */
export const captureTimeOf = (photo) => photo.raw.dateTimeOriginalISO8601 ?? photo.datedAs;

export function touch(photo) {
  photo.touched = Date.now();
  photo.editCount++;
}

export function checkPhotos(photos) {
  if (!Array.isArray(photos) || photos.some((photo) => photo?.sdkType !== "LrPhoto")) {
    throw new Error("Expected an array of LrPhoto");
  }
  return photos;
}
