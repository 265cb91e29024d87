export { configure, propagate, update } from "../network/propagate";
