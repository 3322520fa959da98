// LrUndo, which is the Edit menu's Undo and Redo. It covers photos' metadata, keywords and develop settings.

const stateOf = ({ raw, text, colour, develop, keywords }) => ({
  raw: { ...raw },
  text: { ...text },
  colour,
  develop,
  keywords: new Set(keywords),
});

/** Call it before changing a photo. All that is changed before the next turn of the event loop is one step. */
export function rememberForUndo(app, photo) {
  if (!app.openStep) {
    app.history.undo.push(app.openStep = new Map());
    app.history.redo.length = 0;
    queueMicrotask(() => app.openStep = undefined);
  }
  if (!app.openStep.has(photo)) app.openStep.set(photo, stateOf(photo));
}

export function undoSdk(app) {
  app.history = { undo: [], redo: [] };
  const moving = (from, to) => () => {
    const step = app.history[from].pop();
    if (!step) return;
    app.history[to].push(new Map([...step.keys()].map((photo) => [photo, stateOf(photo)])));
    for (const [photo, state] of step) Object.assign(photo, state);
  };
  return {
    LrUndo: {
      canUndo: () => app.history.undo.length > 0,
      canRedo: () => app.history.redo.length > 0,
      undo: moving("undo", "redo"),
      redo: moving("redo", "undo"),
    },
  };
}
