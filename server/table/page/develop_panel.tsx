import type { ComponentChildren, JSX } from "preact";
import type { ResultOf } from "../../../engine/commands/registry.ts";
import type { PictureTool } from "../messages.ts";
import { CropControls } from "./crop_tool.tsx";
import { type Developed, saveTrial, trial } from "./developing.ts";
import { Histogram } from "./histogram.tsx";
import { useAnswer } from "./hooks.ts";
import { act } from "./library.ts";
import { MaskControls } from "./mask_tool.tsx";
import { titled } from "./names.ts";
import { Button, Choice, Slider } from "./widgets.tsx";
import { show, ui } from "./window_state.ts";

type Control = ResultOf<"develop.controls">["controls"][number];

const TOOLS = { none: "Edit", crop: "Crop", linear: "Gradient", radial: "Radial", brush: "Brush" };
/** These come first; the other sections keep the order of the controls table. */
const FIRST = ["wb", "light", "color", "effects"];
const KELVIN = ["wb.temp", "wb.tint"];

export function DevelopPanel({ id }: { id: number }): JSX.Element {
  const developed = useAnswer("develop.get", { id });
  const controls = useAnswer("develop.controls", { id })?.controls;
  const tool = ui.tool.value;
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
      {developed && tool === "crop" && <CropControls id={id} angle={developed.settings.crop?.angle ?? 0} />}
      {developed && tool !== "crop" && tool !== "none" && (
        <MaskControls id={id} kind={tool} masks={developed.settings.masks ?? []} />
      )}
      {developed && controls && tool === "none" && <Sliders id={id} developed={developed} controls={controls} />}
    </>
  );
}

function Sliders({ id, developed, controls }: { id: number; developed: Developed; controls: Control[] }): JSX.Element {
  const monochrome = developed.settings.bw?.enabled === true;
  // A raw's white balance is in Kelvin; any other photo's is a shift.
  const usable = controls.filter((control) =>
    !control.id.startsWith("wb.") || KELVIN.includes(control.id) === developed.raw
  );
  const sections = Map.groupBy(usable, (control) => control.id.split(".")[0]);
  const hidden = ["crop", monochrome ? "mixer" : "bw"];
  return (
    <>
      <div class="choice actions" role="group" aria-label="Whole photo">
        <Button widget="develop.auto" onClick={() => act("develop.auto", { id })}>Auto</Button>
        <Button
          widget="develop.monochrome"
          pressed={monochrome}
          onClick={() =>
            act("develop.set", {
              id,
              settings: { bw: { enabled: !monochrome } },
              label: monochrome ? "Colour" : "Black and white",
            })}
        >
          B&amp;W
        </Button>
        <Button widget="develop.reset" onClick={() => act("develop.reset", { id })}>Reset</Button>
      </div>
      <Fold section="presets">
        <Presets id={id} />
      </Fold>
      {[...new Set([...FIRST, ...sections.keys()])].filter((section) => !hidden.includes(section)).map((section) => (
        <Fold key={section} section={section}>
          {sections.get(section)!.map((control) => {
            const name = control.id.slice(section.length + 1);
            const initial = control.default ?? developed.asShot?.[name as "temp" | "tint"] ?? control.min;
            return (
              <Slider
                key={control.id}
                {...control}
                widget={control.id}
                name={titled(name)}
                // Photographs live at the low end of the Kelvin scale.
                max={control.id === "wb.temp" ? Math.max(12_000, control.value ?? 0) : control.max}
                initial={initial}
                value={control.value ?? initial}
                onDraft={(value) => trial.value = { [control.id]: value }}
                onCommit={(value) => saveTrial("develop.set", { id, control: control.id, value })}
              />
            );
          })}
        </Fold>
      ))}
    </>
  );
}

function Fold({ section, children }: { section: string; children: ComponentChildren }): JSX.Element {
  const others = ui.sections.value.filter((each) => each !== section);
  const open = others.length < ui.sections.value.length;
  return (
    <section class="fold" aria-label={titled(section)}>
      <button
        type="button"
        data-widget={`section.${section}`}
        aria-expanded={open}
        onClick={() => show({ sections: open ? others : [...others, section] })}
      >
        {titled(section)}
      </button>
      {open && children}
    </section>
  );
}

function Presets({ id }: { id: number }): JSX.Element {
  const presets = useAnswer("presets.list", {})?.presets ?? [];
  return (
    <div class="chips">
      {presets.map((preset) => (
        <Button
          key={preset.id}
          widget={`preset.${preset.id}`}
          onClick={() => act("preset.apply", { id, preset: preset.id })}
        >
          {preset.name}
        </Button>
      ))}
    </div>
  );
}
