export { addProducts, addScores, lossOfRows, weightedSum } from "../online/window";
