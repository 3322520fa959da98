import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PhotoRow } from "../../messages.ts";
import { Offline, online } from "../link/server.ts";
import { shown } from "../state/listing.ts";
import { useRow } from "../state/rows.ts";
import { active, select, selection, selectRun } from "../state/selection.ts";
import { show } from "../state/window.ts";
import { Caption, describe } from "../widgets/marks.tsx";
import { forPeople } from "../widgets/wording.ts";
import { thumbnail } from "./thumbnails.ts";

/** Selects as a file manager does: alone, added with Cmd or Ctrl, or as a run with Shift. */
function choose(id: number, { shiftKey, metaKey, ctrlKey }: MouseEvent): void {
  const adds = metaKey || ctrlKey;
  if (shiftKey) return selectRun(id, adds ? selection.value : []);
  if (!adds) return select([id]);
  const others = [...selection.value].filter((other) => other !== id);
  if (selection.value.has(id)) select(others);
  else select([...others, id], id);
}

function badges({ id, shot, stack, locked }: PhotoRow): string[] {
  const ofShot = shot.length > 1 && (shot[0] === id ? "Raw of a pair" : "JPEG of a pair");
  return [stack && `Stack ${stack.position}/${stack.size}`, ofShot, locked && "Video"].filter(Boolean) as string[];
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
      (error) => error instanceof Offline || setPicture({ error: forPeople(error.message) }),
    );
    return () => wanted.abort();
  }, [row?.look, large, online.value]);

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
      onClick={(event) => choose(id, event)}
      onDblClick={() => show({ view: "detail" })}
    >
      <div class="picture" title={picture.error}>
        {picture.url ? <img src={picture.url} alt="" draggable={false} /> : picture.error && <span>Unavailable</span>}
      </div>
      {row && <Caption photo={row} />}
      {row && <div class="badges">{badges(row).map((badge) => <span key={badge}>{badge}</span>)}</div>}
    </div>
  );
}
