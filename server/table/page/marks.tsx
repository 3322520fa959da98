import type { JSX } from "preact";
import { act, active, activeIndex, dropHidden, lastActive, select, selected, shown } from "./library.ts";
import { Button } from "./widgets.tsx";
import { ui } from "./window_state.ts";

export const LABELS = ["red", "yellow", "green", "blue", "purple"];

export interface PhotoMarks {
  rating?: number;
  flag?: string;
  label?: string;
}

/** As in Lightroom, the grid acts on the whole selection and the other views on the active photo. */
export function targets(): object {
  return ui.view.value === "grid" ? selected() : { id: active.value };
}

export function mark({ rating, flag, label }: PhotoMarks): void {
  const id = rating !== undefined ? "photo.rate" : flag ? "photo.flag" : "photo.label";
  const [marked, before, place] = [active.value, shown.value, activeIndex.value];
  act(id, { ...targets(), rating, flag, label }).then(() => {
    if (place < 0 || lastActive() !== marked) return;
    if (shown.value.includes(marked!)) return dropHidden();
    // A mark can take a photo out of the filter. The next one then takes its place, so that culling goes on.
    const remaining = new Set(shown.value);
    const next = before.slice(place).find((id) => remaining.has(id)) ?? shown.value.at(-1);
    select(next === undefined ? [] : [next]);
  });
}

interface MarkButtonsProps {
  widget: string;
  /** What pressing does, for the buttons' names. */
  verb: string;
  marks: PhotoMarks;
  onChange(change: PhotoMarks): void;
}

/** Flags, stars and labels. Pressing the one that is on clears it. */
export function MarkButtons({ widget, verb, marks, onChange }: MarkButtonsProps): JSX.Element {
  const { rating = 0 } = marks;
  const toggle = (key: "flag" | "label", value: string, className: string, text?: string): JSX.Element => (
    <Button
      key={value}
      widget={`${widget}.${value}`}
      name={`${verb} ${value}`}
      class={className}
      pressed={marks[key] === value}
      onClick={() => onChange({ [key]: marks[key] === value ? "none" : value })}
    >
      {text}
    </Button>
  );
  return (
    <div class="mark-buttons">
      <span>{toggle("flag", "pick", "pick", "⚑")}{toggle("flag", "reject", "reject", "✕")}</span>
      <span>
        {[1, 2, 3, 4, 5].map((stars) => (
          <Button
            key={stars}
            widget={`${widget}.stars${stars}`}
            name={`${verb} ${stars} stars`}
            class="star"
            pressed={stars <= rating}
            onClick={() => onChange({ rating: stars === rating ? 0 : stars })}
          >
            ★
          </Button>
        ))}
      </span>
      <span>{LABELS.map((label) => toggle("label", label, `swatch ${label}`))}</span>
    </div>
  );
}
