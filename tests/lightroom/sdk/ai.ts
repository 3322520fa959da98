// Settings that Lightroom computes with its models: AI masks, adaptive profiles and Lens Blur's depth.
import { values } from "../lua_state.ts";
import { allYielding } from "../machine.ts";
import { stage } from "./gate.ts";
import { isAtLeast } from "./window.ts";

/** Up to version 15.5, an update this soon after a preset is lost. */
const LOST_AFTER_PRESET_MS = 100;

const componentsOf = ({ MaskGroupBasedCorrections = [] }) =>
  MaskGroupBasedCorrections.flatMap(({ CorrectionMasks = [] }) => CorrectionMasks);
const isUncomputed = ({ What, MaskDigest, ErrorReason }) => What === "Mask/Image" && !MaskDigest && !ErrorReason;
const lacksDepth = ({ LensBlur, DepthMapInfo }) => Boolean(LensBlur?.Active && !DepthMapInfo?.DepthSource);
const lacksLook = ({ Look, AILook }) => /^Adaptive/.test(Look?.Name) && !AILook?.Active;

export const needsAiUpdate = ({ develop }) =>
  componentsOf(develop).some(isUncomputed) || lacksDepth(develop) || lacksLook(develop);

/** `photo.absent` lists the mask subtypes that the models do not find in it. */
export function computeAi(photo) {
  const develop = structuredClone(photo.develop);
  for (const component of componentsOf(develop).filter(isUncomputed)) {
    if (photo.absent?.includes(component.MaskSubType)) component.ErrorReason = 1;
    else Object.assign(component, { MaskDigest: photo.uuid, InputDigest: photo.uuid, ModelVersion: 234881976 });
  }
  if (lacksDepth(develop)) develop.DepthMapInfo = { DepthSource: 2 };
  if (lacksLook(develop)) develop.AILook = { Active: true };
  photo.develop = develop;
}

/** What Lightroom is reported not to survive. It is recorded, and not raised, because Lightroom raises nothing. */
export function noteHazards(app, photo, settings) {
  if (photo.computing) app.crashes.push("Lightroom froze: a photo was changed while its AI settings were computed.");
  if (componentsOf(settings).some(({ CorrectionRangeMask }) => CorrectionRangeMask?.PointModels?.length > 1)) {
    app.crashes.push("Lightroom crashed, and will at every start: a colour range with two samples was written.");
  }
}

export function startComputing(app, photo) {
  // Without its models, Lightroom does nothing and says nothing.
  if (app.faults.noModels || !needsAiUpdate(photo)) return;
  photo.computing = true;
  app.wait(app.faults.aiMs).then(() => {
    computeAi(photo);
    photo.computing = false;
  });
}

export function aiSdk(app) {
  function update(photos) {
    const tooSoon = (photo) => !isAtLeast(app, 15, 6) && Date.now() - photo.presetAt < LOST_AFTER_PRESET_MS;
    // Only what an earlier gate wrote is seen.
    const due = photos.filter((photo) => needsAiUpdate(photo) && !tooSoon(photo));
    const start = () => due.forEach((photo) => startComputing(app, photo));
    if (app.strict || app.gate?.kind === "write") stage(app, "updateAISettings", start);
    else start();
  }
  const isAvailable = ({ locked, computing }) => !locked && !computing;
  const recent = isAtLeast(app, 15, 3);
  return {
    LrPhoto: allYielding({
      updateAISettings: (photo) => update([photo]),
      ...(recent && { needsUpdateAISettings: needsAiUpdate, isAvailableForEditing: isAvailable }),
    }),
    LrCatalog: allYielding({
      updateAISettings: (catalog, photos = catalog.selection) => update(photos),
      deleteAllEmptyMasks(catalog, photos = catalog.selection) {
        const isFound = ({ CorrectionMasks = [] }) => !CorrectionMasks.every(({ ErrorReason }) => ErrorReason);
        stage(app, "deleteAllEmptyMasks", () => {
          for (const photo of photos) {
            const kept = photo.develop.MaskGroupBasedCorrections?.filter(isFound);
            photo.develop = { ...photo.develop, MaskGroupBasedCorrections: kept ?? [] };
          }
        });
      },
      ...(recent && {
        getPhotosAvailableForEditing: (_, photos) =>
          values(photos.filter(isAvailable), photos.filter((photo) => !isAvailable(photo))),
      }),
    }),
  };
}
