/** The long edge of the previews that are analysed. Any smaller, and slight blur and small faces are lost. */
export const PREVIEW_SIZE = 1024;
/** Focus that is missed by three pixels of a 24 MP frame shows at this size, and not at the other. */
export const CLOSE_SIZE = 2048;
