import type { JSX } from "preact";
import { clamp } from "../../../../engine/image/clamp.ts";
import { complain } from "../state/message.ts";
import { followDrag, pointIn } from "./drag.ts";
import { Field } from "./fields.tsx";

/** A press this near the knob takes hold of it where it is. */
const KNOB_PIXELS = 8;

interface SliderProps {
  widget: string;
  name: string;
  /** What the value belongs to. */
  subject: string;
  min: number;
  max: number;
  /** Where the track ends, if higher values can only be typed. */
  trackMax?: number;
  step?: number;
  value: number;
  /** Where a double click puts it, and where its bar starts. */
  initial: number;
  /** While it is dragged. */
  onDraft(value: number): void;
  /** `merges` names a value that another may follow at once: a key's, or that of a double click's first click. */
  onCommit(value: number, merges?: string): void;
}

export function Slider(props: SliderProps): JSX.Element {
  const { widget, name, subject, min, trackMax: max = props.max, step = 1, value, initial, onDraft, onCommit } = props;
  const tidy = (raw: number): number => Number(clamp(Math.round(raw / step) * step, min, max).toFixed(4));
  const share = (of: number): number => clamp((of - min) / (max - min), 0, 1);
  const commitSoon = (next: number): void => onCommit(next, `${widget} ${subject}`);

  const press = (down: PointerEvent): void => {
    const box = (down.currentTarget as Element).getBoundingClientRect();
    const fromKnob = pointIn(box, down)[0] - share(value);
    const isOnKnob = Math.abs(fromKnob) * box.width <= KNOB_PIXELS;
    const at = (pointer: PointerEvent): number =>
      tidy(min + (pointIn(box, pointer)[0] - (isOnKnob ? fromKnob : 0)) * (max - min));
    followDrag(down, {
      onMove: (pointer) => onDraft(at(pointer)),
      onEnd(pointer, moved) {
        if (moved) onCommit(at(pointer));
        else if (!isOnKnob) commitSoon(at(pointer));
      },
    });
  };
  const type = (text: string): void => {
    const typed = Number(text.replace(",", ".").replace("−", "-").trim() || NaN);
    if (typed >= min && typed <= props.max) onCommit(typed);
    else complain(new Error(`${name} takes a number from ${min} to ${props.max}.`));
  };
  const key = (event: KeyboardEvent): void => {
    const stride = Math.max(step, (max - min) / 200) * (event.shiftKey ? 10 : 1);
    const moves: Record<string, number> = {
      ArrowLeft: value - stride,
      ArrowDown: value - stride,
      ArrowRight: value + stride,
      ArrowUp: value + stride,
      Home: min,
      End: max,
      Delete: initial,
      Backspace: initial,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    commitSoon(tidy(moves[event.key]));
  };

  const [low, high] = [Math.min(value, initial), Math.max(value, initial)];
  return (
    <div class={value === initial ? "slider" : "slider moved"}>
      <span class="name">{name}</span>
      <div
        class="track"
        role="slider"
        tabIndex={0}
        data-widget={widget}
        aria-label={name}
        aria-valuemin={min}
        aria-valuemax={max}
        aria-valuenow={value}
        onPointerDown={press}
        onDblClick={() => commitSoon(initial)}
        onKeyDown={key}
      >
        <i class="fill" style={{ left: `${100 * share(low)}%`, right: `${100 - 100 * share(high)}%` }} />
        <i class="knob" style={{ left: `${100 * share(value)}%` }} />
      </div>
      <Field
        widget={`${widget}.value`}
        name={`${name} value`}
        subject={subject}
        value={step < 1 ? value.toFixed(step < 0.1 ? 2 : 1) : String(Math.round(value))}
        leavesOnEnter
        onCommit={type}
      />
    </div>
  );
}
