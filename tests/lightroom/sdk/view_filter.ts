// The Library's filter bar. A criterion that is not in use reads as the text "<nil>".
import { basename } from "node:path";
import { values } from "../lua_state.ts";
import { allYielding } from "../machine.ts";
import { late } from "./window.ts";

const COLOURS = ["red", "yellow", "green", "blue", "purple"];
const PICKS = { flagged: 1, unflagged: 0, rejected: -1 };

export const NO_FILTER = {
  columnBrowserActive: false,
  columnBrowserDesc: [{ criteria: "captureTime" }, { criteria: "camera" }],
  filtersActive: false,
  searchStringActive: false,
  searchString: "",
  searchOp: "all",
  searchTarget: "all",
  minRating: "<nil>",
  ratingOp: ">=",
  pick: "<nil>",
  noLabel: false,
  customLabel: false,
  ...Object.fromEntries(COLOURS.map((_, at) => [`label${at + 1}`, false])),
};

function hasAttributes(filter, { raw: { rating = 0, pickStatus }, colour }) {
  const { minRating: stars, ratingOp, pick } = filter;
  const rated = typeof stars !== "number" || { ">=": rating >= stars, "<=": rating <= stars }[ratingOp] ||
    rating === stars;
  const labels = [...COLOURS.filter((_, at) => filter[`label${at + 1}`]), ...filter.noLabel ? [undefined] : []];
  return rated && (PICKS[pick] ?? pickStatus) === pickStatus && (labels.length === 0 || labels.includes(colour));
}

export function passesFilter(filter, photo) {
  if (filter.filtersActive && !hasAttributes(filter, photo)) return false;
  if (!filter.searchStringActive) return true;
  const text = [basename(photo.path), ...Object.values(photo.text)].join(" ").toLowerCase();
  return filter.searchString.toLowerCase().split(" ").every((word) => text.includes(word));
}

export function viewFilterSdk(app) {
  return {
    LrApplication: { viewFilterPresets: () => ({ "Filters Off": "FILTERS-OFF" }) },
    LrCatalog: allYielding({
      getCurrentViewFilter: (catalog) => values(catalog.viewFilter, undefined),
      setViewFilter(catalog, filter) {
        // What is left out goes back to its default, the user's metadata columns too.
        late(app, () => {
          catalog.viewFilter = { ...NO_FILTER, ...(typeof filter === "object" && filter) };
          catalog.selection = catalog.selection.filter((photo) => passesFilter(catalog.viewFilter, photo));
          catalog.active = catalog.selection[0];
        });
        return true;
      },
    }),
  };
}
