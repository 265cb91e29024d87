export { activate, scaleRows, sweep } from "../dual";
