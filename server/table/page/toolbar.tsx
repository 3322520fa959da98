import type { JSX } from "preact";
import { clamp } from "./hooks.ts";
import { activeIndex, openView, selection, shown, state } from "./library.ts";
import { MarkButtons, type PhotoMarks } from "./marks.tsx";
import { Button, Choice, Field } from "./widgets.tsx";
import { show, ui } from "./window_state.ts";

const SORTS = { captureDate: "Taken", importDate: "Added", editDate: "Edited", fileName: "Name", rating: "Stars" };

function filterBy(change: Record<string, unknown>): void {
  const entries = Object.entries({ ...state.value.filter, ...change });
  openView({ filter: Object.fromEntries(entries.filter(([, value]) => value && value !== "none")) });
}

export function FilterBar(): JSX.Element {
  const { filter = {}, sort = { key: "captureDate", ascending: false } } = state.value;
  const marks = { ...filter, rating: filter.ratingMin } as PhotoMarks;
  return (
    <div class="bar" role="search">
      <Field
        widget="filter.text"
        name="Search"
        placeholder="Search"
        class="search"
        value={String(filter.text ?? "")}
        onCommit={(text) => filterBy({ text: text.trim() })}
      />
      <MarkButtons
        widget="filter"
        verb="Show"
        marks={marks}
        onChange={({ rating, ...rest }) => filterBy(rating === undefined ? rest : { ratingMin: rating })}
      />
      {Object.keys(filter).length > 0 && (
        <Button widget="filter.clear" onClick={() => openView({ filter: {} })}>Clear</Button>
      )}
      <span class="gap" />
      <Choice
        widget="sort"
        name="Sort by"
        options={SORTS}
        value={sort.key}
        onChange={(key) => openView({ sort: { key, ascending: key === "fileName" } })}
      />
      <Button
        widget="sort.direction"
        name={sort.ascending ? "Ascending" : "Descending"}
        onClick={() => openView({ sort: { ...sort, ascending: !sort.ascending } })}
      >
        {sort.ascending ? "↑" : "↓"}
      </Button>
    </div>
  );
}

export function StatusBar(): JSX.Element {
  const total = shown.value.length.toLocaleString("en");
  const resize = (by: number): void => show({ thumbnailSize: clamp(ui.thumbnailSize.value + by, 100, 400) });
  const grid = ui.view.value === "grid";
  return (
    <div class="bar status">
      <span>{grid || activeIndex.value < 0 ? `${total} photos` : `${activeIndex.value + 1} of ${total}`}</span>
      {selection.value.size > 1 && <span>{selection.value.size.toLocaleString("en")} selected</span>}
      <span class="gap" />
      {grid && (
        <>
          <Button widget="thumbnails.smaller" name="Smaller thumbnails" onClick={() => resize(-40)}>−</Button>
          <Button widget="thumbnails.larger" name="Larger thumbnails" onClick={() => resize(40)}>+</Button>
        </>
      )}
      {ui.view.value === "detail" && (
        <>
          <Button widget="before" pressed={ui.before.value} onClick={() => show({ before: !ui.before.value })}>
            Before
          </Button>
          <Choice<"fit" | "100%">
            widget="zoom"
            name="Zoom"
            options={{ "fit": "Fit", "100%": "100%" }}
            value={ui.zoom.value}
            onChange={(zoom) => show({ zoom })}
          />
        </>
      )}
    </div>
  );
}
