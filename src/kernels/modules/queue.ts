export { awaitTask, runNext, serve } from "../queue";
