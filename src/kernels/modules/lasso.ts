export { addScaled, dot, gather, narrow, screen } from "../lasso/vectors";
