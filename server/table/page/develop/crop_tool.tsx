import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { fitInside } from "../../../../engine/develop/fit_inside.ts";
import type { Rect } from "../../../../engine/develop/setting_values.ts";
import type { Size } from "../../../../engine/image/orientation.ts";
import { save } from "../link/outbox.ts";
import { type Edit, saveEdit, tryOut } from "../state/edit.ts";
import { Button } from "../widgets/buttons.tsx";
import { Handle, type Movement } from "../widgets/handle.tsx";
import { Slider } from "../widgets/slider.tsx";
import { type Crop, dragged, forSaving, ratioOf, sizeOf, withRatio } from "./crop_geometry.ts";

const WHOLE: Rect = [0, 0, 1, 1];
const RATIOS = ["original", "1:1", "4:5", "5:7", "3:2", "4:3", "16:9"];

/** Each handle with the edges that it moves, as places in `[x0, y0, x1, y1]`. The first moves the whole crop. */
const HANDLES: Record<string, number[]> = {
  "whole": [0, 1, 2, 3],
  "top": [1],
  "right": [2],
  "bottom": [3],
  "left": [0],
  "top-left": [0, 1],
  "top-right": [2, 1],
  "bottom-right": [2, 3],
  "bottom-left": [0, 3],
};

interface CropProps {
  edit: Edit;
  frame: Size;
}

function cropOf({ edit: { settings }, frame }: CropProps): Crop {
  const angle = Number(settings["crop.angle"] ?? 0);
  return { frame, angle, rect: fitInside(frame, settings["crop.rect"] as Rect ?? WHOLE, angle) };
}

function valueOf(ratio: string, frame: Size): number {
  const [across, down] = ratio === "original" ? [frame.width, frame.height] : ratio.split(":").map(Number);
  return across / down;
}

/** The usual ratios that a crop has, either way up. */
function ratiosOf(crop: Crop): string[] {
  const slant = (ratio: number): number => Math.abs(Math.log(ratio));
  return RATIOS.filter((ratio) => Math.abs(slant(valueOf(ratio, crop.frame)) - slant(ratioOf(crop))) < 0.002);
}

const locks = signal<Record<number, boolean>>({});

/** Until the person says, a photo that has been cropped to a usual ratio keeps it. */
function keepsRatio(props: CropProps): boolean {
  const { id, settings } = props.edit;
  return locks.value[id] ??
    (String(settings["crop.rect"] ?? WHOLE) !== String(WHOLE) && ratiosOf(cropOf(props)).length > 0);
}

function lock(id: number, locked: boolean): void {
  if (locks.peek()[id] !== locked) locks.value = { ...locks.peek(), [id]: locked };
}

function saveRect(id: number, wanted: Rect, merges?: string): void {
  const rect = forSaving(wanted);
  saveEdit(id, "crop.set", { rect }, { settings: { "crop.rect": rect }, merges });
}

export function CropOverlay(props: CropProps): JSX.Element {
  const { id } = props.edit;
  const crop = cropOf(props);
  const locked = keepsRatio(props);
  const moved = (edges: number[], { by, withShift = false }: Movement): Rect => {
    lock(id, locked);
    return dragged(crop, edges, by, locked || withShift);
  };
  const [x0, y0, x1, y1] = crop.rect;
  const inset = [y0, 1 - x1, 1 - y1, x0].map((share) => `${100 * share}%`).join(" ");
  return (
    <div class="overlay">
      <div class="clip">
        <div class="crop-shade" style={{ inset }} />
      </div>
      <div class="crop-frame" style={{ inset }}>
        {Object.entries(HANDLES).map(([name, edges]) => (
          <Handle
            key={name}
            class={name}
            widget={`crop.${name}`}
            name={`Crop: ${name.replace("-", " ")}`}
            subject={String(id)}
            onDraft={(movement) => tryOut(id, { "crop.rect": moved(edges, movement) })}
            onCommit={(movement) => saveRect(id, moved(edges, movement), movement.merges)}
          />
        ))}
      </div>
    </div>
  );
}

function readout(crop: Crop): string {
  const { width, height } = sizeOf(crop);
  const usual = ratiosOf(crop).find((ratio) => ratio !== "original");
  const sides = usual?.split(":").map(Number).sort((a, b) => width > height ? b - a : a - b);
  const shape = sides?.join(":") ??
    (width > height ? `${(width / height).toFixed(2)}:1` : `1:${(height / width).toFixed(2)}`);
  return `${Math.round(width)} × ${Math.round(height)} · ${shape} · ${(width * height / 1e6).toFixed(1)} MP`;
}

export function CropControls(props: CropProps): JSX.Element {
  const { edit: { id }, frame } = props;
  const crop = cropOf(props);
  const kept = keepsRatio(props) ? ratiosOf(crop) : undefined;
  const reshape = (ratio: number): void => {
    lock(id, true);
    saveRect(id, withRatio(crop, ratio));
  };
  const reset = (): void => {
    lock(id, false);
    saveEdit(id, "crop.set", { reset: true }, { settings: { "crop.rect": null, "crop.angle": 0 } });
  };
  return (
    <div class="tool-controls">
      <output class="readout">{readout(crop)}</output>
      <div class="chips" role="group" aria-label="Ratio">
        <Button widget="crop.aspect.free" pressed={!kept} onClick={() => lock(id, false)}>Free</Button>
        {RATIOS.map((ratio) => (
          <Button
            key={ratio}
            widget={`crop.aspect.${ratio}`}
            pressed={kept?.includes(ratio) ?? false}
            onClick={() => reshape(valueOf(ratio, frame))}
          >
            {ratio === "original" ? "Original" : ratio}
          </Button>
        ))}
        <Button widget="crop.aspect.swap" onClick={() => reshape(1 / ratioOf(crop))}>Swap sides</Button>
      </div>
      <Slider
        widget="crop.angle"
        name="Angle"
        subject={String(id)}
        min={-45}
        max={45}
        step={0.1}
        initial={0}
        value={crop.angle}
        onDraft={(angle) => tryOut(id, { "crop.angle": angle })}
        onCommit={(angle, merges) => saveEdit(id, "crop.set", { angle }, { settings: { "crop.angle": angle }, merges })}
      />
      <div class="choice" role="group" aria-label="The whole photo">
        <Button widget="rotate.left" repeats onClick={() => save("photo.rotate", { id, degrees: -90 })}>
          Turn left
        </Button>
        <Button widget="rotate.right" repeats onClick={() => save("photo.rotate", { id, degrees: 90 })}>
          Turn right
        </Button>
        <Button widget="crop.reset" onClick={reset}>Reset crop</Button>
      </div>
    </div>
  );
}
