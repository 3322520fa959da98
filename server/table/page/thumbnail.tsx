import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PhotoRow } from "../messages.ts";
import { useRow } from "./hooks.ts";
import { active, activeIndex, select, selection, shown } from "./library.ts";
import { thumbnail } from "./thumbnails.ts";
import { show } from "./window_state.ts";

export function Marks({ row }: { row: PhotoRow }): JSX.Element {
  return (
    <span class="marks" aria-hidden="true">
      {row.flag !== "none" && <b class={row.flag}>{row.flag === "pick" ? "⚑" : "✕"}</b>}
      <span class="stars">{"★".repeat(row.rating)}</span>
      {row.label !== "none" && <i class={`swatch ${row.label}`} />}
    </span>
  );
}

export function describe({ fileName, rating, flag, label, edited }: PhotoRow): string {
  const marks = [rating && `${rating} stars`, flag !== "none" && flag, label !== "none" && label, edited && "edited"];
  return [fileName, ...marks].filter(Boolean).join(", ");
}

/** Selects as a file manager does: alone, added with Cmd or Ctrl, or as a run with Shift. */
function choose(id: number, index: number, event: MouseEvent): void {
  if (event.shiftKey && activeIndex.value >= 0) {
    const [from, to] = [activeIndex.value, index].sort((a, b) => a - b);
    return select(shown.value.slice(from, to + 1), active.value);
  }
  if (!event.metaKey && !event.ctrlKey) return select([id]);
  const others = [...selection.value].filter((other) => other !== id);
  if (selection.value.has(id)) select(others);
  else select([...others, id], id);
}

interface ThumbnailProps {
  id: number;
  index: number;
  /** Whose it is, for the widget's id. */
  place: "photo" | "filmstrip";
  box: { left: number; top: number; width: number; height: number };
}

export function Thumbnail({ id, index, place, box }: ThumbnailProps): JSX.Element {
  const row = useRow(id);
  const [picture, setPicture] = useState<{ url?: string; error?: string }>({});
  const large = box.width * devicePixelRatio > 360;
  useLayoutEffect(() => {
    if (!row) return;
    const wanted = new AbortController();
    thumbnail(id, row.look, large, wanted.signal).then(
      (url) => wanted.signal.aborted || setPicture({ url }),
      (error) => setPicture({ error: error.message }),
    );
    return () => wanted.abort();
  }, [row?.look, large]);

  return (
    <div
      id={`${place}-${id}`}
      class={`thumbnail ${row?.flag ?? ""} ${active.value === id ? "active" : ""}`}
      role="option"
      data-widget={`${place}.${id}`}
      aria-selected={selection.value.has(id)}
      aria-label={row ? describe(row) : "Loading"}
      aria-posinset={index + 1}
      aria-setsize={shown.value.length}
      style={{ left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px`, height: `${box.height}px` }}
      onClick={(event) => choose(id, index, event)}
      onDblClick={() => show({ view: "detail" })}
    >
      <div class="picture" title={picture.error}>
        {picture.url ? <img src={picture.url} alt="" draggable={false} /> : picture.error && <span>Unavailable</span>}
      </div>
      {row && (
        <div class="caption">
          <span class="file">{row.edited && <b title="Edited">±</b>}{row.fileName}</span>
          <Marks row={row} />
        </div>
      )}
    </div>
  );
}
