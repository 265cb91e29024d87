declare const SMALL_BUILD: true | undefined;

/**
 * False in the build that bundlers get for a browser. That leaves out threads, and a few shortcuts for large inputs that
 * change no result.
 */
export const isFullBuild: boolean = typeof SMALL_BUILD === "undefined";
