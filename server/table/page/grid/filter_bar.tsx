import type { JSX } from "preact";
import type { Filter, Sort } from "../../../../engine/catalog/filter.ts";
import { source } from "../state/listing.ts";
import { openSource } from "../state/selection.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { Field } from "../widgets/fields.tsx";
import { MarkButtons, type PhotoMarks } from "../widgets/marks.tsx";
import { filterInWords } from "../widgets/wording.ts";

const SORTS = { captureDate: "Taken", importDate: "Added", editDate: "Edited", fileName: "Name", rating: "Stars" };

/** Changes some conditions, and leaves the others as they are. Undefined takes one away. */
function filterBy(change: Filter): void {
  const entries = Object.entries({ ...source.peek()?.filter, ...change });
  openSource({ filter: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) });
}

function filterByMark({ rating, flag, label }: PhotoMarks): void {
  if (flag) filterBy({ flag: flag === "none" ? undefined : flag });
  else if (label) filterBy({ label: label === "none" ? undefined : label });
  else filterBy({ ratingMin: rating || undefined });
}

export function FilterBar(): JSX.Element {
  const { filter = {}, sort = { key: "captureDate", ascending: false } } = source.value ?? {};
  const conditions = filterInWords(filter);
  return (
    <div role="search">
      <div class="bar">
        <Field
          widget="filter.text"
          name="Search"
          placeholder="Search"
          value={filter.text ?? ""}
          onCommit={(text) => filterBy({ text: text.trim().slice(0, 500) || undefined })}
        />
        <MarkButtons
          widget="filter"
          verb="Show"
          marks={{ ...filter, rating: filter.ratingMin }}
          onChange={filterByMark}
        />
        <span class="gap" />
        <div class="sorting">
          <Choice<Sort["key"]>
            widget="sort"
            name="Sort by"
            options={SORTS}
            value={sort.key}
            onChange={(key) => openSource({ sort: { key, ascending: key === "fileName" } })}
          />
          <Button
            widget="sort.direction"
            name={sort.ascending ? "Ascending" : "Descending"}
            onClick={() => openSource({ sort: { ...sort, ascending: !sort.ascending } })}
          >
            {sort.ascending ? "↑" : "↓"}
          </Button>
        </div>
      </div>
      {conditions.length > 0 && (
        <div class="chips conditions" role="group" aria-label="Filters in force">
          {conditions.map(([key, words]) => (
            <Button
              key={key}
              widget={`filter.remove.${key}`}
              name={`Remove the filter: ${words}`}
              onClick={() => filterBy({ [key]: undefined })}
            >
              {words} ×
            </Button>
          ))}
          <Button widget="filter.clear" class="plain" onClick={() => openSource({ filter: {} })}>Clear</Button>
        </div>
      )}
    </div>
  );
}
