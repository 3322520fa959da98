import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Adjustments, Mask, Shape } from "../../../../engine/develop/masks.ts";
import type { Edit } from "../state/edit.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { Slider } from "../widgets/slider.tsx";
import { titled } from "../widgets/wording.ts";
import { drawnShape } from "./mask_shapes.ts";
import {
  addMask,
  brush,
  type BrushMode,
  changeMask,
  chooseMask,
  chosenMask,
  findMask,
  masksOf,
  type MaskTool,
  removeMask,
  showsMask,
  tryMask,
} from "./masks.ts";

const SLIDER = { min: -100, max: 100 };
const ADJUSTMENTS: Record<keyof Adjustments, { min: number; max: number; step?: number }> = {
  exposure: { min: -4, max: 4, step: 0.01 },
  contrast: SLIDER,
  highlights: SLIDER,
  shadows: SLIDER,
  whites: SLIDER,
  blacks: SLIDER,
  warmth: SLIDER,
  tint: SLIDER,
  saturation: SLIDER,
  texture: SLIDER,
  clarity: SLIDER,
  dehaze: SLIDER,
  sharpness: SLIDER,
  blur: { min: 0, max: 100 },
};

const CONTENT: Record<string, Shape> = {
  sky: { kind: "sky" },
  subject: { kind: "subject" },
  background: { kind: "background" },
  people: { kind: "person" },
  faces: { kind: "person", part: "face" },
};

const HINTS: Record<MaskTool, string> = {
  object: "Or click an object in the picture, or drag a box around it. The first use downloads a model.",
  linear: "Drag on the picture, from full effect to none.",
  radial: "Drag on the picture, from the centre outwards.",
  brush: "Paint on the picture. Erase and Move work on any mask that you choose below.",
};

/** What the keyboard gets in place of a drag. */
const READY_MADE = { linear: [[0.5, 0.1], [0.5, 0.5]], radial: [[0.5, 0.5], [0.8, 0.8]] };

export function MaskControls({ edit, tool }: { edit: Edit; tool: MaskTool }): JSX.Element {
  const mask = chosenMask.value;
  const startNew = (): void => {
    if (tool === "linear" || tool === "radial") return addMask(edit, drawnShape(tool, READY_MADE[tool]));
    chooseMask(edit.id, undefined);
    brush.mode.value = "paint";
  };
  return (
    <div class="tool-controls">
      {tool === "object" && (
        <div class="chips" role="group" aria-label="Find in the picture">
          {Object.entries(CONTENT).map(([name, shape]) => (
            <Button
              key={name}
              widget={`mask.find.${name}`}
              onClick={() => findMask(edit.id, shape, `the ${name}`)}
            >
              {titled(name)}
            </Button>
          ))}
        </div>
      )}
      {tool === "brush" && <BrushControls />}
      <small>{HINTS[tool]} The photo is shown without its crop and geometry.</small>
      <h2>Masks</h2>
      <div class="chips" role="group" aria-label="Masks">
        {masksOf(edit).map((each, index) => (
          <Button
            key={index}
            widget={`mask.${each.id}`}
            pressed={each === mask}
            onClick={() => chooseMask(edit.id, each === mask ? undefined : each.id)}
          >
            {each.name ?? `${index + 1} · ${titled(each.shapes[0].part ?? each.shapes[0].kind)}`}
          </Button>
        ))}
        {tool !== "object" && <Button widget="mask.add" class="plain" onClick={startNew}>+ New</Button>}
      </div>
      {mask && <ChosenMask edit={edit} mask={mask} />}
    </div>
  );
}

function BrushControls(): JSX.Element {
  const slider = (name: string, kept: Signal<number>, min: number, max: number, initial: number): JSX.Element => (
    <Slider
      {...{ min, max, initial }}
      widget={`brush.${name}`}
      name={`Brush ${name}`}
      subject="brush"
      value={kept.value}
      onDraft={(value) => kept.value = value}
      onCommit={(value) => kept.value = value}
    />
  );
  return (
    <>
      <Choice<BrushMode>
        widget="brush"
        name="What a drag does"
        options={{ paint: "Paint", erase: "Erase", move: "Move" }}
        value={brush.mode.value}
        onChange={(mode) => brush.mode.value = mode}
      />
      {slider("size", brush.size, 1, 25, 4)}
      {slider("feather", brush.feather, 0, 100, 50)}
    </>
  );
}

function ChosenMask({ edit, mask }: { edit: Edit; mask: Mask }): JSX.Element {
  // The red would hide what a slider does.
  const adjusted = (key: string, value: number): Pick<Mask, "adjust"> => {
    showsMask.value = false;
    return { adjust: { [key]: value } };
  };
  return (
    <>
      <div class="choice" role="group" aria-label="The chosen mask">
        <Button widget="mask.show" pressed={showsMask.value} repeats onClick={() => showsMask.value = !showsMask.value}>
          Show in red
        </Button>
        <Button
          widget="mask.invert"
          pressed={mask.invert ?? false}
          onClick={() => changeMask(edit, mask, { invert: !mask.invert })}
        >
          Invert
        </Button>
        <Button widget="mask.remove" onClick={() => removeMask(edit, mask)}>Delete</Button>
      </div>
      {Object.entries(ADJUSTMENTS).map(([key, range]) => (
        <Slider
          key={key}
          {...range}
          widget={`mask.${key}`}
          name={titled(key)}
          subject={`${edit.id} ${mask.id}`}
          initial={0}
          value={mask.adjust[key as keyof Adjustments] ?? 0}
          onDraft={(value) => tryMask(edit, mask, adjusted(key, value))}
          onCommit={(value, merges) => changeMask(edit, mask, adjusted(key, value), merges)}
        />
      ))}
    </>
  );
}
