"""Runs L-BFGS-B on functions that evaluations.ts evaluates. Each message, either way, is a line of JSON."""

import json
import sys

from scipy.optimize import minimize


def ask(point):
    print(json.dumps({"point": point.tolist()}), flush=True)
    return json.loads(sys.stdin.readline())


for line in sys.stdin:
    job = json.loads(line)
    found = minimize(ask, job["start"], method="L-BFGS-B", jac=True, options=job["options"])
    print(json.dumps({"point": found.x.tolist(), "isLast": True}), flush=True)
