declare const SMALL_BUILD: true | undefined;

/**
 * False in the build that bundlers get for a browser. That leaves out threads, and a few shortcuts that only large
 * inputs repay.
 */
export const isFullBuild: boolean = typeof SMALL_BUILD === "undefined";
