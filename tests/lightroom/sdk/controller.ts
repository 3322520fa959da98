// LrSelection and LrDevelopController, which act as the user's own keys and sliders do: at once, and with no gate.
import { values } from "../lua_state.ts";
import { removePhoto } from "./catalog.ts";
import { enhanceController } from "./controller_enhance.ts";
import { maskController } from "./controller_masks.ts";
import { applySettings, developSettings, initial, setDevelop } from "./develop.ts";
import { KEYS } from "./develop_keys.ts";
import { refuseInGate } from "./gate.ts";
import { COLOURS, setMetadata } from "./metadata.ts";
import { filmstrip, select, targets } from "./selection.ts";
import { rememberForUndo } from "./undo.ts";
import { isAtLeast, late, openInDevelop } from "./window.ts";

function selection(app) {
  const choose = (pick) => (...args) => select(app.catalog, pick(app.catalog, filmstrip(app.catalog), ...args));
  const step = (by) => choose(({ active }, strip) => [strip[strip.indexOf(active) + by] ?? active ?? []].flat());
  const setting = (key, valueOf) => (given) => {
    for (const photo of targets(app)) {
      rememberForUndo(app, photo);
      setMetadata(photo, key, valueOf(photo, given));
    }
  };
  function removeFromCatalog() {
    for (const photo of targets(app).flatMap((target) => [target, ...target.copies])) removePhoto(app.catalog, photo);
    select(app.catalog, []);
  }
  const rating = (photo) => photo?.raw.rating ?? 0;
  const toggles = COLOURS.map((colour) => [
    `toggle${colour[0].toUpperCase()}${colour.slice(1)}Label`,
    setting("colorNameForLabel", (photo) => photo.colour === colour ? "none" : colour),
  ]);
  return {
    selectNone: () => late(app, () => select(app.catalog, [])),
    ...(isAtLeast(app, 14, 3) && { removeFromCatalog }),
    selectAll: choose((_, strip) => strip),
    selectInverse: choose(({ selection }, strip) => strip.filter((photo) => !selection.includes(photo))),
    selectFirstPhoto: choose(({ selection }, strip) => (selection.length ? selection : strip).slice(0, 1)),
    selectLastPhoto: choose(({ selection }, strip) => (selection.length ? selection : strip).slice(-1)),
    deselectActive: choose(({ selection }) => selection.slice(1)),
    deselectOthers: choose(({ selection }) => selection.slice(0, 1)),
    nextPhoto: step(1),
    previousPhoto: step(-1),
    getRating: () => rating(app.catalog.active),
    setRating: setting("rating", (_, stars) => stars || undefined),
    increaseRating: setting("rating", (photo) => Math.min(5, rating(photo) + 1)),
    decreaseRating: setting("rating", (photo) => Math.max(0, rating(photo) - 1) || undefined),
    getFlag: () => app.catalog.active?.raw.pickStatus ?? 0,
    flagAsPick: setting("pickStatus", () => 1),
    flagAsReject: setting("pickStatus", () => -1),
    removeFlag: setting("pickStatus", () => 0),
    getColorLabel: () => app.catalog.active?.colour ?? (app.catalog.active?.text.label ? "other" : "none"),
    setColorLabel: setting("colorNameForLabel", (_, colour) => colour),
    clearLabels: setting("colorNameForLabel", () => "none"),
    ...Object.fromEntries(toggles),
  };
}

/** The calls that open a tool, and the keys that each panel's own reset puts back. */
const TOOLS = { goToMasking: "masking", goToRemove: "dust", goToHealing: "dust", goToEyeCorrection: "redeye" };
const RESETS = {
  resetCrop: /^Crop/,
  resetTransforms: /^(Perspective|Upright)/,
  resetHealing: /^(Retouch|RemoveAreas)/,
  resetSpotRemoval: /^(Retouch|RemoveAreas)/,
  resetRedeye: /^RedEye/,
  resetAllDevelopAdjustments: /./,
};

const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, convert(value)]));

function developController(app, observers) {
  let tool = "loupe";
  const masks = maskController(app);
  const reading = (fn) => (...args) => {
    if (app.strict) refuseInGate(app, "LrDevelopController");
    const photo = openInDevelop(app);
    if (photo) return fn(photo, ...args);
  };
  const changing = (fn) =>
    reading((photo, ...args) => {
      rememberForUndo(app, photo);
      const result = fn(photo, ...args);
      app.wait(0).then(() => observers.forEach((notify) => notify?.()));
      return result;
    });
  const resetting = (pattern) =>
    changing((photo) => {
      const kept = Object.entries(photo.develop).filter(([key]) => !pattern.test(key));
      late(app, () => setDevelop(photo, Object.fromEntries(kept), "Reset"));
    });
  const spotsOf = (photo) => developSettings(photo).RetouchAreas;
  const keyOf = (photo, name) =>
    [`${name}2012`, !photo.isRaw && `Incremental${name}`, name].find((key) => Object.hasOwn(KEYS, key));
  const get = (photo, name) =>
    name.startsWith("local_") ? masks.getLocal(photo, name) : developSettings(photo)[keyOf(photo, name)];
  function set(photo, name, value) {
    if (name.startsWith("local_")) return masks.setLocal(photo, name, value);
    const balance = ["Temperature", "Tint"].includes(name) && { WhiteBalance: "Custom" };
    applySettings(app, photo, { [keyOf(photo, name)]: value, ...balance }, name);
  }
  const nudge = (by) =>
    changing((photo, name) => set(photo, name, get(photo, name) + by * (name === "Exposure" ? 0.1 : 5)));
  // These change only what the user sees.
  const cosmetic = ["revealPanel", "revealAdjustedControls", "startTracking", "stopTracking", "setTrackingDelay"]
    .concat("setMultipleAdjustmentThreshold", "showClipping", "toggleOverlay", "setActiveColorGradingView");
  return {
    ...Object.fromEntries(cosmetic.map((name) => [name, () => {}])),
    getValue: reading(get),
    getRange: reading((photo, name) => values(KEYS[keyOf(photo, name)]?.min, KEYS[keyOf(photo, name)]?.max)),
    getProcessVersion: reading(() => "Version 6"),
    getSelectedTool: reading(() => tool),
    selectTool: reading((_, name) => void (tool = name)),
    setValue: changing(set),
    increment: nudge(1),
    decrement: nudge(-1),
    resetToDefault: changing((photo, name) => set(photo, name, initial(photo, keyOf(photo, name)))),
    setAutoTone: changing((photo) => applySettings(app, photo, { AutoTone: true }, "Auto Settings")),
    setAutoWhiteBalance: changing((photo) => applySettings(app, photo, { WhiteBalance: "Auto" }, "White Balance")),
    setProcessVersion: changing((photo) => applySettings(app, photo, { ProcessVersion: "15.4" }, "Process Version")),
    countAllSpots: reading((photo) => spotsOf(photo).length),
    getAllSpots: reading(spotsOf),
    getSelectedLensBlurBokeh: reading((photo) => photo.develop.LensBlur?.Bokeh),
    setLensBlurBokeh: changing((photo, Bokeh) =>
      applySettings(app, photo, { LensBlur: { ...photo.develop.LensBlur, Bokeh } }, "Lens Blur")
    ),
    ...mapValues(TOOLS, (name) => reading(() => void (tool = name))),
    ...mapValues(RESETS, resetting),
    ...mapValues(enhanceController(app), reading),
    ...mapValues(masks.inDevelop, reading),
    ...mapValues(masks.withTool, (fn) => reading((...args) => tool === "masking" ? fn(...args) : undefined)),
  };
}

export function controllerSdk(app) {
  const observers = [];
  return {
    LrSelection: selection(app),
    LrDevelopController: developController(app, observers),
    Simulator: {
      observeAdjustments: (notify) => observers.push(notify) - 1,
      stopObservingAdjustments: (index) => void delete observers[index],
    },
  };
}
