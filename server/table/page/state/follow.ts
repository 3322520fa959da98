// When the page goes where an agent has gone, and when it only offers to.
import { signal } from "@preact/signals";
import type { Notice, Place, WindowState } from "../../messages.ts";
import { fetchData, WINDOW } from "../link/server.ts";
import { listing, source } from "./listing.ts";
import { complain } from "./message.ts";
import { handOver, isWorking } from "./person.ts";
import { goTo, isAt, noteLibraryMoved, openSource, tellLibrary } from "./selection.ts";
import { show } from "./window.ts";

/** Where an agent would have taken the person. */
export const offer = signal<{ place: Place; state?: Partial<WindowState> } | undefined>(undefined);

export function libraryPlace(): Promise<Place> {
  return fetchData("place");
}

export function follow(place: Place): void {
  offer.value = undefined;
  if (isAt(place)) return;
  const { collection, folder } = source.peek() ?? {};
  // A result set on show would hide the source that has been opened.
  if (source.peek() && (place.source.collection !== collection || place.source.folder !== folder)) show({ set: null });
  goTo(place);
}

export function acceptOffer(): void {
  const { place, state = {} } = offer.peek()!;
  follow(place);
  show(state);
  noteLibraryMoved();
  tellLibrary();
  handOver();
}

export function notePlace({ place, window }: Notice): void {
  if (!place || window === WINDOW || isAt(place)) return;
  noteLibraryMoved();
  // Another tab is the same person's, and each keeps its own place.
  if (window) return;
  if (isWorking()) offer.value = { place };
  else follow(place);
}

/** A new page starts where the library is. One that has been open stays where it is. */
export function onConnected(): void {
  if (!source.peek()) return void libraryPlace().then(follow, complain);
  noteLibraryMoved();
  tellLibrary();
}

// The library follows its open collection through a rename, so it knows the new name.
listing.error.subscribe((error) => {
  if (!error || !source.peek()?.collection || offer.peek()) return;
  libraryPlace().then(({ source: { collection } }) => {
    if (collection && collection !== source.peek()?.collection) openSource({ collection });
  }, complain);
});
