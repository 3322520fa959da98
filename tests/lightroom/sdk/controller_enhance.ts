// LrDevelopController's Denoise, Raw Details and Super Resolution. They are stored as one opaque filter.
import { existsSync } from "node:fs";
import { setDevelop } from "./develop.ts";
import { isAtLeast } from "./window.ts";

const OFF = { denoise: false, rawDetails: false, superRes: false, amount: 50 };

function stateOf({ develop }) {
  const filter = develop.FilterList?.Filters?.find(({ Name }) => Name === "Enhance");
  return filter ? JSON.parse(atob(filter.CompressedSettings)) : OFF;
}

export function enhanceController(app) {
  const isEnabled = (photo) => photo.isRaw && existsSync(photo.path);

  function setEnhance(photo, name, on, amount = stateOf(photo).amount) {
    if (!isEnabled(photo)) throw new Error("Für dieses Foto nicht verfügbar.");
    // A change that is made while another is computed is dropped.
    if (photo.enhancing) return;
    const state = { ...stateOf(photo), [name]: on, amount };
    state.rawDetails ||= state.denoise || state.superRes;
    const filter = { Name: "Enhance", CompressedSettings: btoa(JSON.stringify(state)) };
    photo.enhancing = state;
    app.wait(app.faults.aiMs).then(() => {
      photo.enhancing = undefined;
      setDevelop(photo, { ...photo.develop, FilterList: state.rawDetails ? { Filters: [filter] } : [] }, "Enhance");
    });
  }

  function getEnhancePanelState(photo) {
    const { denoise, rawDetails, superRes, amount } = photo.enhancing ?? stateOf(photo);
    return {
      denoiseState: denoise,
      rawDetailsState: rawDetails,
      superResState: superRes,
      denoiseAmount: amount,
      denoiseEnabled: isEnabled(photo) && !superRes,
      rawDetailsEnabled: isEnabled(photo) && !denoise && !superRes,
      superResEnabled: isEnabled(photo) && !denoise,
      denoiseInfoText: isEnabled(photo) ? "" : "Für dieses Foto nicht verfügbar.",
      enhanceNeedsUpdate: Boolean(photo.enhancing),
    };
  }

  return {
    ...(isAtLeast(app, 15, 3) && { setEnhance }),
    ...(isAtLeast(app, 14, 5) && {
      getEnhancePanelState,
      toggleEnhance: (photo, name, amount) => setEnhance(photo, name, !stateOf(photo)[name], amount),
      changeDenoiseAmount: (photo, amount) => setEnhance(photo, "denoise", true, amount),
    }),
  };
}
