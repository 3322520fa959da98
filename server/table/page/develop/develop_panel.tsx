import type { JSX } from "preact";
import type { PictureTool } from "../../messages.ts";
import { Scope } from "../panels/scope.tsx";
import { Histogram } from "../picture/histogram.tsx";
import { type Control, type Edit, edit, latestEdit, saveSettings, tryOut } from "../state/edit.ts";
import { useRow } from "../state/rows.ts";
import { active } from "../state/selection.ts";
import { show, ui } from "../state/window.ts";
import { Choice } from "../widgets/buttons.tsx";
import { Fold } from "../widgets/sections.tsx";
import { Slider } from "../widgets/slider.tsx";
import { forPeople, titled } from "../widgets/wording.ts";
import { CropControls } from "./crop_tool.tsx";
import { MaskControls } from "./mask_controls.tsx";
import { PhotoActions, Presets } from "./photo_actions.tsx";
import { ToneCurve } from "./tone_curve.tsx";

const TOOLS = { none: "Edit", crop: "Crop", object: "Content", linear: "Linear", radial: "Radial", brush: "Brush" };
/** These come first; the other sections keep the order of the controls table. */
const FIRST = ["wb", "light", "color", "effects"];
const KELVIN = ["wb.temp", "wb.tint"];
/** Photographs live at the low end of the Kelvin scale. */
const WARMEST_ON_TRACK = 12_000;

export function DevelopPanel(): JSX.Element {
  const row = useRow(active.value);
  const tool = ui.tool.value;
  // The last photo's controls stay, out of reach, until the next one's arrive, so the panel does not jump.
  const shown = latestEdit.value;
  if (row?.locked) return <p class="hint">{forPeople(row.locked)}</p>;
  return (
    <>
      <div class="pinned">
        <Histogram />
        <Choice<PictureTool>
          widget="tool"
          name="Tool"
          options={TOOLS}
          value={tool}
          onChange={(tool) => show({ tool })}
        />
      </div>
      {shown && (
        <div inert={!edit.value}>
          {tool === "none" && <Sliders edit={shown} />}
          {tool === "crop" && row && <CropControls edit={shown} frame={row.frame} />}
          {tool !== "none" && tool !== "crop" && <MaskControls edit={shown} tool={tool} />}
        </div>
      )}
    </>
  );
}

function Sliders({ edit }: { edit: Edit }): JSX.Element {
  const monochrome = edit.settings["bw.enabled"] === true;
  // A raw's white balance is in Kelvin; any other photo's is a shift.
  const usable = edit.controls.filter(({ id }) => !id.startsWith("wb.") || KELVIN.includes(id) === edit.raw);
  const sections = Map.groupBy(usable, ({ id }) => id.split(".")[0]);
  const hidden = ["crop", monochrome ? "mixer" : "bw"];
  return (
    <>
      <div class="tool-controls">
        <Scope changes="These buttons and presets" />
        <PhotoActions monochrome={monochrome} />
      </div>
      <Presets />
      {[...new Set([...FIRST, ...sections.keys()])].filter((section) => !hidden.includes(section)).map((section) => (
        <Fold key={section} section={section}>
          {section === "curve" && <ToneCurve edit={edit} />}
          {sections.get(section)!.map((control) => <ControlSlider key={control.id} edit={edit} control={control} />)}
        </Fold>
      ))}
    </>
  );
}

function ControlSlider({ edit, control }: { edit: Edit; control: Control }): JSX.Element {
  const { id, min, max, step } = control;
  const name = id.slice(id.indexOf(".") + 1);
  const initial = control.default ?? edit.asShot?.[name as "temp" | "tint"] ?? min;
  return (
    <Slider
      {...{ min, max, step, initial }}
      widget={id}
      name={titled(name)}
      subject={String(edit.id)}
      trackMax={id === "wb.temp" ? Math.max(WARMEST_ON_TRACK, control.value ?? 0) : max}
      value={Number(edit.settings[id] ?? control.value ?? initial)}
      onDraft={(value) => tryOut(edit.id, { [id]: value })}
      onCommit={(value, merges) => saveSettings(edit.id, { [id]: value }, { merges })}
    />
  );
}
