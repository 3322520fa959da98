// The room that the chat client gives the app.
import { computed, signal } from "@preact/signals";
import { app } from "./host.ts";

export const hostContext = signal(app.getHostContext());
export const isFullscreen = computed(() => hostContext.value?.displayMode === "fullscreen");

export function noteHostContext(change: typeof hostContext.value): void {
  hostContext.value = { ...hostContext.peek(), ...change };
}

/** The client answers with the mode that it chose, and need not announce it as well. */
export async function toggleFullscreen(): Promise<void> {
  const { mode } = await app.requestDisplayMode({ mode: isFullscreen.peek() ? "inline" : "fullscreen" });
  noteHostContext({ displayMode: mode });
}

/** Whether the client has fixed the height. Otherwise it takes the app's own. */
export const fillsContainer = computed(() =>
  isFullscreen.value || "height" in (hostContext.value?.containerDimensions ?? {})
);

/** Keeps the app within the client's limit, and clear of whatever covers its edges. */
export const containerStyle = computed(() => {
  const { containerDimensions: room, safeAreaInsets: insets } = hostContext.value ?? {};
  const maxHeight = room && "maxHeight" in room && !fillsContainer.value ? room.maxHeight : undefined;
  return {
    maxHeight: maxHeight && `${maxHeight}px`,
    padding: insets && `${insets.top}px ${insets.right}px ${insets.bottom}px ${insets.left}px`,
  };
});
