"""One pass of Vowpal Wabbit to a saved model. Its arguments are the data's file, the model's and Vowpal Wabbit's own.

conda-forge ships no `vw` program. The native module is the same code, and starts far sooner than its wrapper.
"""

import sys

import pylibvw

source, destination, *flags = sys.argv[1:]
learner = pylibvw.vw(["--data", source, "--readable_model", destination, "--predict_only_model", "--quiet", *flags])
learner.run_parser()
learner.finish()
