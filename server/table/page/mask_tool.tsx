import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Mask, Shape } from "../../../engine/develop/masks.ts";
import { chosenMask, saveTrial, trial } from "./developing.ts";
import { followDrag, pointOn, type Size } from "./hooks.ts";
import { act } from "./library.ts";
import { titled } from "./names.ts";
import { Button, Slider } from "./widgets.tsx";

type Kind = "linear" | "radial" | "brush";

const ADJUSTMENTS = [
  "exposure",
  "contrast",
  "highlights",
  "shadows",
  "warmth",
  "tint",
  "saturation",
  "clarity",
  "dehaze",
] as const;
const MOST_POINTS = 500;
const MOST_SHAPES = 16;
/** A new mask brightens, so that it can be seen at once. */
const FIRST_ADJUSTMENT = { exposure: 0.5 };
/** What the keyboard gets in place of a drag. */
const READY_MADE: Record<Kind, number[][]> = {
  linear: [[0.5, 0], [0.5, 0.5]],
  radial: [[0.5, 0.5], [0.8, 0.8]],
  brush: [[0.4, 0.5], [0.6, 0.5]],
};

/** The brush's radius, in hundredths of the long edge. */
const brushSize = signal(4);

function shapeOf(kind: Kind, path: number[][]): Shape {
  const [from, to] = [path[0], path.at(-1)!];
  if (kind === "linear") return { kind, from, to };
  if (kind === "radial") {
    return {
      kind,
      center: from,
      radius: to.map((at, axis) => Math.max(0.02, Math.abs(at - from[axis]))),
    };
  }
  const stride = Math.ceil(path.length / MOST_POINTS);
  return { kind, points: path.filter((_, index) => index % stride === 0), size: brushSize.value / 100 };
}

/** A stroke joins the chosen brush mask; anything else makes a new mask. */
async function saveShape(id: number, shape: Shape, masks: Mask[]): Promise<void> {
  const mask = masks.find(({ id }) => id === chosenMask.value);
  if (shape.kind === "brush" && mask?.shapes[0].kind === "brush" && mask.shapes.length < MOST_SHAPES) {
    await act("mask.update", { id, mask: mask.id, shapes: [...mask.shapes, shape] });
  } else {
    chosenMask.value = (await act("mask.add", { id, shapes: [shape], adjust: FIRST_ADJUSTMENT }))
      ?.mask;
  }
}

export function MaskOverlay(
  { id, kind, box, masks }: { id: number; kind: Kind; box: Size; masks: Mask[] },
): JSX.Element {
  const [drawing, setDrawing] = useState<Shape>();
  const press = (down: PointerEvent): void => {
    const overlay = down.currentTarget as Element;
    const path: number[][] = [];
    const extend = (event: PointerEvent): void => {
      path.push(pointOn(overlay, event).map((at) => Number(at.toFixed(4))));
      setDrawing(shapeOf(kind, path));
    };
    extend(down);
    followDrag(extend, async (up) => {
      extend(up);
      if (kind === "brush" || String(path[0]) !== String(path.at(-1))) await saveShape(id, shapeOf(kind, path), masks);
      setDrawing(undefined);
    });
  };
  const saved = trial.value ? [] : masks.find(({ id }) => id === chosenMask.value)?.shapes ?? [];
  return (
    <svg class="overlay" viewBox={`0 0 ${box.width} ${box.height}`} aria-hidden="true" onPointerDown={press}>
      {[...saved, ...drawing ? [drawing] : []].map((shape, index) => <Outline key={index} shape={shape} box={box} />)}
    </svg>
  );
}

function Outline({ shape, box }: { shape: Shape; box: Size }): JSX.Element | null {
  const place = ([x, y]: number[]): number[] => [x * box.width, y * box.height];
  if (shape.points) {
    const points = [shape.points[0], ...shape.points].map(place).join(" ");
    return <polyline class="stroke" points={points} stroke-width={2 * shape.size! * Math.max(box.width, box.height)} />;
  }
  if (shape.center) {
    const [[cx, cy], [rx, ry]] = [shape.center, shape.radius!].map(place);
    return (
      <ellipse class="guide" cx={cx} cy={cy} rx={rx} ry={ry} transform={`rotate(${shape.angle ?? 0} ${cx} ${cy})`} />
    );
  }
  if (!shape.from) return null;
  const [from, to] = [shape.from, shape.to!].map(place);
  const reach = (box.width + box.height) / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1);
  const [dx, dy] = [(from[1] - to[1]) * reach, (to[0] - from[0]) * reach];
  const edges = [from, to].map(([x, y]) => `M${x - dx} ${y - dy}L${x + dx} ${y + dy}`).join("");
  return <path class="guide" d={`${edges}M${from}L${to}`} />;
}

export function MaskControls({ id, kind, masks }: { id: number; kind: Kind; masks: Mask[] }): JSX.Element {
  const mask = masks.find(({ id }) => id === chosenMask.value);
  const addReadyMade = (): void => {
    chosenMask.value = undefined;
    saveShape(id, shapeOf(kind, READY_MADE[kind]), masks);
  };
  return (
    <div class="tool-controls">
      <div class="chips" role="group" aria-label="Masks">
        {masks.map((each) => (
          <Button
            key={each.id}
            widget={`mask.${each.id}`}
            pressed={each === mask}
            onClick={() => chosenMask.value = each === mask ? undefined : each.id}
          >
            {each.name ?? `${titled(each.shapes[0].kind)} ${each.id}`}
          </Button>
        ))}
        <Button widget="mask.add" onClick={addReadyMade}>New</Button>
        {mask && <Button widget="mask.remove" onClick={() => act("mask.remove", { id, mask: mask.id })}>Delete</Button>}
      </div>
      {kind === "brush" && (
        <Slider
          widget="brush.size"
          name="Brush size"
          min={1}
          max={25}
          initial={4}
          value={brushSize.value}
          onCommit={(size) => void (brushSize.value = size || 4)}
        />
      )}
      {!mask && <p class="hint">Drag on the picture to draw a mask.</p>}
      {mask && ADJUSTMENTS.map((key) => {
        const limit = key === "exposure" ? 4 : 100;
        const adjusted = (value: number): Mask => ({ ...mask, adjust: { ...mask.adjust, [key]: value } });
        return (
          <Slider
            key={key}
            widget={`mask.${key}`}
            name={titled(key)}
            min={-limit}
            max={limit}
            step={key === "exposure" ? 0.01 : 1}
            initial={0}
            value={mask.adjust[key] ?? 0}
            onDraft={(value) => trial.value = { masks: masks.map((each) => each === mask ? adjusted(value) : each) }}
            onCommit={(value) => saveTrial("mask.update", { id, mask: mask.id, adjust: adjusted(value).adjust })}
          />
        );
      })}
    </div>
  );
}
