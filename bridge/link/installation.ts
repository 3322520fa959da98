/** `server.json` in the plug-in's folder: how it starts a server that is not bundled in its `bin` folder. */
export interface Installation {
  /** The words that run `lighthand`, the first being a full path: Lightroom's own PATH is not the user's. */
  command?: string[];
  /** The home folder, where it is not the platform's usual one. Lightroom's Lua cannot read `LIGHTHAND_HOME`. */
  home?: string;
}
