declare const SMALL_BUILD: true | undefined;

/**
 * False in the build that bundlers get for a browser. That leaves out threads, a few shortcuts that only large
 * inputs or many calls repay, and a little advice.
 */
export const isFullBuild: boolean = typeof SMALL_BUILD === "undefined";
