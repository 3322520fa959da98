import { type Signal, signal } from "@preact/signals";

/** A signal that outlasts a reload, or in `localStorage`, the tab too. */
export function stored<Value>(name: string, initial: Value, storage: Storage = sessionStorage): Signal<Value> {
  const kept = signal<Value>(JSON.parse(storage.getItem(name) ?? "null") ?? initial);
  kept.subscribe((value) => {
    try {
      storage.setItem(name, JSON.stringify(value));
    } catch {
      // The storage is full. An older value must not come back in this one's place.
      storage.removeItem(name);
    }
  });
  return kept;
}

// The token leaves the address bar, so that it is in no history, bookmark or shared screen.
if (location.hash) {
  // Another token is another library, where what this tab has kept would name other photos.
  if (sessionStorage.getItem("token") !== location.hash.slice(1)) sessionStorage.clear();
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());

export const TOKEN = sessionStorage.getItem("token") ?? "";
