import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clamp } from "../../../../engine/image/clamp.ts";
import type { Mask, Shape } from "../../../../engine/develop/masks.ts";
import type { Size } from "../../../../engine/image/orientation.ts";
import type { Edit } from "../state/edit.ts";
import { followDrag, pointIn, startsDrag } from "../widgets/drag.ts";
import { dragOnOverlay, Handle, type Movable } from "../widgets/handle.tsx";
import { drawnShape, gripsOf, movedShape } from "./mask_shapes.ts";
import { addMask, addStroke, brush, changeMask, chosenMask, findMask, type MaskTool, tryMask } from "./masks.ts";

/** A mask whose shapes follow a movement. */
function reshaping(edit: Edit, mask: Mask, shapesAfter: (by: number[]) => Shape[]): Movable {
  return {
    onDraft: ({ by }) => tryMask(edit, mask, { shapes: shapesAfter(by) }),
    onCommit: ({ by, merges }) => changeMask(edit, mask, { shapes: shapesAfter(by) }, merges),
  };
}

export function MaskOverlay({ edit, tool, box }: { edit: Edit; tool: MaskTool; box: Size }): JSX.Element {
  const [drawing, setDrawing] = useState<Shape>();
  const [pointer, setPointer] = useState<number[]>();
  const mask = chosenMask.value;
  const moves = tool === "brush" && brush.mode.value === "move";
  const paints = tool === "brush" && !moves;

  const draw = (down: PointerEvent): void => {
    if (!startsDrag(down)) return;
    const area = (down.currentTarget as Element).getBoundingClientRect();
    const path = [pointIn(area, down)];
    if (paints) setDrawing(drawnShape(tool, path));
    followDrag(down, {
      onMove(event) {
        if (String(pointIn(area, event)) !== String(path.at(-1))) path.push(pointIn(area, event));
        setDrawing(drawnShape(tool, path));
      },
      onEnd() {
        setDrawing(undefined);
        const shape = drawnShape(tool, path);
        if (tool === "brush") addStroke(edit, mask, shape);
        else if (tool === "object") findMask(edit.id, shape, "the object");
        else if (String(path[0]) !== String(path.at(-1))) addMask(edit, shape);
      },
    });
  };
  const moveWhole = (down: PointerEvent): unknown =>
    mask && dragOnOverlay(down, reshaping(edit, mask, (by) => mask.shapes.map((shape) => movedShape(shape, by))));

  const guides = mask?.shapes.filter(({ kind }) => kind === "linear" || kind === "radial") ?? [];
  const reach = brush.size.value / 100 * Math.max(box.width, box.height);
  return (
    <>
      <svg
        class={moves ? "overlay moves" : "overlay"}
        viewBox={`0 0 ${box.width} ${box.height}`}
        aria-hidden="true"
        onPointerDown={moves ? moveWhole : draw}
        onPointerMove={({ offsetX, offsetY }) => paints && setPointer([offsetX, offsetY])}
        onPointerLeave={() => setPointer(undefined)}
      >
        {[...guides, ...drawing ? [drawing] : []].map((shape, index) => (
          <Outline
            key={index}
            shape={shape}
            box={box}
          />
        ))}
        {paints && pointer && <circle class="guide" cx={pointer[0]} cy={pointer[1]} r={reach} />}
      </svg>
      {mask && !paints && !drawing && <Grips edit={edit} mask={mask} box={box} />}
    </>
  );
}

function Grips({ edit, mask, box }: { edit: Edit; mask: Mask; box: Size }): JSX.Element {
  return (
    <div class="overlay grips">
      {mask.shapes.flatMap((shape, index) =>
        gripsOf(shape, box).map(({ name, at, moved }) => (
          <Handle
            key={`${index} ${name}`}
            class={name === "move" ? "pin" : ""}
            widget={`mask.shape${index + 1}.${name}`}
            name={`Mask: ${name}`}
            subject={`${edit.id} ${mask.id}`}
            at={at.map((share) => clamp(share, 0, 1))}
            {...reshaping(edit, mask, (by) => mask.shapes.with(index, moved(by)))}
          />
        ))
      )}
    </div>
  );
}

function Outline({ shape, box }: { shape: Shape; box: Size }): JSX.Element | null {
  const place = ([x, y]: number[]): number[] => [x * box.width, y * box.height];
  if (shape.kind === "brush") {
    const points = [shape.points![0], ...shape.points!].map(place).join(" ");
    const width = 2 * shape.size! * Math.max(box.width, box.height);
    return <polyline class={`stroke ${shape.op ?? ""}`} points={points} stroke-width={width} />;
  }
  if (shape.center) {
    const [[cx, cy], [rx, ry]] = [shape.center, shape.radius!].map(place);
    return (
      <ellipse class="guide" cx={cx} cy={cy} rx={rx} ry={ry} transform={`rotate(${shape.angle ?? 0} ${cx} ${cy})`} />
    );
  }
  if (shape.box) {
    const [[x0, y0], [x1, y1]] = [shape.box.slice(0, 2), shape.box.slice(2)].map(place);
    return <path class="guide" d={`M${x0} ${y0}H${x1}V${y1}H${x0}z`} />;
  }
  if (!shape.from) return null;
  const [from, to] = [shape.from, shape.to!].map(place);
  const reach = (box.width + box.height) / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1);
  const [dx, dy] = [(from[1] - to[1]) * reach, (to[0] - from[0]) * reach];
  const edges = [from, to].map(([x, y]) => `M${x - dx} ${y - dy}L${x + dx} ${y + dy}`).join("");
  return <path class="guide" d={`${edges}M${from}L${to}`} />;
}
