import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { naturalSpline } from "../../../../engine/develop/curves.ts";
import { clamp } from "../../../../engine/image/clamp.ts";
import type { CurvePoints } from "../../../../engine/develop/setting_values.ts";
import { type Edit, saveSettings, tryOut } from "../state/edit.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { followDrag, pointIn } from "../widgets/drag.ts";
import { Handle, type Movement } from "../widgets/handle.tsx";

const CHANNELS = { master: "All", red: "Red", green: "Green", blue: "Blue" };
const STRAIGHT = [[0, 0], [255, 255]];

const channel = signal("master");

function pathOf(points: CurvePoints): string {
  const curve = naturalSpline(points);
  return `M${Array.from({ length: 86 }, (_, i) => `${3 * i} ${255 - clamp(curve(3 * i), 0, 255)}`).join("L")}`;
}

/** Moves a point, which stays between its neighbours. */
function withPoint(points: CurvePoints, index: number, [x, y]: number[]): CurvePoints {
  const [low, high] = [(points[index - 1]?.[0] ?? -1) + 1, (points[index + 1]?.[0] ?? 256) - 1];
  return points.with(index, [
    low > high ? points[index][0] : clamp(Math.round(x), low, high),
    clamp(Math.round(y), 0, 255),
  ]);
}

/** The point curves. A press adds a point, and a double click takes one away. */
export function ToneCurve({ edit: { id, settings } }: { edit: Edit }): JSX.Element {
  const key = `curve.${channel.value}`;
  const pointsOf = (name: string): CurvePoints => settings[`curve.${name}`] as CurvePoints ?? STRAIGHT;
  const points = pointsOf(channel.value);
  const draft = (next: CurvePoints): void => tryOut(id, { [key]: next });
  const commit = (next: CurvePoints, merges?: string): void => saveSettings(id, { [key]: next }, { merges });
  const clicks = `${key} ${id}`;

  const add = (down: PointerEvent): void => {
    const box = (down.currentTarget as Element).getBoundingClientRect();
    const at = (pointer: PointerEvent): number[] => pointIn(box, pointer).map((it, axis) => 255 * (axis ? 1 - it : it));
    const x = Math.round(at(down)[0]);
    if (points.some((point) => Math.abs(point[0] - x) < 2)) return;
    const index = points.findLastIndex((point) => point[0] < x) + 1;
    const added = (pointer: PointerEvent): CurvePoints =>
      withPoint(points.toSpliced(index, 0, [x, 0]), index, at(pointer));
    followDrag(down, {
      onMove: (pointer) => draft(added(pointer)),
      onEnd: (pointer, moved) => commit(added(pointer), moved ? undefined : clicks),
    });
  };
  const moved = (index: number, { by }: Movement): CurvePoints =>
    withPoint(points, index, [points[index][0] + 255 * by[0], points[index][1] - 255 * by[1]]);
  const drawn = Object.keys(CHANNELS).filter((name) =>
    name === channel.value || String(pointsOf(name)) !== String(STRAIGHT)
  );

  return (
    <div class="tone-curve">
      <div class="row">
        <Choice
          widget="curve.channel"
          name="Channel"
          options={CHANNELS}
          value={channel.value}
          onChange={(it) => channel.value = it}
        />
        <Button widget="curve.reset" name="Straighten this curve" onClick={() => commit(STRAIGHT)}>Reset</Button>
      </div>
      <div class="graph">
        <div class="overlay">
          <svg viewBox="0 0 255 255" preserveAspectRatio="none" role="img" aria-label="Tone curve" onPointerDown={add}>
            <path class="rule" d="M64 0v255M128 0v255M191 0v255M0 64h255M0 128h255M0 191h255M0 255L255 0" />
            {drawn.map((name) => (
              <path key={name} class={`${name} ${name === channel.value ? "chosen" : ""}`} d={pathOf(pointsOf(name))} />
            ))}
          </svg>
          {points.map(([x, y], index) => (
            <Handle
              key={index}
              widget={`curve.point.${index}`}
              name={`The point that makes ${x} into ${y}`}
              subject={clicks}
              at={[x / 255, 1 - y / 255]}
              onDraft={(movement) => draft(moved(index, movement))}
              onCommit={(movement) => commit(moved(index, movement), movement.merges)}
              onRemove={() => points.length > 2 && commit(points.toSpliced(index, 1), clicks)}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
