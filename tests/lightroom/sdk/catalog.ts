// The catalog's photos and folders.
import { existsSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { allYielding } from "../machine.ts";
import { describeFile } from "../photos.ts";
import { stage, stageBirth } from "./gate.ts";
import { newPhoto } from "./photo.ts";
import { NO_FILTER } from "./view_filter.ts";

export function newCatalog(path) {
  const catalog = {
    sdkType: "LrCatalog",
    path,
    nextId: 1000,
    photos: [],
    keywords: [],
    collections: [],
    undoSteps: [],
  };
  const indexes = { byUuid: new Map(), byPath: new Map(), folders: new Map() };
  const shown = { sources: ["all_photographs"], viewFilter: NO_FILTER, selection: [], active: undefined };
  return Object.assign(catalog, indexes, shown);
}

export function insertPhoto(catalog, photo) {
  photo.localIdentifier ??= catalog.nextId++;
  photo.fields = { catalog };
  catalog.photos.push(photo);
  catalog.byUuid.set(photo.uuid, photo);
  if (!photo.master) catalog.byPath.set(photo.path, photo);
  const path = dirname(photo.path);
  if (!catalog.folders.has(path)) catalog.folders.set(path, { sdkType: "LrFolder", path });
  return photo;
}

/** Removes a photo, as the user would. */
export function removePhoto(catalog, photo) {
  catalog.photos = catalog.photos.filter((other) => other !== photo);
  catalog.byUuid.delete(photo.uuid);
  if (!photo.master) catalog.byPath.delete(photo.path);
  for (const { photos } of catalog.collections) photos.delete(photo);
}

/** Stacks photos, as the user would, with the first on top. */
export function stackPhotos(photos, { collapsed = false } = {}) {
  const stack = { photos, collapsed };
  for (const photo of photos) photo.stack = stack;
}

export const photosIn = (catalog, folder, deep) =>
  catalog.photos.filter(({ path }) => deep ? path.startsWith(folder.path + sep) : dirname(path) === folder.path);

export function catalogSdk(app) {
  const parentOf = ({ path }) => {
    const above = [...app.catalog.folders.values()].filter((other) => path.startsWith(other.path + sep));
    return above.sort((a, b) => b.path.length - a.path.length)[0];
  };
  const foldersUnder = (parent) => [...app.catalog.folders.values()].filter((folder) => parentOf(folder) === parent);
  return {
    LrCatalog: {
      type: () => "LrCatalog",
      ...allYielding({
        getPath: (catalog) => catalog.path,
        getAllPhotos: (catalog) => catalog.photos,
        findPhotoByUuid: (catalog, uuid) => catalog.byUuid.get(uuid),
        findPhotoByPath: (catalog, path) => catalog.byPath.get(path),
        getPhotoByLocalId: (catalog, id) =>
          catalog.photos.find((photo) => photo.localIdentifier === id) ?? { sdkType: "LrPhoto", localIdentifier: id },
        getFolders: () => foldersUnder(undefined),
        getFolderByPath: (catalog, path) => catalog.folders.get(path),
        async addPhoto(catalog, path) {
          stage(app, "addPhoto", () => {});
          if (catalog.byPath.has(path)) throw new Error(`The photo is already in the catalog: ${path}`);
          const photo = newPhoto(await describeFile(path));
          return stageBirth(app, "addPhoto", photo, () => insertPhoto(catalog, photo));
        },
      }),
    },
    LrPhoto: {
      type: () => "LrPhoto",
      ...allYielding({ checkPhotoAvailability: (photo) => existsSync(photo.path) }),
    },
    LrFolder: {
      type: () => "LrFolder",
      ...allYielding({
        getName: (folder) => basename(folder.path),
        getPath: (folder) => folder.path,
        getParent: parentOf,
        getChildren: foldersUnder,
        getPhotos: (folder, deep) => photosIn(app.catalog, folder, deep),
      }),
    },
  };
}
