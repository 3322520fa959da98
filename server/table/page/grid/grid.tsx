import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../../../../engine/image/clamp.ts";
import { listing, shown } from "../state/listing.ts";
import { active, activeIndex } from "../state/selection.ts";
import { ui } from "../state/window.ts";
import { useSize } from "../widgets/size.ts";
import { NoPhotos } from "./no_photos.tsx";
import { Thumbnail } from "./thumbnail.tsx";

/** Browsers cannot lay out an element much taller than this, so a longer grid scrolls by proportion. */
const TALLEST = 8_000_000;
const CAPTION_HEIGHT = 24;

export const gridColumns = signal(1);

/** Only the rows in sight exist, so the number of photos does not matter. */
export function Grid(): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const photos = shown.value;

  const columns = Math.max(1, Math.round(width / ui.thumbnailSize.value));
  const cellWidth = Math.floor(width / columns);
  const cellHeight = Math.round(cellWidth * 0.8) + CAPTION_HEIGHT;
  const fullHeight = Math.ceil(photos.length / columns) * cellHeight;
  const stretch = fullHeight > TALLEST ? (fullHeight - height) / (TALLEST - height) : 1;
  const top = scrollTop * stretch;

  const rowTop = (index: number): number => Math.floor(index / columns) * cellHeight;
  const scrollTo = (wanted: number): void => {
    scroller.current!.scrollTop = wanted / stretch;
    setScrollTop(scroller.current!.scrollTop);
  };
  const revealActive = (): void => {
    const activeTop = rowTop(activeIndex.peek());
    const now = scroller.current!.scrollTop * stretch;
    if (activeTop >= 0) scrollTo(clamp(now, activeTop + cellHeight - height, activeTop));
  };

  // Photos that come or go, as by an agent's import, leave those in sight where they are. Another list starts afresh.
  const listed = listing.latest.value?.key;
  const before = useRef({ photos, listed });
  useLayoutEffect(() => {
    const index = Math.floor(top / cellHeight) * columns;
    const moved = photos.indexOf(before.current.photos[index]);
    if (before.current.listed !== listed) {
      scrollTo(0);
      revealActive();
    } else if (moved >= 0) scrollTo(top + rowTop(moved) - rowTop(index));
    before.current = { photos, listed };
  }, [photos, listed]);
  useLayoutEffect(() => {
    gridColumns.value = columns;
    revealActive();
  }, [active.value, columns, height]);

  const first = Math.max(0, Math.floor(top / cellHeight) - 1) * columns;
  const end = width > 0 ? (Math.ceil((top + height) / cellHeight) + 1) * columns : 0;
  return (
    <div
      ref={scroller}
      class="grid"
      role="listbox"
      tabIndex={0}
      aria-label="Photos"
      aria-multiselectable="true"
      aria-activedescendant={active.value === undefined ? undefined : `photo-${active.value}`}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <div class="cells" style={{ height: `${Math.min(fullHeight, TALLEST)}px` }}>
        {photos.slice(first, end).map((id, offset) => {
          const index = first + offset;
          const left = index % columns * cellWidth;
          const box = {
            left,
            top: Math.floor(index / columns) * cellHeight - top + scrollTop,
            width: cellWidth,
            height: cellHeight,
          };
          return <Thumbnail key={id} id={id} index={index} place="photo" box={box} />;
        })}
      </div>
      {photos.length === 0 && <NoPhotos />}
    </div>
  );
}

const STRIP_CELL = { width: 112, height: 96 };

/** The active photo's neighbours. */
export function Filmstrip(): JSX.Element {
  const strip = useRef<HTMLDivElement>(null);
  const { width } = useSize(strip);
  const [wheeled, setWheeled] = useState(0);
  useLayoutEffect(() => setWheeled(0), [active.value]);
  const count = Math.floor(width / STRIP_CELL.width);
  const centred = Math.max(0, activeIndex.value) - Math.floor(count / 2);
  const first = clamp(centred + wheeled, 0, Math.max(0, shown.value.length - count));
  return (
    <div
      ref={strip}
      class="filmstrip"
      role="listbox"
      aria-label="Filmstrip"
      aria-multiselectable="true"
      onWheel={(event) => setWheeled(first - centred + Math.sign(event.deltaX + event.deltaY))}
    >
      {shown.value.slice(first, first + count).map((id, offset) => (
        <Thumbnail
          key={id}
          id={id}
          index={first + offset}
          place="filmstrip"
          box={{ left: offset * width / count, top: 0, ...STRIP_CELL, width: width / count }}
        />
      ))}
    </div>
  );
}
