export { narrow, screen } from "../lasso/screen";
