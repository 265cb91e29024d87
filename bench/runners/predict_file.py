"""Prints a CSV with a linear model's predictions added. Its arguments are the engine, the model's file and the CSV."""

import json
import sys

import polars

engine, saved, source = sys.argv[1:]
with open(saved) as file:
    model = json.load(file)

terms = [polars.col(name) * slope for name, slope in zip(model["features"], model["coefficients"])]
prediction = model["intercept"] + polars.sum_horizontal(terms)
if engine == "streaming":
    polars.scan_csv(source).with_columns(prediction=prediction).sink_csv(sys.stdout.buffer)
else:
    polars.read_csv(source).with_columns(prediction=prediction).write_csv(sys.stdout.buffer)
