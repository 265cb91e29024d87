export { solveFour } from "../triangle";
