// Develop settings, presets and snapshots. A bad value raises nothing here, because it raises nothing in Lightroom.
import { isDeepStrictEqual } from "node:util";
import { allYielding } from "../machine.ts";
import { noteHazards, startComputing } from "./ai.ts";
import {
  COLOUR_ONLY,
  INERT,
  KEYS,
  MONOCHROME_ONLY,
  NON_RAW_ONLY,
  OPTIONAL,
  RAW_DEFAULTS,
  RAW_ONLY,
} from "./develop_keys.ts";
import { stage, stagePhoto } from "./gate.ts";
import { touch } from "./photo.ts";
import { isAtLeast, openInDevelop } from "./window.ts";

const CLAMPED = ["Exposure2012", "SharpenRadius", ...RAW_ONLY, ...NON_RAW_ONLY];
const WHITE_BALANCE = [...RAW_ONLY, ...NON_RAW_ONLY];
const AUTO = { Exposure2012: 0.3, Highlights2012: -40, Shadows2012: 35, Vibrance: 15 };
const AUTO_MS = 100;
const ORIENTATIONS = [undefined, "AB", "BA", "CD", "DC", "CB", "BC", "AD", "DA"];

const asShot = ({ asShot }, key) => asShot?.[{ Temperature: "temp", Tint: "tint" }[key]];
export const initial = (photo, key) =>
  photo.defaults?.[key] ?? (photo.isRaw ? asShot(photo, key) ?? RAW_DEFAULTS[key] : undefined) ?? KEYS[key].initial;
const differs = (photo, key) => key in photo.develop && !isDeepStrictEqual(photo.develop[key], initial(photo, key));
export const hasAdjustments = (photo) =>
  Object.keys(photo.develop).some((key) => !/^(Crop|UprightTransform)/.test(key) && differs(photo, key));
export const isCropped = (photo) =>
  Object.keys(photo.develop).some((key) => /^Crop(?!Constrain)/.test(key) && differs(photo, key));

export function croppedSize({ develop, orientation, raw }) {
  const { CropLeft = 0, CropTop = 0, CropRight = 1, CropBottom = 1 } = develop;
  const shares = [CropRight - CropLeft, CropBottom - CropTop];
  if (orientation > 4) shares.reverse();
  return { width: Math.round(raw.width * shares[0]), height: Math.round(raw.height * shares[1]) };
}

export function developSettings(photo) {
  const settings = { orientation: ORIENTATIONS[photo.orientation] };
  for (const key in KEYS) settings[key] = photo.develop[key] ?? initial(photo, key);
  for (const key of OPTIONAL) if (!(key in photo.develop)) delete settings[key];
  const absent = [
    ...settings.ConvertToGrayscale ? COLOUR_ONLY : MONOCHROME_ONLY,
    ...photo.isRaw ? NON_RAW_ONLY : RAW_ONLY,
    ...photo.asShotUnknown && settings.WhiteBalance === "As Shot" ? WHITE_BALANCE : [],
  ];
  for (const key of absent) delete settings[key];
  return settings;
}

/** Merges settings into a photo, as Lightroom does. */
export function applySettings(app, photo, settings, historyName = "Multiple Settings") {
  if (photo.raw.fileFormat === "VIDEO" || photo.locked) return;
  noteHazards(app, photo, settings);
  const isOpen = openInDevelop(app) === photo;
  const monochrome = settings.ConvertToGrayscale ?? photo.develop.ConvertToGrayscale;
  const ignored = [...INERT, ...app.faults.droppedKeys, ...monochrome ? COLOUR_ONLY : MONOCHROME_ONLY];
  const next = { ...photo.develop };
  for (const [key, value] of Object.entries(settings)) {
    const known = KEYS[key];
    if (!known || ignored.includes(key) || typeof value !== typeof known.initial) continue;
    const clamped = known.max === undefined ? value : Math.min(known.max, Math.max(known.min, value));
    if (!isOpen) next[key] = value;
    else if (clamped === value || CLAMPED.includes(key)) next[key] = clamped;
  }
  if (!photo.isRaw && RAW_ONLY.some((key) => key in settings)) photo.ruined = true;
  // Under As Shot, numbers alone are ignored. A mode alone leaves the numbers as they were.
  if ((next.WhiteBalance ?? "As Shot") === "As Shot" && !settings.WhiteBalance) {
    for (const key of WHITE_BALANCE) if (key in settings) next[key] = photo.develop[key] ?? initial(photo, key);
  }
  if (settings.PerspectiveUpright !== undefined) Object.assign(next, afterUpright(next));
  setDevelop(photo, next, historyName);
  if (settings.AutoTone) deferAuto(app, photo);
}

/** Lightroom adds Upright's matrix itself. Constrained to the picture, it also pulls the crop in. */
function afterUpright({ PerspectiveUpright: mode, CropConstrainToWarp, CropLeft = 0, CropRight = 1 }) {
  if (mode === 0) return {};
  const crop = CropConstrainToWarp === 1 &&
    { CropLeft: Math.max(CropLeft, 0.04), CropRight: Math.min(CropRight, 0.96) };
  return { UprightTransform_0: `1,0,${mode / 100},0,1,0,0,0,1`, ...crop };
}

/** Auto's sliders read -999999 until Lightroom has worked them out. */
function deferAuto(app, photo) {
  photo.develop = { ...photo.develop, ...Object.fromEntries(Object.keys(AUTO).map((key) => [key, -999999])) };
  app.wait(AUTO_MS).then(() => photo.develop = { ...photo.develop, ...AUTO });
}

export function setDevelop(photo, develop, historyName) {
  photo.develop = develop;
  photo.history.push(historyName);
  photo.developed = Date.now();
  touch(photo);
}

/** A few presets of the kinds that come with Lightroom. */
export function addStockPresets(app) {
  addPreset(app, "Color", "Vivid", { Contrast2012: 15, Vibrance: 30, Saturation: 10 });
  addPreset(app, "Color", "Matte", { Blacks2012: 35, Contrast2012: -15 });
  addPreset(app, "B&W", "B&W High Contrast", { ConvertToGrayscale: true, Contrast2012: 45, Clarity2012: 15 });
  const sky = { What: "Mask/Image", MaskActive: true, MaskValue: 1, MaskBlendMode: 0, MaskSubType: 2, ErrorReason: 0 };
  const darker = { What: "Correction", CorrectionName: "Sky", CorrectionActive: true, LocalExposure2012: -0.15 };
  addPreset(app, "Adaptive: Sky", "Dark Drama", { MaskGroupBasedCorrections: [{ ...darker, CorrectionMasks: [sky] }] });
  addPreset(app, "Adaptive: Blur Background", "Subtle", { LensBlur: { Active: true, BlurAmount: 30 } });
}

/** Installs a preset, as the user would. */
export function addPreset(app, folderName, name, settings) {
  let folder = app.presetFolders.find((other) => other.name === folderName);
  if (!folder) app.presetFolders.push(folder = { sdkType: "PresetFolder", name: folderName, presets: [] });
  folder.presets.push({ sdkType: "Preset", name, settings, folder, uuid: crypto.randomUUID().toUpperCase() });
}

const scaled = (photo, settings, amount) =>
  Object.fromEntries(
    Object.entries(settings).map(([key, value]) => {
      if (typeof value !== "number" || !KEYS[key]) return [key, value];
      const from = photo.develop[key] ?? initial(photo, key);
      return [key, from + (value - from) * amount / 100];
    }),
  );

export function developSdk(app) {
  app.pluginPresets ??= [];
  /** These calls do nothing, in silence, unless the photo is open in Develop. */
  function snapshotCall(what, photo, change) {
    const inGate = app.gate?.kind === "write";
    const works = openInDevelop(app) === photo;
    if (app.strict ? !app.faults.snapshotsOutsideGate : inGate) stage(app, what, () => works && change());
    else if (works && !inGate) change();
  }
  return {
    LrApplication: {
      addDevelopPresetForPlugin(_plugin, name, settings) {
        app.pluginPresets.push({ sdkType: "Preset", name, settings, uuid: crypto.randomUUID().toUpperCase() });
        return app.pluginPresets.at(-1);
      },
      getDevelopPresetsForPlugin: (_plugin, uuid) =>
        uuid ? app.pluginPresets.find((preset) => preset.uuid === uuid) : app.pluginPresets,
      developPresetFolders: () => app.presetFolders,
      developPresetByUuid: (uuid) => app.presetFolders.flatMap(({ presets }) => presets).find((p) => p.uuid === uuid),
    },
    PresetFolder: { getName: (folder) => folder.name, getDevelopPresets: (folder) => folder.presets },
    Preset: {
      getName: (preset) => preset.name,
      getUuid: (preset) => preset.uuid,
      getSetting: (preset) => preset.settings,
      getParent: (preset) => preset.folder,
    },
    LrPhoto: allYielding({
      getDevelopSettings: (photo) => photo.raw.fileFormat === "VIDEO" ? undefined : developSettings(photo),
      applyDevelopSettings(photo, settings, historyName) {
        for (const [key, value] of Object.entries(settings)) {
          if (typeof value === "string" && Array.isArray(KEYS[key]?.initial)) {
            throw new Error(`bad argument #1 to 'ipairs' (table expected, got string) for ${key}`);
          }
        }
        stagePhoto(app, "applyDevelopSettings", photo, () => applySettings(app, photo, settings, historyName));
      },
      applyDevelopPreset(photo, preset, _plugin, amount = 100, updateAi = false) {
        if (preset?.sdkType !== "Preset") throw new Error("Expected an LrDevelopPreset");
        stagePhoto(app, "applyDevelopPreset", photo, () => {
          applySettings(app, photo, scaled(photo, preset.settings, amount), preset.name);
          photo.presetAt = Date.now();
          if (updateAi && isAtLeast(app, 15, 3)) startComputing(app, photo);
        });
      },
      getDevelopSnapshots: (photo) =>
        photo.snapshots.map(({ snapshotID, name, id_global }) => ({ snapshotID, name, id_global })),
      createDevelopSnapshot(photo, name, updateInPlace) {
        const taken = photo.snapshots.find((snapshot) => snapshot.name === name);
        const fresh = { name, snapshotID: crypto.randomUUID(), id_global: crypto.randomUUID() };
        stage(app, "createDevelopSnapshot", () => {
          if (!taken) photo.snapshots.push({ ...fresh, develop: photo.develop });
          else if (updateInPlace) taken.develop = photo.develop;
        });
        return !taken || Boolean(updateInPlace);
      },
      applyDevelopSnapshot(photo, id) {
        const snapshot = photo.snapshots.find(({ snapshotID }) => snapshotID === id);
        snapshotCall(
          "applyDevelopSnapshot",
          photo,
          () => snapshot && setDevelop(photo, snapshot.develop, snapshot.name),
        );
      },
      deleteDevelopSnapshot(photo, id) {
        const key = app.faults.snapshotKey ?? "id_global";
        snapshotCall("deleteDevelopSnapshot", photo, () => {
          const at = photo.snapshots.findIndex((each) => each[key] === id);
          if (at >= 0) photo.snapshots.splice(at, 1);
        });
      },
    }),
  };
}
