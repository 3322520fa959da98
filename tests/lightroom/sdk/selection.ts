// The active sources, the selection, and virtual copies, which are made of the selection.
import { turnOrientation } from "../../../engine/image/orientation.ts";
import { allYielding } from "../machine.ts";
import { insertPhoto, photosIn } from "./catalog.ts";
import { membersOf } from "./collection.ts";
import { refuseInGate, refuseInReadGate } from "./gate.ts";
import { lineage } from "./keyword.ts";
import { checkPhotos, newPhoto, touch } from "./photo.ts";
import { passesFilter } from "./view_filter.ts";
import { late } from "./window.ts";

const SOURCE_SWITCH_MS = 30;
const SOURCES = {
  kAllPhotos: "all_photographs",
  kQuickCollectionIdentifier: "quick_collection",
  kPreviousImport: "previous_import",
  kTemporaryImages: "temporary_images",
  kLastCatalogExport: "last_catalog_export",
};

function photosOf(catalog, source) {
  if (source === SOURCES.kAllPhotos) return catalog.photos;
  if (typeof source === "string") return source === SOURCES.kPreviousImport ? catalog.previousImport ?? [] : [];
  if (source.sdkType === "LrFolder") return photosIn(catalog, source, true);
  return catalog.collections.filter((node) => lineage(node).includes(source)).flatMap((node) =>
    membersOf(catalog, node)
  );
}

const isShown = (catalog, photo) =>
  passesFilter(catalog.viewFilter, photo) && !(photo.stack?.collapsed && photo.stack.photos[0] !== photo);

export const filmstrip = (catalog) =>
  [...new Set(catalog.sources.flatMap((source) => photosOf(catalog, source)))].filter((it) => isShown(catalog, it));

/** Selects photos, as the user would. Those outside the view stay unselected. */
export function select(catalog, photos) {
  const visible = catalog.sources.includes(SOURCES.kAllPhotos) ? undefined : new Set(filmstrip(catalog));
  catalog.selection = [...new Set(photos)].filter((photo) => visible?.has(photo) ?? isShown(catalog, photo));
  catalog.active = catalog.selection[0];
}

/** What a menu command acts on: the selection in the grid, and elsewhere the active photo. */
export const targets = ({ catalog, module }) => catalog.selection.slice(0, module === "library" ? undefined : 1);

function rotate(photo, degrees) {
  photo.orientation = turnOrientation(photo.orientation, degrees);
  photo.userTurns = (photo.userTurns ?? 0) + degrees;
  Object.assign(photo.raw, { width: photo.raw.height, height: photo.raw.width });
  // A new table, so that its preview is out of date.
  photo.develop = { ...photo.develop };
  photo.developed = Date.now();
  touch(photo);
}

export function selectionSdk(app) {
  // Calls of this family were seen to act on the selection, whichever photo they are called on.
  const turning = (degrees) => (photo) => (app.strict ? targets(app) : [photo]).forEach((it) => rotate(it, degrees));
  return {
    LrPhoto: allYielding({ rotateLeft: turning(-90), rotateRight: turning(90) }),
    LrCatalog: {
      ...SOURCES,
      ...allYielding({
        getTargetPhoto: (catalog) => catalog.active,
        getTargetPhotos(catalog) {
          refuseInReadGate(app, "getTargetPhotos");
          return catalog.active ? catalog.selection : filmstrip(catalog);
        },
        getMultipleSelectedOrAllPhotos: (catalog) =>
          catalog.selection.length > 1 ? catalog.selection : filmstrip(catalog),
        getActiveSources: (catalog) => catalog.sources,
        setActiveSources(catalog, given) {
          const sources = [given].flat();
          if (sources.some(({ unborn }) => unborn)) throw new Error("That collection does not exist yet");
          if (new Set(sources.map(({ sdkType }) => sdkType === "LrFolder")).size > 1) return false;
          late(app, () => {
            catalog.sources = sources;
            if (app.strict) app.wait(SOURCE_SWITCH_MS).then(() => select(catalog, []));
            else select(catalog, catalog.selection);
          });
          return true;
        },
        setSelectedPhotos(catalog, active, others) {
          if (!active) throw new Error("assertion failed!");
          const photos = checkPhotos([active, ...others]);
          late(app, () => select(catalog, photos));
        },
        createVirtualCopies(catalog, copyName) {
          if (app.strict) refuseInGate(app, "createVirtualCopies");
          const copies = targets(app).map((photo) => {
            const { path, raw, text, develop, orientation, colour, isRaw, defaults } = photo;
            const master = photo.master ?? photo;
            const copy = newPhoto({ path, raw, text, develop, orientation, colour, isRaw, defaults, master });
            copy.snapshots = master.snapshots; // They share one list.
            copy.keywords = new Set(photo.keywords);
            copy.text.copyName = copyName ?? `Copy ${master.copies.length + 1}`;
            master.copies.push(copy);
            for (const source of catalog.sources) source.photos?.add(copy);
            return insertPhoto(catalog, copy);
          });
          select(catalog, copies);
          return copies;
        },
      }),
    },
  };
}
