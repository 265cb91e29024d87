/** Whether Node's modules may be at hand. The browser build fixes it as false, and so drops all that depends on it. */
export const mayBeNode: boolean = globalThis.process !== undefined;
