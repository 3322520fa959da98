import type { JSX } from "preact";
import type { PhotoSummary } from "../../../../engine/catalog/photo.ts";
import { Button } from "./buttons.tsx";
import { counted } from "./wording.ts";

const COLOURS = ["red", "yellow", "green", "blue", "purple"] as const;

/** A name that does not fit keeps its end, where a camera's number is. */
const NAME_END = 8;

export type PhotoMarks = Partial<Pick<PhotoSummary, "rating" | "flag" | "label">>;
type MarkedPhoto = Required<PhotoMarks> & Pick<PhotoSummary, "fileName" | "edited">;

/** What one of Lightroom's keys does to a photo with these marks. A label's key also takes it off. */
export function marksForKey(key: string, { label }: PhotoMarks = {}): PhotoMarks | undefined {
  if (/^[0-5]$/.test(key)) return { rating: Number(key) };
  if (/^[6-9]$/.test(key)) return { label: label === COLOURS[Number(key) - 6] ? "none" : COLOURS[Number(key) - 6] };
  const flag = ({ p: "pick", x: "reject", u: "none" } as const)[key.toLowerCase()];
  return flag && { flag };
}

export function describe({ fileName, rating, flag, label, edited }: MarkedPhoto): string {
  const marks = [rating && `${rating} stars`, flag !== "none" && flag, label !== "none" && label, edited && "edited"];
  return [fileName, ...marks].filter(Boolean).join(", ");
}

/** A photo's name and marks, to go under its picture. */
export function Caption({ photo }: { photo: MarkedPhoto }): JSX.Element {
  const { fileName, edited, flag, rating, label } = photo;
  const letters = [...fileName];
  return (
    <div class="caption">
      <span class="file" title={fileName}>
        {edited && <b title="Edited">±</b>}
        <span class="start">{letters.slice(0, -NAME_END).join("")}</span>
        {letters.slice(-NAME_END).join("")}
      </span>
      <span class="marks" aria-hidden="true">
        {flag !== "none" && <b class={flag}>{flag === "pick" ? "⚑" : "✕"}</b>}
        <span class="stars">{"★".repeat(rating)}</span>
        {label !== "none" && <i class={`swatch ${label}`} />}
      </span>
    </div>
  );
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
            name={`${verb} ${counted(stars, "star")}`}
            class="star"
            pressed={stars <= rating}
            onClick={() => onChange({ rating: stars === rating ? 0 : stars })}
          >
            ★
          </Button>
        ))}
      </span>
      <span>{COLOURS.map((label) => toggle("label", label, `swatch ${label}`))}</span>
    </div>
  );
}
