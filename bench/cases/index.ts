import type { Topic } from "../case.ts";
import { files } from "./files.ts";
import { leastSquares } from "./least-squares.ts";
import { models } from "./models.ts";
import { networks } from "./networks.ts";
import { oneThread } from "./one-thread.ts";
import { penalties } from "./penalties.ts";
import { scaling } from "./scaling.ts";
import { shapes } from "./shapes.ts";

/** In the order in which they are run and reported. */
export const topics: Topic[] = [leastSquares, models, penalties, networks, files, oneThread, shapes, scaling];
