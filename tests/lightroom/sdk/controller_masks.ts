// LrDevelopController's masking calls. Each function is given the photo that is open in Develop.
import { computeAi } from "./ai.ts";
import { setDevelop } from "./develop.ts";
import { modalDialog } from "./window.ts";

/** Only these finish without the user. The others wait for a drawing or a choice from a menu, and make nothing. */
const AUTOMATIC = {
  subject: { MaskSubType: 1 },
  sky: { MaskSubType: 2 },
  background: { MaskSubType: 0, MaskSubCategoryID: 22 },
};
const SLIDERS_OF_2012 = ["Exposure", "Contrast", "Highlights", "Shadows", "Whites", "Blacks", "Clarity"];

const newId = () => crypto.randomUUID().toUpperCase();
const masksOf = (photo) => photo.develop.MaskGroupBasedCorrections ?? [];
const saveMasks = (photo, masks) => setDevelop(photo, { ...photo.develop, MaskGroupBasedCorrections: masks }, "Mask");

export function maskController(app) {
  const chosen = { mask: undefined, tool: undefined };
  const selectedOf = (photo) => masksOf(photo).find(({ CorrectionID }) => CorrectionID === chosen.mask);

  function changeMask(photo, id, change) {
    saveMasks(photo, masksOf(photo).flatMap((mask) => mask.CorrectionID === id ? change(mask) : mask));
  }
  const changingTool = (change) => (photo, id = chosen.tool) =>
    changeMask(photo, chosen.mask, (mask) => ({
      ...mask,
      CorrectionMasks: mask.CorrectionMasks.flatMap((tool) => tool.MaskID === id ? change(tool) : tool),
    }));
  const inverted = (tool) => ({ ...tool, MaskInverted: !tool.MaskInverted });
  const invertedMask = (mask) => ({ ...mask, CorrectionMasks: mask.CorrectionMasks.map(inverted) });

  /** `place` puts the new component among the photo's masks. */
  const detecting = (more, place) => (photo, type, subtype) => {
    const kind = type === "aiSelection" && AUTOMATIC[subtype];
    if (!kind) return;
    if (photo.absent?.includes(kind.MaskSubType)) return void modalDialog(app, `No ${subtype} was found.`);
    const tool = { What: "Mask/Image", MaskID: newId(), MaskName: subtype, MaskActive: true, MaskValue: 1 };
    const finish = () => {
      place(photo, { ...tool, MaskBlendMode: 0, MaskInverted: false, ...kind, ...more });
      computeAi(photo);
    };
    if (app.strict) app.wait(app.faults.aiMs).then(finish);
    else finish();
  };
  function asNewMask(photo, tool) {
    Object.assign(chosen, { mask: newId(), tool: tool.MaskID });
    const mask = { What: "Correction", CorrectionID: chosen.mask, CorrectionName: `Mask ${masksOf(photo).length + 1}` };
    saveMasks(photo, [...masksOf(photo), { ...mask, CorrectionActive: true, CorrectionMasks: [tool] }]);
  }
  const inSelectedMask = (photo, tool) =>
    changeMask(photo, chosen.mask, (mask) => ({ ...mask, CorrectionMasks: [...mask.CorrectionMasks, tool] }));

  /** `local_Exposure` is stored as `LocalExposure2012`, in quarters of its range. */
  function localSlider(name) {
    const slider = name.replace("local_", "");
    return [`Local${slider}${SLIDERS_OF_2012.includes(slider) ? "2012" : ""}`, slider === "Exposure" ? 4 : 100];
  }

  return {
    getLocal(photo, name) {
      const [key, scale] = localSlider(name);
      return selectedOf(photo) && (selectedOf(photo)[key] ?? 0) * scale;
    },
    setLocal(photo, name, value) {
      const [key, scale] = localSlider(name);
      changeMask(photo, chosen.mask, (mask) => ({ ...mask, [key]: value / scale }));
    },
    inDevelop: {
      createNewMask: detecting({}, asNewMask),
      addToCurrentMask: detecting({}, inSelectedMask),
      subtractFromCurrentMask: detecting({ MaskBlendMode: 1 }, inSelectedMask),
      intersectWithCurrentMask: detecting({ MaskBlendMode: 1, MaskInverted: true }, inSelectedMask),
      resetMasking: (photo) => saveMasks(photo, []),
      getAllMasks: (photo) =>
        masksOf(photo).map(({ CorrectionID, CorrectionName, CorrectionActive, CorrectionMasks = [] }) => ({
          ID: CorrectionID,
          Name: CorrectionName,
          Hidden: CorrectionActive === false,
          Tools: CorrectionMasks.map(({ MaskID, MaskName, What }) => ({ ID: MaskID, Name: MaskName, Type: What })),
        })),
    },
    /** These also need the masking tool open. */
    withTool: {
      getSelectedMask: (photo) => selectedOf(photo)?.CorrectionID,
      getSelectedMaskTool: (photo) => selectedOf(photo) && chosen.tool,
      selectMask: (_, id) => void (chosen.mask = id),
      selectMaskTool: (_, id) => void (chosen.tool = id),
      deleteMask: (photo, id = chosen.mask) => changeMask(photo, id, () => []),
      invertMask: (photo, id = chosen.mask) => changeMask(photo, id, invertedMask),
      duplicateAndInvertMask: (photo, id = chosen.mask) =>
        changeMask(photo, id, (mask) => [mask, { ...invertedMask(mask), CorrectionID: newId() }]),
      toggleHideMask: (photo, id = chosen.mask) =>
        changeMask(photo, id, (mask) => ({ ...mask, CorrectionActive: !mask.CorrectionActive })),
      deleteMaskTool: changingTool(() => []),
      toggleInvertMaskTool: changingTool(inverted),
      toggleHideMaskTool: changingTool((tool) => ({ ...tool, MaskActive: !tool.MaskActive })),
    },
  };
}
